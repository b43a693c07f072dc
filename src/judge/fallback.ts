import { UserError } from "../platform/errors.ts";
import { nameOption } from "../spec/naming.ts";
import type { Spec } from "../spec/options.ts";

/** A gate must not rest on a judge that nobody chose. */
export function refuseFallback({ failOn }: Pick<Spec, "failOn">, fallback: boolean): void {
  if (!failOn || !fallback) return;
  throw new UserError(
    `${nameOption("failOn")} refuses the offline judge when it is only a fallback for the missing claude CLI.`,
    `Choose a judge, such as ${nameOption("judge", "offline")}.`,
  );
}

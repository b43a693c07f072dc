// The servers that the user names by URL, paired in order.
import { ARMS, type ArmName } from "../../captions/types.ts";
import { serverIdentity } from "../../capture/client.ts";
import { UserError } from "../../platform/errors.ts";
import { nameOption } from "../../spec/naming.ts";
import type { Spec } from "../../spec/options.ts";
import { each } from "../../spec/values.ts";

export type UrlPair = Partial<Record<ArmName, string>>;

/** Empty where none is named. A job with one arm names only that arm's servers. */
export function urlPairs({ refUrl, hypUrl }: Pick<Spec, "refUrl" | "hypUrl">): UrlPair[] {
  const [ref, hyp] = [each(refUrl), each(hypUrl)];
  if (ref.length > 0 && hyp.length > 0 && ref.length !== hyp.length) {
    throw new UserError(
      `REF has ${ref.length} and HYP ${hyp.length} servers, which cannot be paired.`,
      `Give as many of ${nameOption("refUrl")} as of ${nameOption("hypUrl")}, in the same order; both arms of a segment run on one pair.`,
    );
  }
  const pairs = Array.from({ length: Math.max(ref.length, hyp.length) }, (_, at) => ({ ref: ref[at], hyp: hyp[at] }));
  const servers = pairs.flatMap((pair) => [...new Set(ARMS.flatMap((arm) => each(pair[arm]).map(serverIdentity)))]);
  const twice = servers.find((server, at) => servers.indexOf(server) < at);
  if (!twice) return pairs;
  throw new UserError(`${twice} is named for two workers, which would slow each other down.`, "Name each server once.");
}

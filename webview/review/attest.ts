import { describeSource } from "../../src/change/variables.ts";
import type { Outline } from "./messages.ts";

/** What blocks a pass until a reviewer vouches for it, by the names that `attest` takes. */
export function openToAttest({ groups, change }: Outline): string[] {
  const names = [change, ...groups.map((group) => group.change)].flatMap((part) => [
    ...(part?.settings.flatMap(({ name, status }) => (status === "unverified" ? name : [])) ?? []),
    ...(part?.unread.flatMap(({ source, attested }) => (attested ? [] : describeSource(source))) ?? []),
  ]);
  return [...new Set(names)];
}

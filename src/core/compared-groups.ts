import { serverIdentity } from "../capture/client.ts";
import { noChangeError } from "../change/read-change.ts";
import type { Change, Group } from "../change/types.ts";
import { UserError } from "../platform/errors.ts";
import { nameOption } from "../spec/naming.ts";
import type { Spec } from "../spec/options.ts";
import { urlPairs } from "../workers/urls/pairs.ts";

/** The groups whose arms can differ. Two running servers may differ in ways that no file shows. */
export function groupsToCompare({ groups, lead, summary }: Change, { refUrl, hypUrl }: Spec): Group[] {
  if (Boolean(refUrl) !== Boolean(hypUrl)) {
    const both = `${nameOption("refUrl")} and ${nameOption("hypUrl")}`;
    throw new UserError(
      "Only one arm's server is named.",
      `Give both ${both}; for a change to request fields alone they can be the same.`,
    );
  }
  if (groups.length > 0) return groups;
  if (urlPairs({ refUrl, hypUrl }).some(({ ref = "", hyp = "" }) => serverIdentity(ref) !== serverIdentity(hyp)))
    return [lead];
  // Without a history, the absence of a change shows nothing.
  if (!summary.baseCommit) throw noChangeError(summary);
  return [];
}

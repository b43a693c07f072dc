import type { RunFolder } from "../results/layout.ts";
import { readManifest } from "../results/manifest.ts";
import { groupsOf } from "../results/run-folder.ts";

/** The group of a `GT_SRC` run that asked the same. A review's first group takes the reviewer's word that the run fits. */
export function truthSource(run: RunFolder, truthKey: string | null | undefined, isFirst: boolean): RunFolder | null {
  return (
    groupsOf(run).find((group) => truthKey && readManifest(group)?.truthKey === truthKey) ?? (isFirst ? run : null)
  );
}

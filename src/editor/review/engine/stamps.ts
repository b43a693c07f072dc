import { existsSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { ARMS } from "../../../captions/types.ts";
import { contentKey } from "../../../platform/hash.ts";
import type { RunFolder } from "../../../results/layout.ts";
import { isRunning } from "../../../results/run-folder.ts";

function stampOf(run: RunFolder, paths: string[]): string {
  const changedAt = (path: string): number | undefined => statSync(path, { throwIfNoEntry: false })?.ctimeMs;
  return contentKey(isRunning(run), [run.path, run.file("run.json"), ...paths].map(changedAt));
}

/** Files are written by renaming, so the folder's own time covers all that lie directly in it. */
export function quickStamp(run: RunFolder): string {
  return stampOf(run, []);
}

/** Also covers each group, and each scene's captions, logs and judgements. */
export function fullStamp(run: RunFolder): string {
  // By folder, not by manifest: a run that cannot be read needs a stamp too.
  const groups = [run];
  while (existsSync(run.group(groups.length + 1).path)) groups.push(run.group(groups.length + 1));
  const paths = groups
    .flatMap((group) => group.scenes())
    .flatMap((scene) => [
      dirname(scene.gt),
      scene.gt,
      scene.ref,
      scene.summaryCsv,
      ...scene.hypVersions().map(({ path }) => path),
      ...ARMS.map((arm) => scene.log(arm)),
      ...scene.judges().flatMap((judge) => [scene.judgements(judge), scene.referenceJudgeFolder(judge)]),
    ]);
  return stampOf(run, [...groups.flatMap(({ path }) => [path, join(path, "explain"), join(path, "tune")]), ...paths]);
}

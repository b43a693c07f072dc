import { basename, dirname, join } from "node:path";
import type { ChangeSummary } from "../change/types.ts";
import { contentKey } from "../platform/hash.ts";
import { checksOfFormat1 } from "./format-1.ts";
import { listSubfolders, RunFolder } from "./layout.ts";
import { type CheckResult, checkResult } from "./records.ts";

export type PlacedResult = CheckResult & { folder: string };

/** The same for every reading of one change. */
export function changeKey({ repository, baseCommit, profile, files, settings }: ChangeSummary): string {
  const edits = settings.map(({ name, ref, hyp }) => [name, ref, hyp]);
  return contentKey(
    repository,
    baseCommit,
    profile,
    files.map(({ path, hash }) => [path, hash]),
    edits,
  );
}

/** Each check's largest result on this change, so that a quick look does not hide what a thorough one found. */
export function readCheckResults(run: RunFolder, change: ChangeSummary | null): PlacedResult[] {
  const inFolder = (folder: string): PlacedResult[] => {
    const result = checkResult.read(new RunFolder(folder));
    return result ? [{ ...result, folder }] : [];
  };
  const own = listSubfolders(run.path).flatMap((name) => inFolder(join(run.path, name)));
  // The chart checks of every group lie in the run's own folder.
  const whole = dirname(dirname(run.path));
  const isLaterGroup = change && basename(dirname(run.path)) === "groups";
  const ofRun = isLaterGroup ? listSubfolders(whole).flatMap((name) => inFolder(join(whole, name))) : [];
  const results = [
    ...ofRun.filter((result) => change && result.change === changeKey(change)),
    ...checksOfFormat1(run).map((old) => inFolder(old.folder)[0] ?? old),
    ...own.filter((result) => !change || !result.change || result.change === changeKey(change)),
  ];
  return [...new Map(results.sort((a, b) => a.samples - b.samples).map((result) => [result.check, result])).values()];
}

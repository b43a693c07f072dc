import { existsSync, realpathSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { describeError } from "../../../platform/errors.ts";
import { readText } from "../../../platform/files.ts";
import { storePath } from "../../../platform/locations.ts";
import { RunFolder } from "../../../results/layout.ts";
import { readManifest } from "../../../results/manifest.ts";
import { storedVerdict } from "../../../results/records.ts";
import { isRunning, listRuns } from "../../../results/run-folder.ts";
import type { RunEntry, RunResult } from "../run-entry.ts";
import { knownResult } from "./opened-runs.ts";
import { fullStamp, quickStamp } from "./stamps.ts";

const entries = new Map<string, RunEntry>();

/** A run that was extended or judged again, and then stopped, still holds its earlier verdict. */
export function storedResult(run: RunFolder): RunResult | null {
  const [verdictAt = 0, manifestAt = 0] = (["verdict.json", "run.json"] as const).map(
    (file) => statSync(run.file(file), { throwIfNoEntry: false })?.mtimeMs,
  );
  return verdictAt >= manifestAt ? storedVerdict.read(run) : null;
}

function readEntry(run: RunFolder, stamp: string): RunEntry {
  const known = { folder: run.path, name: run.name, running: isRunning(run), stamp };
  const bare = { ...known, kind: null, createdAt: statSync(run.path).mtime.toISOString(), result: null, change: null };
  try {
    const { kind, createdAt, change } = readManifest(run) ?? bare;
    return { ...known, kind, createdAt, change, result: storedResult(run), problem: null };
  } catch (error) {
    return { ...bare, problem: describeError(error) };
  }
}

export function entryOf(run: RunFolder, watched = false): RunEntry {
  const stamp = quickStamp(run);
  const known = entries.get(run.path);
  const entry = known?.stamp === stamp ? known : readEntry(run, stamp);
  entries.set(run.path, entry);
  return { ...entry, result: knownResult(run) ?? entry.result, stamp: watched ? fullStamp(run) : stamp };
}

/** The folder itself if it is a run, else the runs in it or in its `results` folder. */
export function runsIn(folder: string): RunFolder[] {
  const run = new RunFolder(folder);
  if (run.exists()) return [run];
  const runs = listRuns(folder);
  return runs.length > 0 ? runs : listRuns(join(folder, "results"));
}

/** Newest first. The files of `watched` runs are looked at closely, since a report shows them. */
export function listEntries(folders: string[], watched: string[]): { runs: RunEntry[]; problems: string[] } {
  const problems: string[] = [];
  function readable<T>(read: () => T[]): T[] {
    try {
      return read();
    } catch (error) {
      problems.push(describeError(error));
      return [];
    }
  }
  const found = [...folders, ...watched].flatMap((folder) => readable(() => runsIn(folder)));
  const runs = [...new Map(found.map((run) => [run.path, run])).values()]
    .flatMap((run) => readable(() => [entryOf(run, watched.includes(run.path))]))
    .sort((a, b) => b.createdAt.localeCompare(a.createdAt) || a.name.localeCompare(b.name));
  return { runs, problems };
}

export function sameFolder(a: string, b: string): boolean {
  return existsSync(a) && existsSync(b) && realpathSync.native(a) === realpathSync.native(b);
}

/** The run that the CLI asked to have opened, if this window has its repository. */
export function takeOpenRequest(workspaces: string[]): string | null {
  const file = storePath("open-request");
  if (!existsSync(file)) return null;
  const run = new RunFolder(readText(file).trim());
  const repository = run.exists() && entryOf(run).change?.repository;
  if (!repository || !workspaces.some((folder) => sameFolder(folder, repository))) return null;
  rmSync(file, { force: true });
  return run.path;
}

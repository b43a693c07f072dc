import { existsSync, realpathSync, rmSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { wholeSummary } from "../../../change/summary.ts";
import { ChartRun } from "../../../charxiv/run/chart-run.ts";
import { describeError } from "../../../platform/errors.ts";
import { readText } from "../../../platform/files.ts";
import { storePath } from "../../../platform/locations.ts";
import { listSubfolders, RunFolder } from "../../../results/layout.ts";
import { readManifest } from "../../../results/manifest.ts";
import { progressOf } from "../../../results/progress.ts";
import { storedTuning, storedVerdict } from "../../../results/records.ts";
import { groupsOf, isRunning, listRuns, statusOf } from "../../../results/run-folder.ts";
import { allInEditorWords } from "../../editor-words.ts";
import type { RunEntry, RunResult } from "../run-entry.ts";
import { staleSince } from "./freshness.ts";
import { knownResult } from "./opened-runs.ts";
import { fullStamp, quickStamp } from "./stamps.ts";

const entries = new Map<string, RunEntry>();

function chartResult(run: RunFolder): RunResult | null {
  const { outcome } = new ChartRun(run.path).read();
  return outcome && { ...outcome, delta: null, chunks: 0 };
}

function resultOfKind(run: RunFolder, kind: RunEntry["kind"]): RunResult | null {
  if (kind === "charts") return chartResult(run);
  const tuning = kind === "tune" && storedTuning.read(run);
  return tuning
    ? { verdict: null, headline: tuning.headline, delta: null, chunks: tuning.chunks }
    : storedVerdict.read(run);
}

function readEntry(run: RunFolder, stamp: string): RunEntry {
  const bare = {
    ...{ folder: run.path, name: run.name, stamp, createdAt: statSync(run.path).mtime.toISOString() },
    ...{ kind: null, result: null, change: null, failure: null, problem: null },
    ...{ progress: { done: 0, of: 0 }, stale: [] as string[], isNamed: true, subject: null },
    status: isRunning(run) ? "running" : "finished",
  } as const;
  try {
    const manifest = readManifest(run);
    if (!manifest) return { ...bare, result: storedVerdict.read(run) };
    const [status, { kind, createdAt }] = [statusOf(run, manifest), manifest];
    const [first, ...others] = groupsOf(run).flatMap((group) => readManifest(group)?.change ?? []);
    return {
      ...{ ...bare, kind, createdAt, status },
      ...(kind === "charts" && { name: basename(dirname(run.path)) }),
      isNamed: !/^[a-z]+-\d{4}-\d\d-\d\d(-\d+)?$/.test(run.name) && kind !== "charts",
      subject: manifest.subject,
      change: first ? wholeSummary([first, ...others]) : null,
      ...(status !== "finished" && kind !== "tune" && { progress: progressOf(run) }),
      failure: status === "failed" ? allInEditorWords(manifest.failure) : null,
      // A run that was extended and then stopped may still hold its earlier verdict.
      result: status === "finished" ? resultOfKind(run, kind) : null,
    };
  } catch (error) {
    return { ...bare, problem: describeError(error) };
  }
}

export function entryOf(run: RunFolder, watched = false): RunEntry {
  const stamp = quickStamp(run);
  const known = entries.get(run.path);
  // A running job's progress does not show at the top of its folder.
  const entry = known?.stamp === stamp && known.status !== "running" ? known : readEntry(run, stamp);
  entries.set(run.path, entry);
  return {
    ...entry,
    result: (entry.status === "finished" && knownResult(run)) || entry.result,
    stamp: watched ? fullStamp(run) : stamp,
  };
}

/** With what has changed in its repository since. */
export async function withFreshness(entry: RunEntry): Promise<RunEntry> {
  const { folder, kind, change } = entry;
  return change && kind !== "noise-floor"
    ? { ...entry, stale: await staleSince(new RunFolder(folder), change) }
    : entry;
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

const checksByParent = new Map<string, { changed: number; checks: RunFolder[] }>();

/** The chart checks in a results root. A folder is looked into again only once it has changed. */
export function listChartEntries(root: string): RunEntry[] {
  return listSubfolders(root).flatMap((name) => {
    const parent = join(root, name);
    try {
      const [known, changed] = [checksByParent.get(parent), statSync(parent).ctimeMs];
      const checks = known?.changed === changed ? known.checks : ChartRun.foldersIn(parent);
      checksByParent.set(parent, { changed, checks });
      return checks.filter((check) => check.exists()).map((check) => entryOf(check));
    } catch {
      // It went away meanwhile, or cannot be read, which the list of runs says.
      return [];
    }
  });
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

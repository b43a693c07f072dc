import { LRUCache } from "lru-cache";
import { type OpenedRun, scoreRun } from "../../../report/open-run.ts";
import { withStanding } from "../../../report/run-state.ts";
import { RunFolder } from "../../../results/layout.ts";
import type { RunResult } from "../run-entry.ts";
import { forgetFreshness, staleSince } from "./freshness.ts";
import { fullStamp, quickStamp } from "./stamps.ts";

/** How much stays open. A run with more chunks than this stays open alone. */
const MOST_KEPT = { runs: 6, chunks: 15_000 };

/** A run under one judge and baseline, showing one group. */
export interface RunChoice {
  folder: string;
  judge?: string;
  baseline?: string;
  group?: number;
}

const kept = new LRUCache<string, { stamp: string; quick: string; opened: Promise<OpenedRun> }>({
  max: MOST_KEPT.runs,
  maxSize: MOST_KEPT.chunks,
});
const results = new Map<string, { stamp: string; result: RunResult }>();

function keyOf({ folder, judge, baseline, group }: RunChoice): string {
  return JSON.stringify([folder, judge, baseline, group]);
}

export function resultOf({ report: { verdict, headline, total } }: OpenedRun): RunResult {
  return { verdict, headline, delta: total.delta.score, chunks: total.chunks };
}

async function read({ folder, judge, baseline, group }: RunChoice): Promise<OpenedRun> {
  const run = new RunFolder(folder);
  const stamp = quickStamp(run);
  const opened = await scoreRun(run, { judge, baseline, group, mayLackBaseline: true });
  if (!judge && !group) results.set(run.path, { stamp, result: resultOf(opened) });
  return opened;
}

/** The scores of the run as it is on disk now. It is read again only when its files have changed. */
export function scoredRun(choice: RunChoice): Promise<OpenedRun> {
  const key = keyOf(choice);
  const stamp = fullStamp(new RunFolder(choice.folder));
  const known = kept.get(key);
  if (known?.stamp === stamp) return known.opened;
  const [quick, opened] = [quickStamp(new RunFolder(choice.folder)), read(choice)];
  kept.set(key, { stamp, quick, opened }, { size: 1 });
  const isLatest = (): boolean => kept.peek(key)?.opened === opened;
  opened.then(
    ({ report }) => {
      const size = Math.min(report.total.chunks * report.repeats || 1, MOST_KEPT.chunks);
      if (isLatest()) kept.set(key, { stamp, quick, opened }, { size });
    },
    () => isLatest() && kept.delete(key),
  );
  return opened;
}

/** The run as it may be shown. For one that is to be shared, its repository is looked at afresh. */
export async function currentRun(choice: RunChoice, isShared = false): Promise<OpenedRun> {
  const [run, scored] = [new RunFolder(choice.folder), await scoredRun(choice)];
  const { change, kind } = scored.report;
  if (isShared && change?.repository) forgetFreshness(change.repository);
  const stale = change && kind !== "noise-floor" ? await staleSince(run, change) : [];
  return { ...scored, report: await withStanding(run, scored.report, { stale }) };
}

/** For each step through a scene: like `scoredRun`, but it looks only at the top of the run's folder. */
export function shownRun(choice: RunChoice): Promise<OpenedRun> {
  const known = kept.get(keyOf(choice));
  return known?.quick === quickStamp(new RunFolder(choice.folder)) ? known.opened : scoredRun(choice);
}

/** The verdict from the last time that this run was opened, if it has not changed since. */
export function knownResult(run: RunFolder): RunResult | undefined {
  const known = results.get(run.path);
  return known?.stamp === quickStamp(run) ? known.result : undefined;
}

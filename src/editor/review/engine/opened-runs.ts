import { type OpenedRun, openRun } from "../../../report/open-run.ts";
import { RunFolder } from "../../../results/layout.ts";
import type { Gist } from "../run-entry.ts";
import { fullStamp, quickStamp } from "./stamps.ts";

/** The runs used last stay open, as far as both limits allow. The very last always does. */
const MOST_KEPT = { runs: 6, chunks: 15_000 };

/** A run under one judge and baseline. */
export interface RunChoice {
  folder: string;
  judge?: string;
  baseline?: string;
}

const kept = new Map<string, { stamp: string; opened: Promise<OpenedRun>; chunks: number }>();
const gists = new Map<string, { stamp: string; gist: Gist }>();

function keyOf({ folder, judge, baseline }: RunChoice): string {
  return JSON.stringify([folder, judge, baseline]);
}

export function gistOf({ report: { verdict, headline, total } }: OpenedRun): Gist {
  return { verdict, headline, delta: total.delta.combined };
}

async function read({ folder, judge, baseline }: RunChoice): Promise<OpenedRun> {
  const run = new RunFolder(folder);
  const stamp = quickStamp(run);
  const opened = await openRun(run, { judge, baseline });
  if (!judge) gists.set(run.path, { stamp, gist: gistOf(opened) });
  return opened;
}

function closeOldest(): void {
  let chunks = 0;
  for (const [index, [key, entry]] of [...kept].reverse().entries()) {
    chunks += entry.chunks;
    if (index >= MOST_KEPT.runs || (index > 0 && chunks > MOST_KEPT.chunks)) kept.delete(key);
  }
}

/** The run as it is on disk now. It is read again only when its files have changed. */
export function currentRun(choice: RunChoice): Promise<OpenedRun> {
  const key = keyOf(choice);
  const stamp = fullStamp(new RunFolder(choice.folder));
  const known = kept.get(key);
  const entry = known?.stamp === stamp ? known : { stamp, opened: read(choice), chunks: 0 };
  kept.delete(key);
  kept.set(key, entry);
  entry.opened.then(
    ({ report }) => {
      entry.chunks = report.total.chunks * report.repeats;
      closeOldest();
    },
    () => kept.get(key) === entry && kept.delete(key),
  );
  return entry.opened;
}

/** The run as its report last showed it. */
export function shownRun(choice: RunChoice): Promise<OpenedRun> {
  return kept.get(keyOf(choice))?.opened ?? currentRun(choice);
}

/** The verdict from the last time that this run was opened, if it has not changed since. */
export function knownGist(run: RunFolder): Gist | undefined {
  const known = gists.get(run.path);
  return known?.stamp === quickStamp(run) ? known.gist : undefined;
}

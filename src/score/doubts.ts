// What a look at part of the footage leaves open, and so what the next round should capture.
import type { Span } from "../captions/types.ts";
import { sum } from "../platform/arithmetic.ts";
import type { ScoredChunk } from "./chunk.ts";
import { looksLost, looksWeaker, type ShiftedTries, type TriedIncident } from "./incidents.ts";
import { halfWidth } from "./interval.ts";
import type { Sample } from "./losses.ts";
import { signChance } from "./paired.ts";
import { estimateScenes } from "./scenes.ts";
import { differences } from "./totals.ts";

/** A false alarm that HYP raised in a chunk where REF raised fewer. */
export interface TriedAlarm {
  scene: string;
  chunk: number;
  time: Span | null;
  shifted?: ShiftedTries;
}

export interface Doubts {
  /** The sample cannot stand for the rest of the footage. */
  inAll: boolean;
  /** These look clearly worse. */
  scenes: string[];
  /** Incidents and false alarms to try in fresh windows. */
  retries: { scene: string; chunk: number; time: Span | null }[];
}

/** How often an equal scene may be looked at again for nothing: each, and all together. */
const NEEDLESS_LOOKS = { each: 0.1, inAll: 2.5 };
/** A chunk that falls this far is lost, and an interval on a small sample is too narrow where some are. */
const OUTRIGHT = 0.4;
/** Trying again is cheap, so it takes less doubt than blocking a pass does. */
const WORTH_TRYING_AGAIN = 0.15;
const MOST_TRIED_TOGETHER = 40;
const FEWEST_TRIES_TO_CLEAR = 4;

function excess(chunks: ScoredChunk[], fault: "falseAlarms" | "collapsed"): number[] {
  return chunks.map(({ ref, hyp }) => hyp[fault] - ref[fault]);
}

/** Whether HYP's extra false alarms are few enough for chance, so that each may be cleared by not recurring. */
export function alarmsMayBeChance(chunks: ScoredChunk[]): boolean {
  const more = excess(chunks, "falseAlarms");
  return signChance(more.filter((count) => count > 0).length, more.filter((count) => count < 0).length) > 0.05;
}

export function didNotRecur({ shifted }: TriedAlarm): boolean {
  return (
    shifted !== undefined && shifted.tries >= FEWEST_TRIES_TO_CLEAR && 4 * (shifted.hyp - shifted.ref) < shifted.tries
  );
}

export function findDoubts({ scenes, incidents, thresholds }: Sample, alarms: TriedAlarm[]): Doubts {
  const changes = scenes.flatMap(({ scored }) => differences(scored, "score"));
  const lostOutright = sum(changes.map((change) => (Math.abs(change) >= OUTRIGHT ? -Math.sign(change) : 0)));
  const observed = scenes.flatMap((scene) => scene.observed);
  const [moreAlarms, moreCollapses] = (["falseAlarms", "collapsed"] as const).map(
    (fault) => sum(excess(observed, fault)) > 0,
  );
  const suspects = scenes.length > 1 ? estimateScenes(scenes) : [];
  const needless = Math.min(NEEDLESS_LOOKS.each, NEEDLESS_LOOKS.inAll / scenes.length);
  const doubted: TriedIncident[] =
    incidents.length <= MOST_TRIED_TOGETHER && looksWeaker(incidents, WORTH_TRYING_AGAIN)
      ? incidents
      : incidents.filter(looksLost);
  return {
    inAll: lostOutright > 0 || Boolean(moreAlarms || moreCollapses),
    scenes: suspects.flatMap(({ name, estimate }) =>
      estimate.mean < -Math.max(thresholds.margin, halfWidth(estimate, needless)) ? name : [],
    ),
    retries: [
      ...doubted,
      ...(moreAlarms ? alarms.filter(({ shifted }) => (shifted?.tries ?? 0) < FEWEST_TRIES_TO_CLEAR) : []),
    ],
  };
}

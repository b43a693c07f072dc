import type { Pair } from "../captions/matching.ts";
import type { Span } from "../captions/types.ts";
import type { Matching } from "./judgement.ts";

// When things happen, and in what order. Both judges are held to these rules.

const MOST_SECONDS_APART = 3;
/** The share of the composite that a caption loses when it places none of its events in time. */
const WORTH_OF_TIMES = 0.3;
/** A time that covers this much of the chunk says only that the event is in it. */
const WHOLE_CHUNK = 0.9;
const PART_OF_CHUNK = 0.6;

export function areNear(a: Span, b: Span): boolean {
  return Math.max(a.start - b.end, b.start - a.end) <= MOST_SECONDS_APART;
}

/** Whether one event of a caption comes before another. */
export type Precedes = (first: number, second: number) => boolean;

export function endsBefore(a: Span, b: Span): boolean {
  return a.end <= b.start && a.start < b.start;
}

/** Unpairs as few events as it takes for the rest to be in the truth's order, the most misplaced first. */
export function inOrder(pairs: Pair[], inTruth: Precedes, inCandidate: Precedes): Pair[] {
  const isSwapped = ([a, x]: Pair, [b, y]: Pair): boolean => inTruth(a, b) && inCandidate(y, x);
  if (!pairs.some((pair) => pairs.some((other) => isSwapped(pair, other)))) return pairs;
  const clashes = new Map(
    pairs.map((pair) => [pair, new Set(pairs.filter((other) => isSwapped(pair, other) || isSwapped(other, pair)))]),
  );
  for (;;) {
    const most = Math.max(0, ...[...clashes.values()].map(({ size }) => size));
    const worst = most > 0 && [...clashes].findLast(([, { size }]) => size === most)?.[0];
    if (!worst) return [...clashes.keys()];
    clashes.delete(worst);
    for (const others of clashes.values()) others.delete(worst);
  }
}

/** The pairs of two timelines that agree on time and order. A line with no time has only its place in the list. */
export function onTime({ truth, candidate, pairs }: Matching): Pair[] {
  const near = pairs.filter(([row, column]) => {
    const [a, b] = [truth[row]?.time, candidate[column]?.time];
    return !a || !b || areNear(a, b);
  });
  const precedes =
    (items: Matching["truth"]): Precedes =>
    (first, second) => {
      const [a, b] = [items[first]?.time, items[second]?.time];
      return a && b ? endsBefore(a, b) : first < second;
    };
  return inOrder(near, precedes(truth), precedes(candidate));
}

/** What is left of a composite (0 to 1) once the events that the truth places in time, and the candidate does not, are paid for. */
export function shareLeftByTimes({ truth, candidate, pairs }: Matching, window: Span | null): number {
  const share = ({ start, end }: Span): number => (window ? (end - start) / (window.end - window.start) : 0);
  const placed = pairs.filter(([row]) => {
    const time = truth[row]?.time;
    return time && share(time) <= PART_OF_CHUNK;
  });
  const unplaced = placed.filter(([, column]) => {
    const time = candidate[column]?.time;
    return !time || share(time) >= WHOLE_CHUNK;
  });
  return unplaced.length === 0 ? 1 : 1 - (WORTH_OF_TIMES * unplaced.length) / placed.length;
}

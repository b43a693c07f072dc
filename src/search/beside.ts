import type { MsRange } from "../video/time-base.ts";
import { type Candidate, candidateAt } from "./candidate.ts";
import type { Matches } from "./matches.ts";
import { byScene } from "./occasions.ts";
import { CLOSE_BY_MS } from "./plan.ts";
import type { SearchIndex } from "./search-index.ts";
import { firstWhere } from "./timeline.ts";
import { traceStep } from "./trace.ts";
import type { TimeRelation } from "./types.ts";

/** The time from one event to the next of `closing`, unless the first happens again in between. */
function gapAfter({ endMs }: MsRange, again: MsRange | undefined, closing: MsRange[]): MsRange {
  const next = closing[firstWhere(closing, ({ startMs }) => startMs >= endMs)];
  return { startMs: endMs, endMs: next && next.startMs <= (again?.startMs ?? Infinity) ? next.startMs : endMs };
}

/** For a query that names only a time, such as "right before the smoke": that time, beside each of the anchor's events. */
export function timesBeside(
  index: SearchIndex,
  { relation, withinMs = CLOSE_BY_MS }: TimeRelation,
  [opening = [], closing = []]: Candidate[][],
): Matches {
  const closings = byScene(closing);
  const candidates = [...byScene(opening)].flatMap(([footage, events]) => {
    const timeline = index.timelines.get(footage);
    return events.flatMap((event, at) => {
      const { startMs, endMs } = event;
      const range = {
        before: { startMs: Math.max(0, startMs - withinMs), endMs: startMs },
        after: { startMs: endMs, endMs: Math.min(timeline?.endMs ?? 0, endMs + withinMs) },
        during: { startMs, endMs },
        between: gapAfter(event, events[at + 1], closings.get(footage) ?? []),
      }[relation];
      if (!timeline || range.endMs <= range.startMs) return [];
      return { ...candidateAt(range, timeline.during(range), "beside"), full: true, score: event.score };
    });
  });
  return { terms: [], candidates, steps: [traceStep("time", candidates.length)] };
}

import type { Candidate } from "./candidate.ts";
import { firstWhere } from "./timeline.ts";
import type { Relation } from "./types.ts";

/** Captions' times are no more exact than this. */
const SLACK_MS = 500;
const HALVING_GAP_MS = 10_000;

/** One scene's occurrences of an anchor, in time order. */
type Anchors = Candidate[];

export function nearness(gapMs: number): number {
  return 1 / (1 + Math.max(0, gapMs) / HALVING_GAP_MS);
}

/** Prose has no times within a chunk. There the order of its sentences counts, or the relation's own word. */
function toldInOrder(earlier: Candidate, later: Candidate, relation: Relation): boolean {
  if (earlier.passage !== later.passage || !earlier.line || !later.line || earlier.line.time || later.line.time)
    return false;
  if (earlier.line === later.line) return earlier.line.forms.includes(relation) || earlier.line.forms.includes("then");
  return earlier.passage.lines.indexOf(earlier.line) < earlier.passage.lines.indexOf(later.line);
}

function after(candidate: Candidate, anchors: Anchors): number {
  const at = firstWhere(anchors, (anchor) => anchor.endMs > candidate.startMs + SLACK_MS);
  const [previous, current] = [anchors[at - 1], anchors[at]];
  if (current && toldInOrder(current, candidate, "after")) return 1;
  return previous ? nearness(candidate.startMs - previous.endMs) : 0;
}

function before(candidate: Candidate, anchors: Anchors): number {
  const at = firstWhere(anchors, (anchor) => anchor.startMs >= candidate.endMs - SLACK_MS);
  const [current, next] = [anchors[at - 1], anchors[at]];
  if (current && toldInOrder(candidate, current, "before")) return 1;
  return next ? nearness(next.startMs - candidate.endMs) : 0;
}

function during({ startMs, endMs }: Candidate, anchors: Anchors): number {
  let best = 0;
  for (let at = firstWhere(anchors, (anchor) => anchor.endMs > startMs); at < anchors.length; at++) {
    const anchor = anchors[at] as Candidate;
    if (anchor.startMs >= endMs) break;
    const shared = Math.min(endMs, anchor.endMs) - Math.max(startMs, anchor.startMs);
    best = Math.max(best, shared / Math.min(endMs - startMs, anchor.endMs - anchor.startMs));
  }
  return best > 0.5 ? best : 0;
}

function between(candidate: Candidate, [opening = [], closing = []]: Anchors[]): number {
  // "Between a car and a truck" is a place, and the caption then says so.
  const showsBoth = during(candidate, opening) > 0 && during(candidate, closing) > 0;
  if (showsBoth && candidate.passage.caption.includes("between")) return 1;
  return before(candidate, closing) > 0 ? after(candidate, opening) : 0;
}

/** 0 where the candidate does not stand in this relation to any occurrence of the anchors; nearer is higher, up to 1. */
export function relationFit(candidate: Candidate, relation: Relation, anchors: Anchors[]): number {
  return relation === "between"
    ? between(candidate, anchors)
    : { after, before, during }[relation](candidate, anchors[0] ?? []);
}

import { best, type Candidate } from "./candidate.ts";
import type { TraceStep } from "./types.ts";

const REASONS_KEPT = 20;

/** Records one step of a search. Reasons are worked out only for the few that the trace keeps. */
export function traceStep(
  name: TraceStep["name"],
  kept: number,
  dropped: Candidate[] = [],
  reason: (candidate: Candidate) => string = () => "",
): TraceStep {
  return {
    name,
    kept,
    droppedCount: dropped.length,
    dropped: best(dropped, REASONS_KEPT).map((candidate) => {
      const { passage, startMs } = candidate;
      return { id: passage.id, scene: passage.footage.name, startMs, reason: reason(candidate) };
    }),
  };
}

/** Those that pass, and those that do not. */
export function partition<T>(items: T[], passes: (item: T) => boolean): [T[], T[]] {
  const parts: [T[], T[]] = [[], []];
  for (const item of items) parts[passes(item) ? 0 : 1].push(item);
  return parts;
}

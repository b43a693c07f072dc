import type { MsRange } from "./time-base.ts";

/** Servers round chunk times, and often take the length from the container. */
const TOLERANCE_MS = 500;

export interface BoundaryAudit {
  /** The share of the video that some caption covers. */
  coverage: number;
  gaps: MsRange[];
  overlapping: number;
  empty: number;
  /** Captions that run past the end of the video: a sign that they were made from another file. */
  pastTheEnd: number;
}

/** How well the captions' times tile a video of this length. */
export function auditBoundaries(ranges: MsRange[], durationMs: number): BoundaryAudit {
  const filled = ranges.filter((range) => range.endMs > range.startMs).sort((a, b) => a.startMs - b.startMs);
  const gaps: MsRange[] = [];
  let overlapping = 0;
  let reached = 0;
  const noteGapUntil = (ms: number): void => {
    const endMs = Math.min(ms, durationMs);
    if (endMs - reached > TOLERANCE_MS) gaps.push({ startMs: reached, endMs });
  };
  for (const { startMs, endMs } of filled) {
    noteGapUntil(startMs);
    if (reached - startMs > TOLERANCE_MS) overlapping++;
    reached = Math.max(reached, endMs);
  }
  noteGapUntil(durationMs);
  return {
    coverage: 1 - gaps.reduce((sum, gap) => sum + gap.endMs - gap.startMs, 0) / durationMs,
    gaps,
    overlapping,
    empty: ranges.length - filled.length,
    pastTheEnd: filled.filter((range) => range.endMs - durationMs > TOLERANCE_MS).length,
  };
}

import type { PlacedMoment } from "./types.ts";

/** How far snapping moved the edges from the captions' own times. */
function auditSnapping(moments: PlacedMoment[]): object {
  const edges = moments.flatMap(({ frames }) =>
    frames
      ? [
          { onCut: frames.startsOnCut, shift: frames.startFrame - frames.raw.startFrame },
          { onCut: frames.endsOnCut, shift: frames.endFrame - frames.raw.endFrame },
        ]
      : [],
  );
  const shifts = edges.map((edge) => Math.abs(edge.shift)).sort((a, b) => a - b);
  return {
    edges: edges.length,
    edgesOnCuts: edges.filter((edge) => edge.onCut).length,
    medianShiftFrames: shifts[shifts.length >> 1] ?? null,
    largestShiftFrames: shifts.at(-1) ?? null,
  };
}

export function toJson(moments: PlacedMoment[], title: string): string {
  return `${JSON.stringify({ formatVersion: 1, title, moments, audit: auditSnapping(moments) }, null, 2)}\n`;
}

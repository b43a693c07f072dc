// Used by the editor's reader process and by an exported page alike.
import { openingOf } from "../../src/report/opening.ts";
import { CAUSE_TITLE, findingLists, ONE_ARM_TITLE } from "../../src/report/sentences.ts";
import type { Report } from "../../src/report/types.ts";
import type { ChunkFlag, ChunkMark, Outline, PackedMark } from "./messages.ts";

/** The view draws these from the report's own fields, with links. */
const DRAWN_BY_THE_VIEW = new Set([
  "Groups",
  CAUSE_TITLE,
  "Changed settings",
  "Edits that could not be read",
  "Changed, but not reviewed",
  "Incidents",
  ONE_ARM_TITLE,
  "False alarms",
  "Chunks that block a pass",
  "Problems",
]);

export function outlineOf(report: Report): Outline {
  return {
    ...report,
    change: report.groups[report.group - 1]?.change ?? report.change,
    scenes: report.scenes.map(({ perChunk: _, ...scene }) => scene),
    opening: openingOf(report),
    lists: findingLists(report).filter(({ title }) => !DRAWN_BY_THE_VIEW.has(title)),
  };
}

function rounded(score: number | null): number | null {
  return score && Math.round(score * 1e4) / 1e4;
}

export function chunkMarksOf(report: Report, name: string): PackedMark[] {
  const scene = report.scenes.find((other) => other.name === name);
  const idsOf = (items: { scene: string; chunk: number }[]): Set<number> =>
    new Set(items.filter((item) => item.scene === name).map((item) => item.chunk));
  const critical = idsOf(report.oneArmCriticalEvents.filter(({ arm }) => arm === "ref"));
  const blocking = idsOf(report.blockingChunks.filter(({ accepted }) => !accepted));
  const decided = idsOf(report.reviewerNotes);
  const otherFrames = new Set(scene?.frameComparison.differingChunks);
  return (scene?.perChunk ?? []).map(({ id, window, ref, hyp }) => {
    const applies: Record<ChunkFlag, boolean> = {
      critical: critical.has(id),
      falseAlarm: Boolean(hyp.falseAlarms || ref.falseAlarms),
      collapse: Boolean(hyp.collapse ?? ref.collapse),
      lostEvent: hyp.events.tp < ref.events.tp,
      frames: otherFrames.has(id),
      blocking: blocking.has(id),
      decided: decided.has(id),
    };
    const flags = (Object.keys(applies) as ChunkFlag[]).filter((flag) => applies[flag]);
    return [
      id,
      window && [window.start, window.end],
      ref.alert ?? rounded(ref.score),
      hyp.alert ?? rounded(hyp.score),
      ...flags,
    ];
  });
}

export function unpackMark([id, window, ref, hyp, ...flags]: PackedMark): ChunkMark {
  const mark = { id, window: window && { start: window[0], end: window[1] }, flags };
  if (typeof ref === "string" && typeof hyp === "string")
    return { ...mark, ref: null, hyp: null, alerts: { ref, hyp } };
  return { ...mark, ref: typeof ref === "number" ? ref : null, hyp: typeof hyp === "number" ? hyp : null };
}

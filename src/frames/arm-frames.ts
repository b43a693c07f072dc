import type { CaptionChunk, Span } from "../captions/types.ts";
import { mean } from "../platform/arithmetic.ts";
import type { ServerLog } from "./server-log.ts";
import type { ArmFrames, ChunkFrames, FrameComparison, FrameTotals } from "./types.ts";

export const UNKNOWN_FRAMES: ChunkFrames = {
  count: null,
  times: null,
  timesFrom: null,
  motionLevel: null,
  countLine: null,
  timeLines: null,
};

/** The server's own targets; it takes the first frame at or after each. */
function uniformTimes({ start, end }: Span, count: number): number[] {
  return Array.from(
    { length: count },
    (_, index) => Math.round((start + (index * (end - start)) / count) * 1000) / 1000,
  );
}

function chunkFrames(chunk: CaptionChunk, log: ServerLog | null, uniform: boolean): ChunkFrames {
  const selected = log?.selected.get(chunk.id);
  // Picks that do not add up to the reply's count are a log with holes, and would explain a miss wrongly.
  if (selected && selected.count === (chunk.frameCount ?? selected.count)) return selected;
  if (chunk.frameTimes) {
    return { ...UNKNOWN_FRAMES, count: chunk.frameTimes.length, times: chunk.frameTimes, timesFrom: "caption file" };
  }
  const logged = log?.countsById.get(chunk.id);
  const count = chunk.frameCount ?? logged?.count;
  if (count === undefined) return UNKNOWN_FRAMES;
  const counted = { ...UNKNOWN_FRAMES, count, countLine: logged?.line ?? null };
  return uniform && chunk.window
    ? { ...counted, times: uniformTimes(chunk.window, count), timesFrom: "inferred" }
    : counted;
}

/** Takes the best evidence for each chunk: selector picks, the caption file's times, then a count. */
export function armFrames(chunks: CaptionChunk[], log: ServerLog | null, uniform: boolean): ArmFrames {
  const byChunk = new Map(
    chunks.map((chunk) => [chunk.id, chunkFrames(chunk, log, uniform && !log?.selectorCounts.length)]),
  );
  const counts = [...byChunk.values()].flatMap(({ count }) => count ?? []);
  const unordered = counts.length === 0 && log?.selectorCounts.length ? log.selectorCounts : null;
  return { byChunk, counts: unordered ?? counts, ordered: !unordered };
}

export function frameTotals(counts: number[]): FrameTotals | null {
  if (counts.length === 0) return null;
  return {
    mean: mean(counts),
    imageMode: counts.filter((count) => count === 1).length,
    chunks: counts.length,
  };
}

/** Less than one frame apart at any real frame rate. */
const SAME_TIME_SECONDS = 0.004;

function sameTimes(a: number[], b: number[]): boolean {
  return a.every((time, index) => Math.abs(time - (b[index] ?? Infinity)) < SAME_TIME_SECONDS);
}

/** Was it behaviour-neutral? Only times that were recorded, not inferred, can show that the frames are the same. */
export function compareFrames(a: ArmFrames, b: ArmFrames): FrameComparison {
  const differingChunks: number[] = [];
  let recorded = 0;
  for (const [id, left] of a.byChunk) {
    const right = b.byChunk.get(id);
    if (left.count === null || !right || right.count === null) continue;
    const exact = left.times && right.times && left.timesFrom !== "inferred" && right.timesFrom !== "inferred";
    if (left.count !== right.count || (exact && !sameTimes(left.times ?? [], right.times ?? [])))
      differingChunks.push(id);
    else if (exact) recorded++;
  }
  if (differingChunks.length > 0) return { result: "different", differingChunks };
  const chunks = Math.max(a.byChunk.size, b.byChunk.size);
  if (chunks === 0 || a.counts.length < chunks || b.counts.length < chunks)
    return { result: "unknown", differingChunks };
  const [left, right] = [a, b].map(({ counts }) => counts.toSorted((x, y) => x - y).join());
  if (left !== right) return { result: "different", differingChunks };
  return { result: recorded === chunks ? "same frames" : "same counts", differingChunks };
}

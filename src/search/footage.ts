import type { CaptionChunk } from "../captions/types.ts";
import { type MsRange, secondsToRange } from "../video/time-base.ts";
import type { Footage, Segment, Subtitle } from "./types.ts";

const CHUNK_SECONDS = 10;

/** Chunks that carry no times are taken to be RT-VLM's usual 10 s, in the order of their ids. */
export function rangeOf({ id, window }: CaptionChunk): MsRange {
  return secondsToRange(window ?? { start: id * CHUNK_SECONDS, end: (id + 1) * CHUNK_SECONDS });
}

export function segmentsOf(chunks: CaptionChunk[]): Segment[] {
  return chunks.map((chunk) => ({
    id: String(chunk.id),
    ...rangeOf(chunk),
    caption: chunk.text,
    dialogue: chunk.transcript ?? "",
  }));
}

/** A scene's chunks as footage, which says so where their times are a guess. */
export function captioned(name: string, chunks: CaptionChunk[]): Omit<Footage, "video"> {
  const guess = `${name} has chunks without times. Each counts as ${CHUNK_SECONDS} s; for another length, add start= and end= to their headers.`;
  return { name, segments: segmentsOf(chunks), notes: chunks.some(({ window }) => !window) ? [guess] : [] };
}

/** A cue this short only holds the last line on screen while the text scrolls. */
const FLASH_MS = 100;

/** How many of a cue's first lines were the last lines of the one before. */
function linesCarried(before: string[], lines: string[]): number {
  const count = (length: number): boolean => before.slice(-length).join("\n") === lines.slice(0, length).join("\n");
  return [3, 2, 1].find((length) => length <= Math.min(before.length, lines.length) && count(length)) ?? 0;
}

/** Each line once, at the time when it is said. Rolling subtitles show it again above the next. */
export function subtitlesOf(cues: CaptionChunk[]): Subtitle[] {
  const subtitles: Subtitle[] = [];
  let shown = { lines: [] as string[], endMs: -Infinity };
  for (const { startMs, endMs, caption } of segmentsOf(cues).sort((a, b) => a.startMs - b.startMs)) {
    const lines = caption.split("\n").flatMap((line) => line.trim() || []);
    const carried = startMs - shown.endMs < FLASH_MS ? linesCarried(shown.lines, lines) : 0;
    const last = subtitles.at(-1);
    if (carried < lines.length) subtitles.push({ startMs, endMs, text: lines.slice(carried).join(" ") });
    else if (carried > 0 && endMs - startMs >= FLASH_MS) subtitles.push({ startMs, endMs, text: lines.join(" ") });
    else if (carried > 0 && last) last.endMs = Math.max(last.endMs, endMs);
    shown = { lines, endMs };
  }
  return subtitles;
}

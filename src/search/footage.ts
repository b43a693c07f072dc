import type { CaptionChunk } from "../captions/types.ts";
import { secondsToRange } from "../video/time-base.ts";
import type { Segment } from "./types.ts";

const CHUNK_SECONDS = 10;

/** Chunks that carry no times are taken to be RT-VLM's usual 10 s, in the order of their ids. */
export function segmentsOf(chunks: CaptionChunk[]): Segment[] {
  return chunks.map(({ id, window, text, transcript }) => ({
    id: String(id),
    ...secondsToRange(window ?? { start: id * CHUNK_SECONDS, end: (id + 1) * CHUNK_SECONDS }),
    caption: text,
    dialogue: transcript ?? "",
  }));
}

/** Gives each segment the subtitles that are on screen during it, in place of any transcript. */
export function withSubtitles(segments: Segment[], subtitles: CaptionChunk[]): Segment[] {
  const cues = segmentsOf(subtitles).sort((a, b) => a.startMs - b.startMs);
  let [showing, next]: [Segment[], number] = [[], 0];
  return segments
    .toSorted((a, b) => a.startMs - b.startMs)
    .map((segment) => {
      while ((cues[next]?.startMs ?? Infinity) < segment.endMs) showing.push(cues[next++] as Segment);
      showing = showing.filter((cue) => cue.endMs > segment.startMs);
      const own = showing.filter((cue) => cue.startMs < segment.endMs);
      const spoken = own.map(({ startMs, endMs, caption }) => ({ startMs, endMs, text: caption.replace(/\s+/g, " ") }));
      return { ...segment, dialogue: spoken.map(({ text }) => text).join(" "), subtitles: spoken };
    });
}

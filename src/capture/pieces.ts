// Captioning parts of a video, each by a request of its own, and putting the parts together.
import type { Span } from "../captions/types.ts";
import { END, startsIn } from "../rounds/spans.ts";
import { chunkWarnings } from "./chunk-warnings.ts";
import { chunking, type RequestFields } from "./settings.ts";
import type { Capture, CapturedChunk } from "./types.ts";

/** The chunks that start in this span, numbered from `firstId`. */
export interface Piece extends Span {
  firstId: number;
}

const SLACK_SECONDS = 0.25;

export function requestFor({ start, end }: Piece, fields: RequestFields): RequestFields {
  const { length, step } = chunking(fields);
  // Where chunks overlap, the last one reaches past the span.
  return {
    ...fields,
    media_info: { type: "offset", start_offset: start, end_offset: Math.min(END, end + length - step) },
  };
}

/** Only its own times show which footage a chunk covers, as a server may ignore the part that was asked for. */
export function chunksOfPiece<Chunk extends Pick<CapturedChunk, "id" | "window">>(
  piece: Piece,
  fields: RequestFields,
  chunks: Chunk[],
): Chunk[] {
  const { step } = chunking(fields);
  return chunks.flatMap((chunk) => {
    const offset = (chunk.window?.start ?? Infinity) - piece.start;
    const place = Math.round(offset / step);
    const isOwn = startsIn(piece, chunk.window) && Math.abs(offset - place * step) <= SLACK_SECONDS;
    return isOwn ? { ...chunk, id: piece.firstId + place } : [];
  });
}

/** One arm's capture of a scene, with more of its footage. */
export function joinCaptures(earlier: Capture, added: Capture, fields: RequestFields): Capture {
  const chunks = [...earlier.chunks, ...added.chunks].sort((a, b) => a.id - b.id);
  const counted = (some: CapturedChunk[]): string[] =>
    chunkWarnings(some, { ...fields, max_tokens: added.maxTokens ?? Infinity });
  const others = [earlier, added].flatMap((capture) => {
    const own = counted(capture.chunks);
    return capture.warnings.filter((warning) => !own.includes(warning));
  });
  return {
    ...added,
    chunks,
    plannedChunks: chunks.length,
    seconds: earlier.seconds === null || added.seconds === null ? null : earlier.seconds + added.seconds,
    peakMemoryMiB: Math.max(earlier.peakMemoryMiB ?? 0, added.peakMemoryMiB ?? 0) || undefined,
    warnings: [...new Set([...counted(chunks), ...others])],
    log: earlier.log === null && added.log === null ? null : (earlier.log ?? "") + (added.log ?? ""),
  };
}

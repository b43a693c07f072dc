import type { CaptionChunk } from "../captions/types.ts";
import { LIMITS } from "../platform/limits.ts";
import { forEachLine } from "./log-lines.ts";
import { SelectorTrace } from "./selector.ts";
import type { ChunkFrames } from "./types.ts";

export interface ServerLog {
  seconds: number | null;
  /** How many chunk ids the log names. */
  chunks: number;
  /** Counts that the server logged with their chunk id. */
  countsById: Map<number, { count: number; line: number }>;
  selected: Map<number, ChunkFrames>;
  /** The last `EOS OF-only` counts, at most one for each chunk, in no known order. */
  selectorCounts: number[];
}

const OF_INTEREST =
  /OF-only|OUT \[|FSELECT (?:first|residency|chunk residency)|MOTION |algorithm selected|(BigVLMCaption|VLMReq\]|decoded, frames|total processing time|RTVI Server loaded|Server ready)/;
const SECONDS = /total processing time - (\d+(?:\.\d+)?)/;
const CHUNK_ID = /chunk_id=(\d+)|Chunk (\d+):/;
const CHUNK_START = /Chunk \d+: start=(\d+(?:\.\d+)?)/;
const FRAME_COUNT = /\b(?:n_)?frames=(\d+)/;

/** Reads the time and the frames of one scene's capture from its log. */
export async function readServerLog(path: string, chunks: Pick<CaptionChunk, "id" | "window">[]): Promise<ServerLog> {
  const trace = new SelectorTrace(chunks);
  // A request for part of a video counts its chunks from 0.
  const idsByStart = new Map(chunks.flatMap(({ id, window }) => (window ? [[window.start, id]] : [])));
  const ids = new Set<number>();
  const countsById: ServerLog["countsById"] = new Map();
  let seconds: number | null = null;

  await forEachLine(path, (line, number) => {
    const match = OF_INTEREST.exec(line);
    if (!match) return;
    const phrase = match[1];
    if (!phrase) trace.read(line, number);
    else if (phrase === "total processing time") seconds = Number(SECONDS.exec(line)?.[1]) || seconds;
    else if (phrase.includes("Server")) {
      // All before the ready line is warm-up.
      trace.reset();
      ids.clear();
      countsById.clear();
    } else {
      const [, named, numbered] = CHUNK_ID.exec(line) ?? [];
      const id = idsByStart.get(Number(CHUNK_START.exec(line)?.[1])) ?? Number(named ?? numbered);
      if (Number.isNaN(id) || ids.size > LIMITS.chunksPerScene) return;
      ids.add(id);
      const count = FRAME_COUNT.exec(line)?.[1];
      if (count) countsById.set(id, { count: Number(count), line: number });
    }
  });
  const { frames, counts } = trace.finish();
  return { seconds, chunks: ids.size, countsById, selected: frames, selectorCounts: counts };
}

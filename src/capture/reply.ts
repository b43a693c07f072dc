import PQueue from "p-queue";
import { sum } from "../platform/arithmetic.ts";
import { describeError, UserError } from "../platform/errors.ts";
import { LIMITS } from "../platform/limits.ts";
import { redactCaption } from "../platform/secrets.ts";
import type { RtvlmClient } from "./client.ts";
import { chunksOfPiece, type Piece, requestFor } from "./pieces.ts";
import type { ChunkReply } from "./protocol.ts";
import { chunking, type RequestFields } from "./settings.ts";
import type { CapturedChunk } from "./types.ts";

export interface Reply {
  /** By id. */
  chunks: CapturedChunk[];
  planned: number;
  seconds: number;
  /** Null only for a complete reply. */
  fault: {
    kind: "stalled" | "cut" | "failed";
    detail: string | null;
    firstMissing: number;
    request: RequestFields;
  } | null;
}

export interface Listener {
  signal: AbortSignal;
  stallSeconds: number;
  piecesAtOnce?: number;
  onChunk?(chunk: CapturedChunk, received: number): void;
}

function toChunk(reply: ChunkReply, fields: RequestFields): CapturedChunk {
  const { step, from } = chunking(fields);
  return {
    // Release 3.1 sends no ids.
    id: reply.chunk_id ?? (step > 0 ? Math.round((reply.start_time - from) / step) : 0),
    window: { start: reply.start_time, end: reply.end_time },
    text: redactCaption(reply.content),
    frameCount: reply.frame_count ?? undefined,
    transcript: reply.audio_transcript || undefined,
    inputTokens: reply.input_tokens ?? undefined,
    outputTokens: reply.output_tokens ?? undefined,
    latencyMs: reply.chunk_latency_ms ?? undefined,
  };
}

/** A failed stream has status 200 and ends in [DONE] like any other, so every chunk id is checked. */
async function collectOne(
  client: RtvlmClient,
  fields: RequestFields,
  listener: { signal: AbortSignal; stall: AbortSignal; onChunk(chunk: CapturedChunk): void },
): Promise<Omit<Reply, "seconds">> {
  const received = new Map<number, CapturedChunk>();
  const { stall } = listener;
  let [done, failed] = [false, false];
  let planned: number | undefined;
  let detail: string | null = null;
  try {
    for await (const record of client.streamCaptions(fields, AbortSignal.any([listener.signal, stall]))) {
      if (record === "done") {
        done = true;
        break;
      }
      planned = record.usage?.total_chunks_processed ?? planned;
      failed ||= !record.chunk_responses && !record.usage;
      detail ??= record.error?.message ?? null;
      for (const reply of record.chunk_responses ?? []) {
        const chunk = toChunk(reply, fields);
        detail ??= reply.error?.message ?? null;
        if (reply.error || received.has(chunk.id)) continue;
        received.set(chunk.id, chunk);
        listener.onChunk(chunk);
      }
      if (received.size > LIMITS.chunksPerScene) {
        throw new UserError(
          `The video has more than ${LIMITS.chunksPerScene} chunks.`,
          "Split it into several scenes.",
        );
      }
    }
  } catch (error) {
    listener.signal.throwIfAborted();
    if (error instanceof UserError && !stall.aborted) throw error;
    if (!stall.aborted) detail ??= describeError(error);
  }
  const chunks = [...received.values()].sort((a, b) => a.id - b.id);
  planned = Math.max(planned ?? 1, (chunks.at(-1)?.id ?? 0) + 1);
  let firstMissing = 0;
  while (received.has(firstMissing)) firstMissing++;
  if (done && !failed && chunks.length === planned) return { chunks, planned, fault: null };
  const kind = done ? "failed" : stall.aborted ? "stalled" : "cut";
  return { chunks, planned, fault: { kind, detail, firstMissing, request: fields } };
}

/** Enough to fill a GPU's batch with pieces of one chunk. */
export const PIECES_AT_ONCE = 16;

/** The whole video's chunks, or those of these pieces. */
export async function collectReply(
  client: RtvlmClient,
  fields: RequestFields,
  listener: Listener,
  pieces?: Piece[],
): Promise<Reply> {
  const stall = new AbortController();
  // Pings go on while the pipeline is stuck, and a piece may wait for the others, so any new chunk resets the timer.
  const timer = setTimeout(() => stall.abort(), listener.stallSeconds * 1000);
  const [start, queue] = [performance.now(), new PQueue({ concurrency: listener.piecesAtOnce ?? PIECES_AT_ONCE })];
  let received = 0;
  const onChunk = (chunk: CapturedChunk): void => {
    timer.refresh();
    listener.onChunk?.(chunk, ++received);
  };
  const ask = (request: RequestFields): ReturnType<typeof collectOne> =>
    queue.add(() => collectOne(client, request, { signal: listener.signal, stall: stall.signal, onChunk }));
  const askFor = async (piece: Piece): ReturnType<typeof collectOne> => {
    const { chunks, fault } = await ask(requestFor(piece, fields));
    const own = chunksOfPiece(piece, fields, chunks);
    return { chunks: own, planned: own.length, fault };
  };
  try {
    const replies = await Promise.all(pieces ? pieces.map(askFor) : [ask(fields)]);
    return {
      chunks: replies.flatMap(({ chunks }) => chunks),
      planned: sum(replies.map(({ planned }) => planned)),
      seconds: (performance.now() - start) / 1000,
      fault: replies.find(({ fault }) => fault)?.fault ?? null,
    };
  } finally {
    clearTimeout(timer);
    // Ends the other pieces where one was refused.
    stall.abort();
  }
}

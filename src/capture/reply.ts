import { describeError, UserError } from "../platform/errors.ts";
import { LIMITS } from "../platform/limits.ts";
import { redactCaption } from "../platform/secrets.ts";
import type { RtvlmClient } from "./client.ts";
import type { ChunkReply } from "./protocol.ts";
import { chunking, type RequestFields } from "./settings.ts";
import type { CapturedChunk } from "./types.ts";

export interface Reply {
  /** By id. */
  chunks: CapturedChunk[];
  planned: number;
  seconds: number;
  /** Null only for a complete reply. */
  fault: { kind: "stalled" | "cut" | "failed"; detail: string | null; firstMissing: number } | null;
}

export interface Listener {
  signal: AbortSignal;
  stallSeconds: number;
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
export async function collectReply(client: RtvlmClient, fields: RequestFields, listener: Listener): Promise<Reply> {
  const received = new Map<number, CapturedChunk>();
  const stall = new AbortController();
  // Pings go on while the pipeline is stuck, so only a new chunk resets the timer.
  const timer = setTimeout(() => stall.abort(), listener.stallSeconds * 1000);
  const start = performance.now();
  let [done, failed] = [false, false];
  let planned: number | undefined;
  let detail: string | null = null;
  try {
    for await (const record of client.streamCaptions(fields, AbortSignal.any([listener.signal, stall.signal]))) {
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
        timer.refresh();
        listener.onChunk?.(chunk, received.size);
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
    if (error instanceof UserError && !stall.signal.aborted) throw error;
    if (!stall.signal.aborted) detail ??= describeError(error);
  } finally {
    clearTimeout(timer);
  }
  const seconds = (performance.now() - start) / 1000;
  const chunks = [...received.values()].sort((a, b) => a.id - b.id);
  planned = Math.max(planned ?? 1, (chunks.at(-1)?.id ?? 0) + 1);
  let firstMissing = 0;
  while (received.has(firstMissing)) firstMissing++;
  if (done && !failed && chunks.length === planned) return { chunks, planned, seconds, fault: null };
  const kind = done ? "failed" : stall.signal.aborted ? "stalled" : "cut";
  return { chunks, planned, seconds, fault: { kind, detail, firstMissing } };
}

import * as z from "zod";

// RT-VLM's replies. Releases differ, so only what every one of them sends is required.

export const Models = z.object({
  data: z.tuple([z.object({ id: z.string() })], z.unknown()),
  audio_support: z.boolean().nullish(),
});
export const Metadata = z.object({ version: z.string() });
export const StoredFile = z.object({ id: z.string(), filename: z.string().default(""), bytes: z.number().nullish() });
export const StoredFiles = z.object({ data: z.array(StoredFile) });
export const ErrorBody = z.object({ code: z.string(), message: z.string() });

const ChunkReply = z.object({
  chunk_id: z.int().nonnegative().nullish(),
  start_time: z.coerce.number(),
  end_time: z.coerce.number(),
  content: z.string(),
  frame_count: z.number().nullish(),
  input_tokens: z.number().nullish(),
  output_tokens: z.number().nullish(),
  chunk_latency_ms: z.number().nullish(),
  audio_transcript: z.string().nullish(),
  error: z.object({ message: z.string() }).nullish(),
});

/** A record with none of these fields is the server's only sign that the request failed. */
export const CaptionRecord = z.object({
  chunk_responses: z.array(ChunkReply).nullish(),
  usage: z.object({ total_chunks_processed: z.int().nonnegative() }).nullish(),
  error: z.object({ message: z.string() }).nullish(),
});

export type StoredFile = z.infer<typeof StoredFile>;
export type ChunkReply = z.infer<typeof ChunkReply>;
export type CaptionRecord = z.infer<typeof CaptionRecord>;

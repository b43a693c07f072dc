import * as z from "zod";
import type { Capture, CapturedChunk } from "./types.ts";

const figure = z.number().optional();

export const StoredChunk = z.object({
  id: z.int().nonnegative(),
  window: z.object({ start: z.number(), end: z.number() }).nullable(),
  text: z.string(),
  transcript: z.string().optional(),
  frameCount: figure,
  inputTokens: figure,
  outputTokens: figure,
  latencyMs: figure,
}) satisfies z.ZodType<CapturedChunk>;

/** A capture outside the results layout: ground truth in the store. */
export const StoredCapture = z.object({
  chunks: z.array(StoredChunk),
  origin: z
    .object({ worker: z.string(), serverStart: z.string(), seed: z.number().nullable(), flight: z.string().optional() })
    .optional(),
  plannedChunks: z.int(),
  seconds: z.number().nullable(),
  peakMemoryMiB: figure,
  model: z.string(),
  maxTokens: z.number().nullable(),
  sampling: z.enum(["uniform", "selector", "unknown"]),
  warnings: z.array(z.string()),
  log: z.string().nullable(),
}) satisfies z.ZodType<Capture>;

/** A capture's warning that starts so is about its timing. */
export const UNFAIR_TIME = "Its time may be unfairly";

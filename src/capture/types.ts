import type { CaptionChunk } from "../captions/types.ts";

export interface CapturedChunk extends CaptionChunk {
  inputTokens?: number;
  outputTokens?: number;
  latencyMs?: number;
}

/** One arm's capture of one scene. */
export interface Capture {
  chunks: CapturedChunk[];
  /**
   * Where and how it was made. Captures with one `serverStart` come from one start of one server, and those with
   * one `flight` share one timing.
   */
  origin?: { worker: string; serverStart: string; seed: number | null; flight?: string };
  /** How many chunks the server planned; more than `chunks.length` means incomplete. */
  plannedChunks: number;
  seconds: number | null;
  /** The most that `nvidia-smi` showed in use on the server's GPUs. */
  peakMemoryMiB?: number;
  model: string;
  /** A caption whose `outputTokens` reaches this was cut off. */
  maxTokens: number | null;
  /** Known where the frames were cut on this machine. */
  frameSize?: { width: number; height: number };
  /** Frame times may be inferred only under `uniform`. */
  sampling: "uniform" | "selector" | "unknown";
  warnings: string[];
  /** This scene's part of the server log, redacted. Null for a server reached by URL. */
  log: string | null;
}

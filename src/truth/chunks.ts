import { chunking, type RequestFields } from "../capture/settings.ts";
import type { Provider } from "../models/endpoint.ts";
import { UserError } from "../platform/errors.ts";
import { LIMITS } from "../platform/limits.ts";
import { evenFrames, sizeWithin } from "../video/frames.ts";
import type { VideoInfo } from "../video/probe.ts";
import { frameToMs, secondsToRange } from "../video/time-base.ts";
import type { CaptionSettings, Chunk } from "./captioner.ts";

/** A picture costs a token for each square of this many pixels a side. */
const PATCH_PIXELS: Record<Provider, number> = { openai: 32, anthropic: 28 };
const TOKENS_PER_TIMESTAMP = 6;
const CHARACTERS_PER_TOKEN = 4;
const ASSUMED_OUTPUT_TOKENS = 1000;

/** The chunks that RT-VLM cuts the video into under this request. It drops a tail of less than two frames. */
export function chunksOf({ durationMs, rate, path }: VideoInfo, request: RequestFields): Chunk[] {
  const { length, step, from } = chunking(request);
  const end = Math.min(durationMs / 1000, Number(Object(request.media_info).end_offset ?? durationMs));
  if (from >= end) return [];
  if (length === 0) return [{ id: 0, window: { start: from, end } }];
  const count = Math.max(1, Math.floor(((end - from) * 1000 - frameToMs(2, rate)) / (step * 1000)) + 1);
  if (!(length > 0 && step > 0 && count <= LIMITS.chunksPerScene)) {
    const cause = `${path} cannot be cut into chunks of ${length} s that start every ${step} s.`;
    throw new UserError(cause, "Correct chunk_duration and chunk_overlap_duration.");
  }
  return Array.from({ length: count }, (_, id) => ({
    id,
    window: { start: from + id * step, end: Math.min(end, from + id * step + length) },
  }));
}

export function estimateTokens(
  video: VideoInfo,
  { window }: Chunk,
  { frames, size, prompt }: CaptionSettings,
  provider: Provider,
): { input: number; output: number } {
  const { width, height } = sizeWithin(video, size);
  const patches = Math.ceil(width / PATCH_PIXELS[provider]) * Math.ceil(height / PATCH_PIXELS[provider]);
  const pictures = evenFrames(video, secondsToRange(window), frames(window.end - window.start)).length;
  const input = pictures * (patches + TOKENS_PER_TIMESTAMP) + Math.ceil(prompt.length / CHARACTERS_PER_TOKEN);
  return { input, output: ASSUMED_OUTPUT_TOKENS };
}

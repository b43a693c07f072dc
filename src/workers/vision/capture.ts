import { noteFramesSent } from "../../capture/cached-frames.ts";
import { type CaptionJob, UnreadableVideo } from "../../capture/caption-video.ts";
import { type ReadyServer, ServerFailure } from "../../capture/launch.ts";
import { chunksOfPiece, requestFor } from "../../capture/pieces.ts";
import { chunking } from "../../capture/settings.ts";
import type { Capture } from "../../capture/types.ts";
import type { Watch } from "../../capture/watch.ts";
import { FRAMES_FIELD } from "../../change/names.ts";
import { UserError } from "../../platform/errors.ts";
import { redact } from "../../platform/secrets.ts";
import { type Captioned, Captioner, type CaptionSettings, type Chunk, toCapture } from "../../truth/captioner.ts";
import { chunksOf } from "../../truth/chunks.ts";
import { checkDecodable, sizeWithin } from "../../video/frames.ts";
import { probeVideo, type VideoInfo } from "../../video/probe.ts";
import { type Asking, frameBox, frameCount, sentFields, systemPrompt } from "./asking.ts";
import type { VisionServer } from "./recognise.ts";

const WORKERS = 4;
const WARM_UP_TOKENS = 8;
/** Of a chunk's input. A system prompt is always in the cache, and says nothing of the frames. */
const CACHED_SHARE = 0.9;
const FROM_CACHE = "Its time is left out: the server had frames from an earlier request in its cache.";

async function readVideo(path: string): Promise<VideoInfo> {
  try {
    const video = await probeVideo(path);
    await checkDecodable(video);
    return video;
  } catch (error) {
    throw error instanceof UserError ? new UnreadableVideo(error.reason, error.nextStep) : error;
  }
}

/** Captions a video or its pieces, or throws with the cause: a capture with a chunk missing is never returned. */
export async function captureOn(
  { endpoint, model: usualModel }: VisionServer,
  env: Asking["env"],
  server: ReadyServer,
  job: CaptionJob,
  { signal }: Watch,
): Promise<Capture> {
  const [video, request] = [await readVideo(job.video), job.fields];
  const [asking, model] = [{ env, request }, String(request.model ?? usualModel)];
  const planned =
    job.pieces?.flatMap((piece) => chunksOfPiece(piece, request, chunksOf(video, requestFor(piece, request)))) ??
    chunksOf(video, request);
  const frames = frameCount(
    asking,
    Math.min(video.durationMs / 1000, chunking(request).length || Number.POSITIVE_INFINITY),
  );
  const settings: CaptionSettings = {
    prompt: String(request.prompt),
    system: systemPrompt(asking),
    frames: (seconds) => frameCount(asking, seconds),
    size: frameBox(asking, video, model, frames),
    sampling: sentFields(asking),
  };

  async function caption(
    chunks: Chunk[],
    how: CaptionSettings,
    advice: string,
    onChunk?: CaptionJob["onChunk"],
  ): Promise<Captioned[]> {
    const captioner = new Captioner({ provider: "openai", endpoint, name: model }, how, { workers: WORKERS });
    let received = 0;
    const captioned = await captioner.caption(video, chunks, {
      signal,
      onChunk: (chunk) => onChunk?.(chunk, ++received),
    });
    const refused = captioned.find(({ refusal }) => refusal);
    if (refused) throw new ServerFailure(`${model} turned down chunk ${refused.id}. ${refused.refusal}`, advice, "");
    return captioned;
  }

  if (job.warmUp) {
    // One frame that no chunk starts with, so that no cache holds a chunk's answer afterwards.
    const late = planned
      .slice(0, 1)
      .map(({ id, window: { start, end } }) => ({ id, window: { start: (start + end) / 2, end } }));
    const brief = { ...settings, frames: () => 1, sampling: { ...settings.sampling, max_tokens: WARM_UP_TOKENS } };
    await caption(late, brief, "Check that the model takes images, and these request fields.");
  }
  const frameSize = sizeWithin(video, settings.size);
  const seen = { ...request, [FRAMES_FIELD]: frames, vlm_input_width: frameSize.width, system_prompt: settings.system };
  const [cached, began] = [noteFramesSent(server, job, seen), performance.now()];
  const captioned = await caption(
    planned,
    settings,
    "Use fewer or smaller frames, or a lower max_tokens.",
    job.onChunk,
  );
  const capture = toCapture(captioned, request);
  const fromCache = captioned.some(
    ({ cachedTokens = 0, inputTokens = 0 }) => cachedTokens > CACHED_SHARE * inputTokens,
  );
  return {
    ...capture,
    seconds: fromCache ? null : (performance.now() - began) / 1000,
    model: redact(model),
    maxTokens: Number(request.max_tokens) || null,
    frameSize,
    warnings: [...capture.warnings, ...(fromCache ? [FROM_CACHE] : cached)],
  };
}

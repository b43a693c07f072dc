import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import PQueue from "p-queue";
import { UserError } from "../platform/errors.ts";
import { derivedName, mediaFolder } from "./cache.ts";
import { decodeFrames } from "./decode.ts";
import { fileArgument } from "./ffmpeg.ts";
import { probeVideo, type VideoInfo } from "./probe.ts";
import { type FrameRange, frameAt, type MsRange, toFrames, toMs } from "./time-base.ts";

const LONGEST_CLIP_MS = 120_000;
const CLIP_WIDTH = 854;
const ENCODES_PER_TRIM = 50;
const CACHE_BYTES = 512 * 1024 * 1024;

/** The clip's time 0 is `startFrame` of the source, and it keeps the source's frame rate. */
interface Clip extends MsRange, FrameRange {
  path: string;
}

const encoders = new PQueue({ concurrency: 3 });
let encoded = 0;

function trimCache(): void {
  const files = readdirSync(mediaFolder()).flatMap((name) => {
    const path = join(mediaFolder(), name);
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats ? [{ path, stats }] : [];
  });
  let kept = 0;
  for (const { path, stats } of files.sort((a, b) => b.stats.mtimeMs - a.stats.mtimeMs)) {
    kept += stats.size;
    if (kept > CACHE_BYTES) rmSync(path, { force: true });
  }
}

interface Recipe {
  frames: FrameRange;
  width: number;
  extension: string;
  output: string[];
}

async function encode(video: VideoInfo, recipe: Recipe, signal?: AbortSignal): Promise<string> {
  const path = join(mediaFolder(), `${derivedName(video.path, video.rate, recipe)}.${recipe.extension}`);
  if (existsSync(path)) return path;
  const make = async (): Promise<void> => {
    signal?.throwIfAborted();
    if (existsSync(path)) return;
    mkdirSync(mediaFolder(), { recursive: true });
    if (encoded++ % ENCODES_PER_TRIM === 0) trimCache();
    const draft = `${path}.${randomUUID()}`;
    // Even sides for H.264, and square pixels for JPEG.
    const filters = [`scale='2*trunc(min(${recipe.width},iw)/2)':'2*round(ow/dar/2)'`, "setsar=1"];
    try {
      await decodeFrames(video, recipe.frames, { filters, output: [...recipe.output, fileArgument(draft)], signal });
      if (!existsSync(draft)) {
        throw new UserError(`${video.path} has no picture at that time.`, "Check that the file is complete.");
      }
      renameSync(draft, path);
    } finally {
      rmSync(draft, { force: true });
    }
  };
  // The player's picture goes ahead of a list's thumbnails.
  await encoders.add(make, { priority: recipe.width });
  return path;
}

/** Fails for a time past the end, where the last frame would pass for footage that the file does not have. */
export function framesInVideo(video: VideoInfo, range: MsRange): FrameRange {
  if (frameAt(range.startMs, video.rate) > video.frameCount) {
    const cause = `${video.path} ends at ${video.durationMs / 1000} s, before ${range.startMs / 1000} s.`;
    throw new UserError(cause, "Check that the captions were made from this video.");
  }
  return toFrames(range, video);
}

/** A small, silent H.264 clip that any webview plays, of at most the range's first two minutes. */
export async function makeClip(video: string, range: MsRange, signal?: AbortSignal): Promise<Clip> {
  const info = await probeVideo(video);
  const endMs = Math.min(range.endMs, range.startMs + LONGEST_CLIP_MS);
  const frames = framesInVideo(info, { startMs: range.startMs, endMs });
  // `h264` takes whichever encoder this ffmpeg was built with.
  const codec = ["-c:v", "h264", "-preset", "ultrafast", "-crf", "27", "-g", "30", "-pix_fmt", "yuv420p"];
  const output = [...codec, "-movflags", "+faststart", "-f", "mp4"];
  const path = await encode(info, { frames, width: CLIP_WIDTH, extension: "mp4", output }, signal);
  return { path, ...frames, ...toMs(frames, info.rate) };
}

/** The path of a JPEG of the frame on screen at `ms`. */
export async function makeStill(
  video: string,
  ms: number,
  { width = CLIP_WIDTH, signal }: { width?: number; signal?: AbortSignal } = {},
): Promise<string> {
  const info = await probeVideo(video);
  const frames = framesInVideo(info, { startMs: ms, endMs: ms });
  const output = ["-c:v", "mjpeg", "-q:v", "4", "-pix_fmt", "yuvj420p", "-update", "1", "-f", "image2"];
  return encode(info, { frames, width, extension: "jpg", output }, signal);
}

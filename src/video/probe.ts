import { resolve } from "node:path";
import { UserError } from "../platform/errors.ts";
import { derivedName } from "./cache.ts";
import { hasFfmpeg } from "./ffmpeg.ts";
import { readWithFfprobe } from "./ffprobe.ts";
import { frameGrid, type VideoStream } from "./stream.ts";
import { framesPerSecond, frameToMs, type TimeBase } from "./time-base.ts";

export interface VideoInfo
  extends TimeBase,
    Pick<VideoStream, "codec" | "width" | "height" | "playable" | "leadSeconds" | "runUpFrames"> {
  /** Absolute. */
  path: string;
  /** Of the video stream. Audio padding often makes the file longer. */
  durationMs: number;
  /** Frames come at uneven times, so frame numbers count steps of `rate` and not stored pictures. */
  variableRate: boolean;
}

const probed = new Map<string, Promise<VideoInfo>>();

async function readStream(path: string): Promise<VideoStream> {
  const installed = hasFfmpeg();
  const stream = await (installed ? readWithFfprobe(path) : (await import("./mp4-header.ts")).readMp4Header(path));
  if (stream && stream.storedFrames > 0 && stream.shownSeconds > 0) return stream;
  throw installed
    ? new UserError(`${path} holds no video.`, "Name a video file.")
    : new UserError(`${path} is not an MP4 or QuickTime video.`, "Install ffmpeg to read other formats.");
}

async function describe(video: string): Promise<VideoInfo> {
  const stream = await readStream(video);
  const { rate, variableRate } = frameGrid(stream);
  const frameCount = Math.max(1, Math.round(stream.shownSeconds * framesPerSecond(rate)));
  const { codec, width, height, playable, leadSeconds, runUpFrames, startTimecode } = stream;
  const timing = { rate, variableRate, frameCount, durationMs: frameToMs(frameCount, rate), startTimecode };
  return { path: resolve(video), codec, width, height, playable, leadSeconds, runUpFrames, ...timing };
}

/** Without ffmpeg, this still reads MP4 and QuickTime files. */
export async function probeVideo(video: string): Promise<VideoInfo> {
  const key = derivedName(video);
  const info = probed.get(key) ?? describe(video);
  probed.set(key, info);
  info.catch(() => probed.delete(key));
  return info;
}

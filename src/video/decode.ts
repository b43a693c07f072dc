import { runOnVideo } from "./ffmpeg.ts";
import type { VideoInfo } from "./probe.ts";
import { type FrameRange, framesPerSecond } from "./time-base.ts";

/** Decodes exactly these frames, numbered from 0, through `filters` to `output`. Gives the standard output. */
export function decodeFrames(
  video: VideoInfo,
  { startFrame, endFrame }: FrameRange,
  job: { filters: string[]; output: string[]; signal?: AbortSignal },
): Promise<Buffer> {
  const fps = framesPerSecond(video.rate);
  // Decoding starts early, since the picture on screen at `startFrame` may be older where the rate varies.
  const firstFrame = Math.max(0, startFrame - (video.variableRate ? Math.ceil(2 * fps) : 0));
  // A quarter of a frame early, so that a rounded timestamp still falls on the right side.
  const seek = video.leadSeconds + (firstFrame - 0.25) / fps;
  const filters = [
    `fps=${video.rate.num}/${video.rate.den}:start_time=0`,
    `trim=start_frame=${startFrame - firstFrame}:end_frame=${endFrame - firstFrame}`,
    "setpts=PTS-STARTPTS",
    ...job.filters,
  ];
  return runOnVideo("ffmpeg", {
    video: video.path,
    inputOptions: seek > 0 ? ["-ss", seek.toFixed(6)] : [],
    options: ["-map", "0:V:0", "-map_metadata", "-1", "-vf", filters.join(","), ...job.output],
    signal: job.signal,
  });
}

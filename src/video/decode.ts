import { runOnVideo } from "./ffmpeg.ts";
import type { VideoInfo } from "./probe.ts";
import { type FrameRange, framesPerSecond } from "./time-base.ts";

/** Decodes exactly these frames, numbered from 0, through `filters` to `output`. Gives the standard output. */
export function decodeFrames(
  video: VideoInfo,
  { startFrame, endFrame }: FrameRange,
  job: { filters: string[]; output: string[]; signal?: AbortSignal },
): Promise<Buffer> {
  const firstFrame = Math.max(0, startFrame - video.runUpFrames);
  const seek = video.leadSeconds + firstFrame / framesPerSecond(video.rate);
  const filters = [
    ...(firstFrame > 0 ? [] : ["setpts=PTS-STARTPTS"]),
    `fps=${video.rate.num}/${video.rate.den}:start_time=0`,
    `trim=start_frame=${startFrame - firstFrame}:end_frame=${endFrame - firstFrame}`,
    "setpts=PTS-STARTPTS",
    ...job.filters,
  ];
  return runOnVideo("ffmpeg", {
    video: video.path,
    // The fps filter drops what comes too early. Unlike an accurate seek, it keeps a picture that is still on screen.
    inputOptions: firstFrame > 0 ? ["-noaccurate_seek", "-ss", seek.toFixed(6)] : [],
    options: ["-map", "0:V:0", "-map_metadata", "-1", "-vf", filters.join(","), ...job.output],
    signal: job.signal,
  });
}

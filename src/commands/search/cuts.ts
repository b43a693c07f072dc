import { counted } from "../../score/wording.ts";
import { requireOptions } from "../../spec/naming.ts";
import { detectCuts } from "../../video/cuts.ts";
import { probeVideo } from "../../video/probe.ts";
import { clockTime, describeRate, frameToMs } from "../../video/time-base.ts";
import { clockOf, timecode } from "../../video/timecode.ts";
import type { Action } from "../outcome.ts";

export const cuts: Action<object> = async (spec, job) => {
  requireOptions(spec, "video");
  const video = await probeVideo(spec.video);
  const { rate, variableRate, frameCount, durationMs, codec, width, height } = video;
  const clock = clockOf(video);
  const found = (await detectCuts(video, undefined, job.signal)).map((frame) => ({
    frame,
    ms: frameToMs(frame, rate),
    timecode: timecode(frame, clock),
  }));
  const result = { video: video.path, codec, width, height, rate, variableRate, frameCount, durationMs, cuts: found };
  const text = (): string =>
    [
      `${spec.video}: ${codec} ${width}x${height}, ${counted(frameCount, "frame")} at ${describeRate(rate)}` +
        `${variableRate ? " (the rate varies)" : ""}, ${clockTime(durationMs)}, ${counted(found.length, "cut")}`,
      ...found.map((cut) => `  ${cut.timecode}  ${clockTime(cut.ms)}  frame ${cut.frame}`),
    ].join("\n");
  return { value: result, text };
};

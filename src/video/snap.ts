import { detectCuts } from "./cuts.ts";
import type { VideoInfo } from "./probe.ts";
import { type FrameRange, type FrameRate, framesPerSecond } from "./time-base.ts";

const REACH_SECONDS = 1;

interface Snapped extends FrameRange {
  startsOnCut: boolean;
  endsOnCut: boolean;
}

/** Under half the range, so that the two edges can never meet. */
function reachOf(range: FrameRange, rate: FrameRate): number {
  return Math.floor(Math.min(REACH_SECONDS * framesPerSecond(rate), (range.endFrame - range.startFrame - 1) / 2));
}

/** Moves each edge to the nearest cut within reach. An edge with no cut nearby stays, however long its shot is. */
export function snapToCuts(range: FrameRange, cuts: number[], rate: FrameRate): Snapped {
  const nearest = (edge: number): number | undefined =>
    cuts
      .filter((cut) => Math.abs(cut - edge) <= reachOf(range, rate))
      .sort((a, b) => Math.abs(a - edge) - Math.abs(b - edge))[0];
  const [start, end] = [nearest(range.startFrame), nearest(range.endFrame)];
  return {
    startFrame: start ?? range.startFrame,
    endFrame: end ?? range.endFrame,
    startsOnCut: start !== undefined,
    endsOnCut: end !== undefined,
  };
}

/** The cuts that `snapToCuts` could use. An edge at either end of the video is a shot's edge already. */
export async function cutsNearEdges(video: VideoInfo, range: FrameRange, signal?: AbortSignal): Promise<number[]> {
  const reach = reachOf(range, video.rate);
  const edges = [range.startFrame, range.endFrame].filter((edge) => edge > 0 && edge < video.frameCount);
  const around = (edge: number): FrameRange => ({ startFrame: edge - reach, endFrame: edge + reach + 1 });
  return (await Promise.all(edges.map((edge) => detectCuts(video, around(edge), signal)))).flat();
}

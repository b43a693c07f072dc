import { type FrameRate, lowestTerms } from "./time-base.ts";

/** What a file says about its video stream. */
export interface VideoStream {
  /** As ffmpeg names it: `h264`, `hevc`. */
  codec: string;
  width: number;
  height: number;
  declaredRate: FrameRate | null;
  storedFrames: number;
  /** The time that the stored frames take. */
  storedSeconds: number;
  /** Less than `storedSeconds` where an edit list hides frames. */
  shownSeconds: number;
  /** From the start of the file to the first frame. */
  leadSeconds: number;
  /** How far before a frame decoding must start. 0 where the file has an index of key frames. */
  runUpFrames: number;
  startTimecode: string | null;
  /** Stored in a way that every webview decodes. */
  playable: boolean;
}

const USUAL_RATES: FrameRate[] = [
  ...[24, 30, 60].map((fps) => ({ num: fps * 1000, den: 1001 })),
  ...[24, 25, 30, 50, 60].map((fps) => ({ num: fps, den: 1 })),
];

function usualRateNear(fps: number, tolerance: number): FrameRate | undefined {
  const distance = (rate: FrameRate): number => Math.abs(rate.num / rate.den / fps - 1);
  return USUAL_RATES.filter((rate) => distance(rate) < tolerance).sort((a, b) => distance(a) - distance(b))[0];
}

/** The declared rate where the frames bear it out. Otherwise the rate varies, and a grid near its mean stands in. */
export function frameGrid(stream: VideoStream): { rate: FrameRate; variableRate: boolean } {
  const { declaredRate, storedFrames, storedSeconds } = stream;
  const fits = (rate: FrameRate): boolean => Math.abs((storedSeconds * rate.num) / rate.den - storedFrames) < 1.5;
  if (declaredRate && fits(declaredRate)) {
    // Some muxers write 29.97 as 2997/100.
    const rate = usualRateNear(declaredRate.num / declaredRate.den, 2e-5) ?? lowestTerms(declaredRate);
    return { rate, variableRate: false };
  }
  const mean = storedFrames / storedSeconds;
  const rate = usualRateNear(mean, 0.02) ?? { num: Math.max(1, Math.round(mean)), den: 1 };
  return { rate, variableRate: !fits(rate) };
}

/** Frames a second, as a fraction: 29.97 is 30000/1001. */
export interface FrameRate {
  num: number;
  den: number;
}

/** Time 0 is the video stream's first frame. */
export interface TimeBase {
  rate: FrameRate;
  frameCount: number;
  /** The label that the camera gave the first frame, such as `10:00:00;00`. */
  startTimecode: string | null;
}

/** Half-open, in video time. */
export interface MsRange {
  startMs: number;
  endMs: number;
}

/** Half-open: `endFrame` is the first frame that is not shown. */
export interface FrameRange {
  startFrame: number;
  endFrame: number;
}

export function framesPerSecond(rate: FrameRate): number {
  return rate.num / rate.den;
}

/** When the frame begins, rounded half up. */
export function frameToMs(frame: number, rate: FrameRate): number {
  return Math.round((frame * 1000 * rate.den) / rate.num);
}

// The half milliseconds below undo the rounding of `frameToMs`. At 29.97 fps frame 1 begins at 33.4 ms and is
// written as 33 ms, which a plain floor would read back as frame 0.

/** The frame that is on screen at `ms`. */
export function frameAt(ms: number, rate: FrameRate): number {
  return Math.ceil(((Math.round(ms) + 0.5) * rate.num) / (1000 * rate.den)) - 1;
}

export function firstFrameFrom(ms: number, rate: FrameRate): number {
  return Math.ceil(((Math.round(ms) - 0.5) * rate.num) / (1000 * rate.den));
}

/** The frames that a range touches: at least one, and none outside the video. */
export function toFrames(range: MsRange, { rate, frameCount }: Omit<TimeBase, "startTimecode">): FrameRange {
  const startFrame = Math.max(0, Math.min(frameAt(range.startMs, rate), frameCount - 1));
  return { startFrame, endFrame: Math.max(startFrame + 1, Math.min(firstFrameFrom(range.endMs, rate), frameCount)) };
}

export function toMs(range: FrameRange, rate: FrameRate): MsRange {
  return { startMs: frameToMs(range.startFrame, rate), endMs: frameToMs(range.endFrame, rate) };
}

export function secondsToRange(span: { start: number; end: number }): MsRange {
  return { startMs: Math.round(span.start * 1000), endMs: Math.round(span.end * 1000) };
}

/** For 23.976, 29.97 and their multiples, which run 0.1% slower than they count. */
export function isNtsc(rate: FrameRate): boolean {
  return rate.num * 1001 === nominalRate(rate) * 1000 * rate.den;
}

/** How many frames a second of timecode holds. */
export function nominalRate(rate: FrameRate): number {
  return Math.max(1, Math.round(framesPerSecond(rate)));
}

export function describeRate(rate: FrameRate): string {
  return `${Number(framesPerSecond(rate).toFixed(3))} fps`;
}

/** The nearest frame boundary at another rate. */
export function convertFrame(frame: number, from: FrameRate, to: FrameRate): number {
  return Math.round((frame * from.den * to.num) / (from.num * to.den));
}

/** Reads `25`, `29.97` or `30000/1001`. Null for anything that is not a rate of 1 to 240 fps. */
export function parseRate(text: string): FrameRate | null {
  const [, top, bottom = "1"] = /^(\d+(?:[.,]\d+)?)(?:\/(\d+))?(?: ?fps)?$/i.exec(text.trim()) ?? [];
  const fps = Number(top?.replace(",", ".")) / Number(bottom);
  if (!(fps >= 1 && fps <= 240)) return null;
  const ntsc = { num: Math.round(fps) * 1000, den: 1001 };
  const isRoundedNtsc = !Number.isInteger(fps) && Math.abs(framesPerSecond(ntsc) - fps) < 0.005;
  return isRoundedNtsc
    ? ntsc
    : lowestTerms({ num: Math.round(fps * Number(bottom) * 1000), den: Number(bottom) * 1000 });
}

export function lowestTerms({ num, den }: FrameRate): FrameRate {
  let [divisor, rest] = [num, den];
  while (rest) [divisor, rest] = [rest, divisor % rest];
  return { num: num / divisor, den: den / divisor };
}

/** `HH:MM:SS.mmm`. The hours go on past 24. */
export function clockTime(ms: number): string {
  const hours = String(Math.floor(ms / 3_600_000)).padStart(2, "0");
  return hours + new Date(ms).toISOString().slice(-11, -1);
}

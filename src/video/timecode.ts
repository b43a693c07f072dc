import Timecode from "smpte-timecode";
import { convertFrame, type FrameRate, framesPerSecond, isNtsc, nominalRate, type TimeBase } from "./time-base.ts";

/** How one video's frames are labelled. */
export interface TimecodeClock {
  sourceRate: FrameRate;
  /** The rate that the labels count at: the source's, wherever timecode can express it. */
  rate: FrameRate;
  dropFrame: boolean;
  /** Frames at `rate` from 00:00:00:00 to the video's first frame. */
  offset: number;
}

/** Timecode knows only whole and NTSC rates. Counting 12.5 fps as 13 would drift by 4%, so it is counted at 25. */
function countingRate(rate: FrameRate): FrameRate {
  const fps = framesPerSecond(rate);
  if (Number.isInteger(fps) || isNtsc(rate)) return rate;
  return { num: Number.isInteger(2 * fps) ? 2 * fps : Math.ceil(fps), den: 1 };
}

function libraryRate(rate: FrameRate, dropFrame: boolean): [number, number] {
  return dropFrame ? [nominalRate(rate) * 1000, 1001] : [nominalRate(rate), 1];
}

/** 29.97 and 59.94 fps count in drop-frame, unless the file's own timecode says otherwise. */
export function clockOf({ rate: sourceRate, startTimecode }: Omit<TimeBase, "frameCount">): TimecodeClock {
  const rate = countingRate(sourceRate);
  const canDrop = isNtsc(rate) && [30, 60].includes(nominalRate(rate));
  const dropFrame = canDrop && (startTimecode?.includes(";") ?? true);
  try {
    const offset = Timecode(startTimecode ?? 0, libraryRate(rate, dropFrame), dropFrame).frameCount;
    return { sourceRate, rate, dropFrame, offset };
  } catch {
    // A label that cannot exist at this rate is left over from before a conversion.
    return clockOf({ rate: sourceRate, startTimecode: null });
  }
}

/** `HH:MM:SS:FF`, with `;` before the frames in drop-frame. Wraps after 24 hours, as SMPTE timecode does. */
export function timecode(frame: number, { sourceRate, rate, dropFrame, offset }: TimecodeClock): string {
  const count = convertFrame(frame, sourceRate, rate) + offset;
  const { hours, minutes, seconds, frames } = Timecode(count, libraryRate(rate, dropFrame), dropFrame);
  const two = (value: number): string => String(value).padStart(2, "0");
  return `${[hours, minutes, seconds].map(two).join(":")}${dropFrame ? ";" : ":"}${two(frames)}`;
}

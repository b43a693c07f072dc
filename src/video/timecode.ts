import Timecode from "smpte-timecode";
import { type FrameRate, isNtsc, nominalRate, type TimeBase } from "./time-base.ts";

/** A way of labelling frames. */
export interface TimecodeClock {
  rate: FrameRate;
  dropFrame: boolean;
  /** Frames from 00:00:00:00 to frame 0. */
  offset: number;
}

function libraryRate(rate: FrameRate, dropFrame: boolean): [number, number] {
  return dropFrame ? [nominalRate(rate) * 1000, 1001] : [nominalRate(rate), 1];
}

/** 29.97 and 59.94 fps count in drop-frame, unless the file's own timecode says otherwise. */
export function clockOf({ rate, startTimecode }: Omit<TimeBase, "frameCount">): TimecodeClock {
  const canDrop = isNtsc(rate) && [30, 60].includes(nominalRate(rate));
  const dropFrame = canDrop && (startTimecode?.includes(";") ?? true);
  try {
    return {
      rate,
      dropFrame,
      offset: Timecode(startTimecode ?? 0, libraryRate(rate, dropFrame), dropFrame).frameCount,
    };
  } catch {
    // A label that cannot exist at this rate is left over from before a conversion.
    return clockOf({ rate, startTimecode: null });
  }
}

/** `HH:MM:SS:FF`, with `;` before the frames in drop-frame. Wraps after 24 hours, as SMPTE timecode does. */
export function timecode(frame: number, { rate, dropFrame, offset }: TimecodeClock): string {
  const { hours, minutes, seconds, frames } = Timecode(frame + offset, libraryRate(rate, dropFrame), dropFrame);
  const two = (value: number): string => String(value).padStart(2, "0");
  return `${[hours, minutes, seconds].map(two).join(":")}${dropFrame ? ";" : ":"}${two(frames)}`;
}

import { basename } from "node:path";
import { UserError } from "../../platform/errors.ts";
import { convertFrame, type FrameRange, type FrameRate, framesPerSecond } from "../../video/time-base.ts";
import { clockOf, type TimecodeClock } from "../../video/timecode.ts";
import type { PlacedFrames, PlacedMoment } from "./types.ts";

export interface Edit {
  moment: PlacedMoment;
  frames: PlacedFrames;
  /** Its place in the sequence, at the sequence's rate. */
  record: FrameRange;
}

/** Moments laid end to end. */
interface Sequence {
  edits: Edit[];
  /** Starts at 01:00:00:00, by convention. */
  clock: TimecodeClock;
}

export function sourceOf(moment: PlacedMoment): string {
  return moment.video ?? moment.scene;
}

export function clipName(moment: PlacedMoment): string {
  return moment.video === null ? moment.scene : basename(moment.video);
}

export function framesAtRate(frames: PlacedFrames, rate: FrameRate): FrameRange {
  const convert = (frame: number): number => convertFrame(frame, frames.media.rate, rate);
  const startFrame = convert(frames.startFrame);
  return { startFrame, endFrame: Math.max(startFrame + 1, convert(frames.endFrame)) };
}

/** Runs at the highest rate among the videos, so that no moment loses frames. `allowed` gives the format's rate for each. */
export function buildSequence(moments: PlacedMoment[], allowed = (rate: FrameRate): FrameRate => rate): Sequence {
  const framed = moments.map((moment) => {
    if (moment.frames) return { moment, frames: moment.frames };
    const cause = `XML and EDL count in frames, and ${moment.scene} has none. ${moment.note}`;
    throw new UserError(cause, "Give the video or its frame rate, or export JSON or SRT.");
  });
  const { rate, dropFrame } = framed
    .map(({ frames }) => clockOf(frames.media))
    .map((clock) => ({ ...clock, rate: allowed(clock.rate) }))
    .reduce((best, clock) => (framesPerSecond(clock.rate) > framesPerSecond(best.rate) ? clock : best));
  let position = 0;
  const edits = framed.map((edit) => {
    const source = framesAtRate(edit.frames, rate);
    const startFrame = position;
    position += source.endFrame - source.startFrame;
    return { ...edit, record: { startFrame, endFrame: position } };
  });
  return { edits, clock: clockOf({ rate, startTimecode: dropFrame ? "01:00:00;00" : "01:00:00:00" }) };
}

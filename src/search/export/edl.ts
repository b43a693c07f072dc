import { parse } from "node:path";
import { UserError } from "../../platform/errors.ts";
import { convertFrame, describeRate, type FrameRate, framesPerSecond, frameToMs } from "../../video/time-base.ts";
import { clockOf, type TimecodeClock, timecode } from "../../video/timecode.ts";
import { buildSequence, clipName, type Edit, framesAtRate, sourceOf } from "./sequence.ts";
import type { PlacedMoment } from "./types.ts";

const MOST_EVENTS = 999;
const REEL_LENGTH = 8;
const DAY_MS = 86_400_000;
/** Readers give these a meaning of their own: black, colour bars and so on. */
const RESERVED_REELS = ["BL", "BLK", "BLACK", "BARS", "AX", "AUX"];

const SMPTE_RATES: FrameRate[] = [
  ...[24, 25, 30, 48, 50, 60].map((fps) => ({ num: fps, den: 1 })),
  ...[24, 30, 48, 60].map((fps) => ({ num: fps * 1000, den: 1001 })),
];

/** Readers take only SMPTE's rates. A multiple keeps each frame (10 fps at 30), and a divisor keeps in step (120 at 60). */
function listRate(rate: FrameRate): FrameRate {
  const divides = (a: FrameRate, b: FrameRate): boolean => (b.num * a.den) % (a.num * b.den) === 0;
  return (
    SMPTE_RATES.find((usual) => divides(rate, usual)) ??
    SMPTE_RATES.findLast((usual) => divides(usual, rate)) ?? { num: framesPerSecond(rate) > 30 ? 60 : 30, den: 1 }
  );
}

function reelNames(moments: PlacedMoment[]): Map<string, string> {
  const reels = new Map<string, string>();
  const taken = new Set(RESERVED_REELS);
  for (const moment of moments) {
    if (reels.has(sourceOf(moment))) continue;
    const stem =
      parse(clipName(moment))
        .name.toUpperCase()
        .replace(/[^A-Z0-9]/g, "") || "REEL";
    let reel = stem.slice(0, REEL_LENGTH);
    for (let n = 2; taken.has(reel); n++) reel = stem.slice(0, REEL_LENGTH - String(n).length) + n;
    taken.add(reel);
    reels.set(sourceOf(moment), reel);
  }
  return reels;
}

function frameMode({ dropFrame }: TimecodeClock): string {
  return `FCM: ${dropFrame ? "DROP FRAME" : "NON-DROP FRAME"}`;
}

/** A list has one rate, so a source at another is counted at the list's. */
function sourceClock({ frames }: Edit, list: TimecodeClock): TimecodeClock {
  const own = clockOf(frames.media);
  if (describeRate(own.rate) === describeRate(list.rate)) return { ...own, sourceRate: list.rate };
  return { ...list, offset: convertFrame(own.offset, own.rate, list.rate) };
}

/** CMX 3600. */
export function toEdl(moments: PlacedMoment[], title: string): string {
  const { edits, clock } = buildSequence(moments, listRate);
  if (edits.length > MOST_EVENTS) {
    throw new UserError(`An EDL holds ${MOST_EVENTS} events, and there are ${edits.length}.`, "Export XML instead.");
  }
  if (edits.some(({ moment, record }) => Math.max(moment.endMs, frameToMs(record.endFrame, clock.rate)) > DAY_MS)) {
    throw new UserError("An EDL's timecode cannot count past 24 hours.", "Export XML instead.");
  }
  const reels = reelNames(moments);
  const lines = [`TITLE: ${title.slice(0, 70)}`, frameMode(clock)];
  let mode = frameMode(clock);
  for (const [index, edit] of edits.entries()) {
    const { moment, frames, record } = edit;
    const source = framesAtRate(frames, clock.rate);
    const labels = sourceClock(edit, clock);
    const times = [
      ...[source.startFrame, source.endFrame].map((frame) => timecode(frame, labels)),
      ...[record.startFrame, record.endFrame].map((frame) => timecode(frame, clock)),
    ];
    lines.push("");
    if (frameMode(labels) !== mode) lines.push(frameMode(labels));
    mode = frameMode(labels);
    const reel = reels.get(sourceOf(moment))?.padEnd(REEL_LENGTH);
    lines.push(`${String(index + 1).padStart(3, "0")}  ${reel} V     C        ${times.join(" ")}`);
    lines.push(`* FROM CLIP NAME: ${clipName(moment)}`);
    const [own, counted] = [frames.media.rate, clock.rate].map(describeRate);
    if (own !== counted) lines.push(`* COMMENT: The source runs at ${own}; its times are counted at ${counted}.`);
    if (moment.text) lines.push(`* COMMENT: ${moment.text.slice(0, 200)}`);
  }
  // A line break in a file's name would start an event of its own.
  return `${lines.map((line) => line.replace(/[\p{Cc}\p{Zl}\p{Zp}]/gu, " ")).join("\r\n")}\r\n`;
}

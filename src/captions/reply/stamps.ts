import { readSpan } from "../times.ts";
import type { Span } from "../types.ts";

export interface TimedText {
  text: string;
  time: Span | null;
}

const NUMBER = String.raw`\d{1,7}(?::\d\d){0,2}(?:[.,]\d{1,6})?`;
const UNIT = String.raw` ?(?:seconds?|secs?|s)\b`;
const TIME = `${NUMBER}(?:${UNIT})?`;
const TO = " ?(?:-->|->|[-–—~→]|to|and|until) ?";
const RANGE = `${TIME}${TO}${TIME}`;
/** A bare number could count or number anything, so outside a tag a time needs a unit or a clock's colon. */
const SURE = String.raw`(?:${NUMBER}${UNIT}|\d{1,3}(?::\d\d){1,2}(?:[.,]\d{1,6})?)`;
const SURE_RANGE = `(?:${TIME}${TO}${SURE}|${SURE}${TO}${TIME})`;
const IN_TAG = `< ?(?:t ?= ?)?${TIME}(?:(?:${TO}|, ?)${TIME})? ?>`;
const IN_BRACKETS = String.raw`[[(] ?(?:(?:at|from) |t ?= ?)?(?:${RANGE}|${SURE}|\d{1,7}\.\d{1,6}) ?[\])]`;
const IN_WORDS = `(?:(?:from|between|at|during) ${SURE_RANGE}|(?:at|around|by)(?: about| around)? ${SURE})`;
const AS_FIELD = `(?:(?:start|end)(?:[_ ]time)?|time(?:stamp)?) ?[:=] ?"?(?:${RANGE}|${TIME})"?`;
const OPENS_LINE = `(?:${SURE_RANGE}|${SURE}(?= ?[:|–—-])|${RANGE}(?= ?[:|]))`;

/** A time that stands between statements. What joins it to the next stamp or to its text goes with it. */
const BETWEEN = new RegExp(
  String.raw`((?:${IN_TAG}|(?<=^|[.!?\]] |[.!?])${IN_BRACKETS}|^${OPENS_LINE}|(?<=^|[,;|] )${AS_FIELD})(?:(?:${TO}|[,;| ]{0,3})(?:${IN_TAG}|${IN_BRACKETS}|${AS_FIELD})){0,8})[ \t:,|–—-]{0,4}`,
  "gim",
);
/** A time that is part of its sentence. */
const WITHIN = new RegExp(String.raw`(?:^| )(?:(?:at |from )?(${IN_BRACKETS})|(${IN_WORDS})(?!\w),?)`, "i");
/** Tags that a sentence runs on through, or that end it before its full stop. */
const TAGS_WITHIN = new RegExp(
  String.raw`(?<=\p{L} )(${IN_TAG})(?:(?:${TO}| )?(${IN_TAG}))?(?=[.,;]| \p{Ll}{2})`,
  "gu",
);
const EACH_TIME = new RegExp(TIME, "g");

function timesIn(stamps: string): number[] {
  return (stamps.replace(/,(?=\d{1,7}[ >])(?<=<\d{1,7},)/g, " ").match(EACH_TIME) ?? []).flatMap(
    (time) => readSpan(time)?.start ?? [],
  );
}

function spanOf(times: number[]): Span | null {
  return times.length === 0 ? null : { start: Math.min(...times), end: Math.max(...times) };
}

/** Takes a time such as "(3-8 s)" or "at 12 seconds" out of a sentence. */
export function takeTime(sentence: string): TimedText {
  const found = /\d/.test(sentence) ? WITHIN.exec(sentence) : null;
  if (!found) return { text: sentence, time: null };
  const text = (sentence.slice(0, found.index) + sentence.slice(found.index + found[0].length)).trim();
  return { text: text.charAt(0).toUpperCase() + text.slice(1), time: spanOf(timesIn(found[1] ?? found[2] ?? "")) };
}

/** Cuts a text at its time stamps, which models put before each statement, after it, or at both of its ends. */
export function splitAtStamps(text: string): TimedText[] {
  if (!/\d/.test(text)) return [{ text, time: null }];
  const bracketed = /^<\s?\d/.test(text) ? text : text.replace(TAGS_WITHIN, (tags) => `[${timesIn(tags).join("-")} s]`);
  const pieces: { text: string; before: number[]; after: number[] }[] = [];
  let stamps: number[] = [];
  // Splitting on a captured stamp leaves the stamps at the odd places.
  for (const [index, part] of bracketed.split(BETWEEN).entries()) {
    if (index % 2) stamps.push(...timesIn(part));
    else if (/[\p{L}\d]/u.test(part)) {
      const before = stamps;
      stamps = [];
      pieces.push({ text: part, before, after: stamps });
    }
  }
  const closesLast = Boolean(pieces.at(-1)?.after.length);
  const opensFirst = Boolean(pieces[0]?.before.length);
  const atBothEnds =
    closesLast &&
    (opensFirst ? pieces[0] : pieces[1])?.before.length === 1 &&
    (opensFirst || /:\s*$/.test(pieces[0]?.text ?? ""));
  return pieces.map(({ text: piece, before, after }) => {
    if (atBothEnds) return { text: piece, time: spanOf([...before.slice(-1), ...after.slice(0, 1)]) };
    return { text: piece, time: spanOf(closesLast && !opensFirst ? after : before.slice(-2)) };
  });
}

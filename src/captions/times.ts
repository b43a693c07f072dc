import type { Span } from "./types.ts";

/** `75.5`, `01:15`, `0:01:15.5`, `1m15s`, `500 ms`; never the digits of an id such as `E1`. */
const TIME = /(?<![\p{L}\d.]|\d:)(?:(\d+) ?m(?:in(?:utes?)?)?(?![a-z]) ?)?(\d+(?::\d\d?){0,2}(?:\.\d+)?)?( ?ms\b)?/giu;
/** Anything later is a calendar time, which says nothing about the place in the video. */
const LATEST_VIDEO_SECOND = 10_000_000;
const LONGEST_TIME_FIELD = 200;
/** What may stand between the times of a range or a list. After anything else, as in `75 s (frame 12)`, numbers are not times. */
const JOINS_TIMES = /^(?:[^\p{L}(]|(?:s|secs?|seconds?|to|and|or|until|through|start|end)\b)*$/iu;

export function clockSeconds(clock: string): number {
  return clock.split(":").reduce((seconds, part) => seconds * 60 + Number(part), 0);
}

/** Reads a time or a range as models write them. Null when the text holds no video time. */
export function readSpan(text: string): Span | null {
  const field = text
    .slice(0, LONGEST_TIME_FIELD)
    .replace(/\.{2,}/g, "-")
    .replace(/(?<![\p{L}\d])\.(?=\d)/gu, "0.");
  if (/\d{4}-\d\d-\d\d/.test(field)) return null;
  const dotted = field.includes(".") ? field : field.replace(/(?<=\d),(?=\d)/g, ".");
  const times: number[] = [];
  let previousEnd = 0;
  for (const { 0: written, 1: minutes, 2: clock, 3: milli, index } of dotted.matchAll(TIME)) {
    if (minutes === undefined && clock === undefined) continue;
    if (times.length > 0 && !JOINS_TIMES.test(dotted.slice(previousEnd, index))) break;
    times.push(Number(minutes ?? 0) * 60 + clockSeconds(clock ?? "0") / (milli ? 1000 : 1));
    previousEnd = index + written.length;
  }
  const span = { start: Math.min(...times), end: Math.max(...times) };
  return times.length > 0 && span.end < LATEST_VIDEO_SECOND ? span : null;
}

export function midpoint(span: Span): number {
  return (span.start + span.end) / 2;
}

const WINDOW_SLACK_SECONDS = 1;

/** Some models count from the start of the chunk. When all of a caption's times do, they move to video time. */
export function moveToVideoTime(items: { time: Span | null }[], window: Span): void {
  let earliest = Number.POSITIVE_INFINITY;
  for (const { time } of items) {
    if (!time) continue;
    if (time.end > window.end - window.start + WINDOW_SLACK_SECONDS) return;
    earliest = Math.min(earliest, time.start);
  }
  if (earliest >= window.start - WINDOW_SLACK_SECONDS) return;
  for (const item of items) {
    if (item.time) item.time = { start: item.time.start + window.start, end: item.time.end + window.start };
  }
}

/** `42-44 s`, or `42 s` for a moment. */
export function formatSpan({ start, end }: Span): string {
  const [from, to] = [start, end].map((seconds) => Number(seconds.toFixed(1)));
  return from === to ? `${from} s` : `${from}-${to} s`;
}

/** Whether some of an event lies in a window. A moment belongs to the window that starts with it. */
export function overlap(event: Span, window: Span): boolean {
  return event.start < window.end && (event.end > window.start || event.start === window.start);
}

// How a scene's footage is cut up, and in which order its pieces are taken.
import type { Span } from "../captions/types.ts";
import { END } from "./spans.ts";

const SEGMENT_SECONDS = 60;
const GOLDEN_RATIO = (Math.sqrt(5) - 1) / 2;

/** All in seconds. */
export interface Cutting {
  /** The video's length. */
  seconds: number;
  /** Both arms start a chunk at every multiple of this. */
  step: number;
  /** The longer of the arms' chunks. */
  length: number;
}

/** The least whole number of seconds that is a multiple of both. Null for arms that are not cut into chunks. */
export function commonStep(a: number, b: number): number | null {
  if (!(Number.isInteger(a) && Number.isInteger(b) && a > 0 && b > 0)) return null;
  let step = a;
  while (step % b !== 0) step += a;
  return step;
}

/** Between 0 and 1. */
export function seedOf(videoHash: string): number {
  return Buffer.from(videoHash).reduce((seed, byte) => (seed * 31 + byte) % 9973, 0) / 9973;
}

/** However many are taken from the front, they are spread evenly. `seed` is between 0 and 1. */
export function spread<T>(items: T[], seed: number): T[] {
  const rank = (index: number): number => (seed + index * GOLDEN_RATIO) % 1;
  return [...items.keys()].sort((a, b) => rank(a) - rank(b)).map((index) => items[index] as T);
}

/** In the order in which they are taken. */
export function segmentsOf({ seconds, step }: Cutting, seed: number, length = SEGMENT_SECONDS): Span[] {
  const size = step * Math.max(1, Math.round(length / step));
  const count = Math.max(1, Math.round(seconds / size));
  return spread(
    Array.from({ length: count }, (_, at) => ({ start: at * size, end: at === count - 1 ? END : (at + 1) * size })),
    seed,
  );
}

/** The scene's own chunks in which this happens. */
export function chunksAround({ start, end }: Span, { seconds, step, length }: Cutting): Span {
  const last = Math.max(0, Math.ceil(seconds / step - 0.01) - 1);
  const from = Math.min(last, Math.max(0, Math.floor((start - Math.max(0, length - step)) / step)));
  const to = Math.max(from + 1, Math.ceil(end / step));
  return { start: from * step, end: to > last ? END : to * step };
}

export function overlapOf(a: Span, b: Span): number {
  return Math.min(a.end, b.end) - Math.max(a.start, b.start);
}

/** Whether a window shows enough of an incident to count as a try at it. */
export function shows(window: Span, time: Span): boolean {
  const enough = Math.min(time.end - time.start, window.end - window.start) / 2;
  return enough > 0 ? overlapOf(window, time) >= enough : time.start >= window.start && time.start < window.end;
}

/** The windows off the scene's own chunks, by whole seconds, that show an incident. Those that show most come first. */
export function shiftedWindows(time: Span, { seconds, step, length }: Cutting): Span[] {
  const [first, last] = [
    Math.max(0, Math.floor(time.start - length)),
    Math.min(Math.ceil(time.end), Math.floor(seconds - length)),
  ];
  const starts = Array.from({ length: Math.max(0, last - first + 1) }, (_, at) => first + at).filter(
    (start) => start % step !== 0,
  );
  const windows = starts.map((start) => ({ start, end: start + length })).filter((window) => shows(window, time));
  return spread(windows, 0.5).sort((a, b) => overlapOf(b, time) - overlapOf(a, time));
}

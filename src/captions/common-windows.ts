import { mergeCaptions } from "./merge.ts";
import type { CaptionChunk, Span } from "./types.ts";

/** Files round their times differently. */
const SLACK_SECONDS = 0.25;
/** A server may leave out a last chunk that is very short. */
const END_SLACK_SECONDS = 1;
/** Past both of these, a caption of the window would be a summary, and another task. */
const LONGEST_WINDOW = { seconds: 120, chunks: 4 };

type Timed = CaptionChunk & { window: Span };

function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? 0;
}

/** A file's usual chunk length and overlap. The last chunk ends wherever the video does. */
function cutting(chunks: Timed[]): [length: number, overlap: number] {
  const whole = chunks.length > 1 ? chunks.slice(0, -1) : chunks;
  const overlaps = whole.map(({ window }, at) => Math.max(0, window.end - (chunks[at + 1]?.window.start ?? Infinity)));
  return [median(whole.map(({ window }) => window.end - window.start)), median(overlaps)];
}

function longestWindow(chunkLengths: number[]): number {
  return Math.max(LONGEST_WINDOW.seconds, LONGEST_WINDOW.chunks * Math.max(...chunkLengths));
}

/** Whether two ways to cut a video, from one start, will have windows in common. */
export function haveCommonWindows(a: { length: number; step: number }, b: typeof a): boolean {
  for (let cut = a.step; a.step > 0 && cut <= longestWindow([a.length, b.length]); cut += a.step)
    if (Math.abs(cut - Math.round(cut / b.step) * b.step) <= SLACK_SECONDS) return true;
  return false;
}

function commonStarts([first = [], ...others]: Timed[][]): number[] {
  let starts = first.map(({ window }) => window.start);
  for (const chunks of others) {
    let next = 0;
    starts = starts.filter((start) => {
      while ((chunks[next]?.window.start ?? Infinity) < start - SLACK_SECONDS) next++;
      const chunk = chunks[next];
      // A file that stopped early has no say in what comes after its end.
      return chunk
        ? chunk.window.start <= start + SLACK_SECONDS
        : start >= (chunks.at(-1)?.window.end ?? 0) - SLACK_SECONDS;
    });
  }
  return starts;
}

function covers(parts: Timed[], { start, end }: Span, isLast: boolean): boolean {
  const hasNoHole = parts.every(
    ({ window }, at) => window.start <= (parts[at - 1]?.window.end ?? start) + SLACK_SECONDS,
  );
  return hasNoHole && (parts.at(-1)?.window.end ?? -Infinity) >= end - (isLast ? END_SLACK_SECONDS : SLACK_SECONDS);
}

/** A window of which some chunk is missing is left out, so that it shows as a gap. */
function regroup(chunks: Timed[], windows: Span[]): CaptionChunk[] {
  let next = 0;
  return windows.flatMap((window, at): CaptionChunk | [] => {
    const isLast = at === windows.length - 1;
    const parts: Timed[] = [];
    for (
      let part = chunks[next];
      part && (isLast || part.window.start < window.end - SLACK_SECONDS);
      part = chunks[++next]
    )
      parts.push(part);
    const [first] = parts;
    if (!first || !covers(parts, window, isLast)) return [];
    return parts.length === 1
      ? { ...first, window, parts }
      : { id: first.id, window, text: mergeCaptions(parts), parts };
  });
}

/**
 * Joins the chunks of files that were cut differently into the shortest windows at which all of them start a chunk.
 * Null where they were cut alike, or share too few cuts. GT comes first. Each file is timed, in time order, and has no
 * window twice.
 */
export function onCommonWindows(files: CaptionChunk[][]): CaptionChunk[][] | null {
  const timed = files as Timed[][];
  if (timed.some((chunks) => chunks.length === 0)) return null;
  const cuttings = timed.map(cutting);
  const areAlike = (some: typeof cuttings): boolean =>
    some.every((own) => own.every((value, at) => Math.abs(value - (some[0]?.[at] ?? 0)) <= 2 * SLACK_SECONDS));
  const ends = timed.map((chunks) => chunks.at(-1)?.window.end ?? 0);
  const end = Math.max(...ends);
  // GT that is cut its own way and ends elsewhere is more likely of other footage than of an unfinished capture.
  if (areAlike(cuttings) || (areAlike(cuttings.slice(1)) && Math.min(...ends) < end - END_SLACK_SECONDS)) return null;
  const begin = Math.min(...timed.map((chunks) => chunks[0]?.window.start ?? 0));
  const starts = [begin, ...commonStarts(timed).filter((start) => start > begin + SLACK_SECONDS)];
  const windows = starts.map((start, at) => ({ start, end: starts[at + 1] ?? end }));
  const longest = longestWindow(cuttings.map(([length]) => length));
  if (median(windows.map((window) => window.end - window.start)) > longest) return null;
  return timed.map((chunks) => regroup(chunks, windows));
}

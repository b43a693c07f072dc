import type { Span } from "../captions/types.ts";

/** The end of a span that goes on to the end of the video, wherever that is. It is the latest that RT-VLM takes. */
export const END = 4_000_000_000;
export const WHOLE: Span = { start: 0, end: END };

/** A server's times are rounded. */
const SLACK_SECONDS = 0.05;

/** Sorted, with those that touch made one. */
export function joinSpans(spans: Span[]): Span[] {
  const joined: Span[] = [];
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    const last = joined.at(-1);
    if (last && start <= last.end) last.end = Math.max(last.end, end);
    else joined.push({ start, end });
  }
  return joined;
}

export function subtractSpans(spans: Span[], taken: Span[]): Span[] {
  const joined = joinSpans(taken);
  const gaps = [0, ...joined.map(({ end }) => end)].map((start, at) => ({ start, end: joined[at]?.start ?? END }));
  return joinSpans(spans).flatMap((span) =>
    gaps.flatMap((gap) => {
      const [start, end] = [Math.max(span.start, gap.start), Math.min(span.end, gap.end)];
      return start < end ? { start, end } : [];
    }),
  );
}

export function isWhole(spans: Span[]): boolean {
  return subtractSpans([WHOLE], spans).length === 0;
}

/** A chunk belongs to the span in which it starts. One without times belongs to any. */
export function startsIn({ start, end }: Span, window: Span | null): boolean {
  return !window || (window.start >= start - SLACK_SECONDS && window.start < end - SLACK_SECONDS);
}

/** How many of a video's first `seconds` these spans hold. */
export function secondsIn(spans: Span[], seconds: number): number {
  return joinSpans(spans).reduce((total, { start, end }) => total + Math.max(0, Math.min(end, seconds) - start), 0);
}

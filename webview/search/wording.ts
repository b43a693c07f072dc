import { clockTime, type MsRange } from "../../src/video/time-base.ts";

/** `1:05` or `2:01:05`, as a player shows it. */
export function shortTime(ms: number): string {
  return clockTime(ms)
    .slice(0, -4)
    .replace(/^(00:)?0?/, "");
}

export function shortRange({ startMs, endMs }: MsRange): string {
  return `${shortTime(startMs)} to ${shortTime(endMs)}`;
}

export function exactRange({ startMs, endMs }: MsRange): string {
  return `${clockTime(startMs)} to ${clockTime(endMs)}`;
}

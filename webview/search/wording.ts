import type { Hit } from "../../src/search/types.ts";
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

/** Speech is marked, so that it is not taken for something seen. */
export function mainEvidence({ evidence: [first] }: Hit): string {
  return first?.kind === "dialogue" ? `Said: ${first.text}` : (first?.text ?? "");
}

import type { Interval } from "../score/types.ts";
import type { Summary } from "./types.ts";

export interface Lead extends Record<"ref" | "hyp" | "delta", number | null> {
  figure: "score" | "combined";
  interval: Interval | null;
}

/** The figure that a summary is shown by: the score, or combined for a folder that holds only `summary.csv`. */
export function leadOf({ ref, hyp, delta, interval }: Summary): Lead {
  const figure = delta.score === null && delta.combined !== null ? "combined" : "score";
  return { figure, ref: ref[figure], hyp: hyp[figure], delta: delta[figure], interval: interval[figure] };
}

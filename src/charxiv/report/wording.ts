import type { ArmScore } from "./types.ts";

/** A range wherever an answer has no grade, since the score then lies somewhere in it. Also used by the view. */
export function shownScore({ score, upperBound, ungraded, failed }: ArmScore): string {
  return ungraded + failed > 0 ? `${score.toFixed(2)}–${upperBound.toFixed(2)}` : score.toFixed(2);
}

import type { ArmName } from "../captions/types.ts";
import type { Fault, ScoredChunk } from "./chunk.ts";

// Exact tests on paired yes-or-no outcomes, for counts that are too small for an interval.

/** The chance of at least `heads` in `tosses` of a fair coin. */
export function coinTail(heads: number, tosses: number): number {
  let [logChance, total] = [-tosses * Math.LN2, 0];
  for (let count = tosses; count >= Math.max(heads, 0); count--) {
    total += Math.exp(logChance);
    logChance += Math.log(count / (tosses - count + 1));
  }
  return Math.min(1, total);
}

/** The sign test: the chance that equal arms give at least so many differences against HYP. */
export function signChance(against: number, inFavour: number): number {
  return coinTail(against, against + inFavour);
}

/**
 * The chance that equal arms lose so many more incidents than they gain. The sign test ignores that nearly every
 * incident went one way, which makes 5 lost of 5 look like luck. Equal arms disagree most on incidents that each catches
 * half the time, and that bounds the chance too. The smaller of the two is doubled, since both were tried.
 */
export function lossChance(lost: number, gained: number, incidents: number): number {
  const atMostDisagreement = coinTail(incidents + lost - gained, 2 * incidents);
  return Math.min(1, 2 * Math.min(signChance(lost, gained), atMostDisagreement));
}

/** Whether `arm` has more of a fault than the other in more chunks than chance explains. */
export function hasMoreFaults(arm: ArmName, chunks: ScoredChunk[], fault: Fault, errorRate: number): boolean {
  const excess = chunks.map(({ ref, hyp }) => (hyp[fault] - ref[fault]) * (arm === "hyp" ? 1 : -1));
  return signChance(excess.filter((more) => more > 0).length, excess.filter((more) => more < 0).length) < errorRate;
}

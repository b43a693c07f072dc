// Decides which candidates get more footage, and which is reviewed.
import type { Standing } from "../trials/standing.ts";

/** A start takes minutes, and the cheapest that holds makes the others needless. */
const MOST_AT_ONCE = 3;

export interface Runner {
  /** Its time as a share of REF's. */
  cost: number;
  /** `out`: it did not run, or its review did not pass. */
  standing: Standing | "out";
}

/** `leader` is the cheapest that has not been shown to lose. It is final once `next` is empty. */
export function race<One extends Runner>(runners: One[]): { next: One[]; leader: One | undefined } {
  const left = runners
    .filter(({ standing }) => standing !== "loses" && standing !== "out")
    .sort((a, b) => a.cost - b.cost);
  const settled = left.findIndex(({ standing }) => standing !== "open");
  return { next: left.slice(0, Math.min(MOST_AT_ONCE, settled < 0 ? left.length : settled)), leader: left[0] };
}

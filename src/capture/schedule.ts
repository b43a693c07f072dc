import type { ArmName } from "../captions/types.ts";

/** How the arms get their servers. `two-starts` is found only in runs of format 1. */
export type Schedule = "alternating" | "two-starts" | "one-start" | "running-servers";

/**
 * The order of capture: HYP REF, REF HYP, … It keeps each pair in one sitting, lets neighbouring pairs share a server,
 * and gives neither arm the later half of every pair. `before` pairs have had their turns.
 */
export function turnsFor<Pair>(pairs: readonly Pair[], before = 0): { pair: Pair; arm: ArmName }[] {
  const both: ArmName[] = ["hyp", "ref"];
  return pairs.flatMap((pair, index) =>
    ((before + index) % 2 ? both.toReversed() : both).map((arm) => ({ pair, arm })),
  );
}

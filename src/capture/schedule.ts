import type { ArmName } from "../captions/types.ts";

export type Schedule = "alternating" | "two-starts" | "one-start" | "running-servers";

/**
 * The order of capture. Alternating (HYP REF, REF HYP, …) keeps each pair back to back, lets neighbouring
 * pairs share a server, and gives neither arm the later half of every pair.
 */
export function turnsFor<Pair>(pairs: readonly Pair[], schedule: Schedule): { pair: Pair; arm: ArmName }[] {
  const both: ArmName[] = ["hyp", "ref"];
  return schedule === "two-starts"
    ? both.flatMap((arm) => pairs.map((pair) => ({ pair, arm })))
    : pairs.flatMap((pair, index) => (index % 2 ? both.toReversed() : both).map((arm) => ({ pair, arm })));
}

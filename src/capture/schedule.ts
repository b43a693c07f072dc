import type { ArmName } from "../captions/types.ts";

export type Schedule = "alternating" | "two-starts" | "one-start" | "running-servers";

export interface Turn<Pair> {
  pair: Pair;
  arm: ArmName;
  /** The turn needs another server than the one before it. */
  newServer: boolean;
}

/**
 * The order of capture. Alternating (HYP REF, REF HYP, …) keeps each pair back to back, lets neighbouring
 * pairs share a server, and gives neither arm the later half of every pair.
 */
export function turnsFor<Pair>(pairs: readonly Pair[], schedule: Schedule): Turn<Pair>[] {
  const both: ArmName[] = ["hyp", "ref"];
  const order =
    schedule === "two-starts"
      ? both.flatMap((arm) => pairs.map((pair) => ({ pair, arm })))
      : pairs.flatMap((pair, index) => (index % 2 ? both.toReversed() : both).map((arm) => ({ pair, arm })));
  return order.map((turn, index) => ({
    ...turn,
    newServer: index === 0 || (schedule !== "one-start" && turn.arm !== order[index - 1]?.arm),
  }));
}

export function countStarts(pairs: number, schedule: Schedule): number {
  if (schedule === "running-servers") return 0;
  return turnsFor(Array.from({ length: pairs }), schedule).filter((turn) => turn.newServer).length;
}

import type { ArmName } from "../captions/types.ts";
import { turnsFor } from "../capture/schedule.ts";
import type { Arm } from "../core/arms.ts";
import type { Worker } from "../workers/worker.ts";
import type { GroupPlan } from "./plan.ts";
import type { PairToCapture } from "./rounds.ts";

export type PlacedPlan = GroupPlan & { placed: NonNullable<GroupPlan["placed"]> };

/** One arm's half of a pair. */
export interface Turn {
  group: PlacedPlan;
  pair: PairToCapture;
  side: ArmName;
  arm: Arm;
  worker: Worker;
}

function groupBy<Item>(items: Item[], keyOf: (item: Item) => string): Item[][] {
  const groups = new Map<string, Item[]>();
  for (const item of items) groups.set(keyOf(item), [...(groups.get(keyOf(item)) ?? []), item]);
  return [...groups.values()];
}

/** Groups that differ only in their requests go through their rounds together, on the same server starts. */
export function sittingsOf(groups: GroupPlan[]): PlacedPlan[][] {
  return groupBy(
    groups.filter((group): group is PlacedPlan => group.placed !== null),
    ({ placed: { worker, arms } }) => JSON.stringify([worker.description, arms.ref.serverKey, arms.hyp.serverKey]),
  );
}

/** The order of one round. Where changing arms costs a start, each arm does all its part at once. */
export function turnsOfRound(work: Pick<Turn, "group" | "pair">[], roundsBefore: number): Turn[] {
  const slots = groupBy(
    work,
    ({
      group: {
        placed: { worker, arms },
      },
      pair,
    }) => (worker.standing || arms.ref.serverKey === arms.hyp.serverKey ? `${pair.repeat}/${pair.scene.name}` : ""),
  );
  return turnsFor(slots, roundsBefore).flatMap(({ pair: slot, arm: side }) =>
    slot.map(({ group, pair }) => ({ group, pair, side, arm: group.placed.arms[side], worker: group.placed.worker })),
  );
}

/** The turns of the rounds that the plan foresees. */
export function turnsOf(groups: GroupPlan[]): Turn[] {
  return sittingsOf(groups).flatMap((sitting) =>
    Array.from({ length: Math.max(...sitting.map(({ foreseen }) => foreseen.length)) }, (_, round) =>
      turnsOfRound(
        sitting.flatMap((group) => (group.foreseen[round] ?? []).map((pair) => ({ group, pair }))),
        round,
      ),
    ).flat(),
  );
}

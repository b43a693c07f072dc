import type { ArmName } from "../captions/types.ts";
import { turnsFor } from "../capture/schedule.ts";
import type { Arm } from "../core/arms.ts";
import type { Worker } from "../workers/worker.ts";
import type { GroupPlan, PairToCapture } from "./plan.ts";

/** One arm's half of a pair. */
export interface Turn {
  group: GroupPlan;
  pair: PairToCapture;
  side: ArmName;
  arm: Arm;
  worker: Worker;
}

/** The order of capture. Groups that differ only in their requests take their turns on the same server starts. */
export function turnsOf(groups: GroupPlan[]): Turn[] {
  const batches = new Map<string, Map<string, Omit<Turn, "side" | "arm">[]>>();
  for (const group of groups) {
    if (!group.placed) continue;
    const { worker, arms } = group.placed;
    const servers = JSON.stringify([worker.description, arms.ref.serverKey, arms.hyp.serverKey]);
    const batch = batches.get(servers) ?? new Map<string, Omit<Turn, "side" | "arm">[]>();
    for (const pair of group.pairs) {
      const footage = `${pair.repeat}/${pair.scene.name}`;
      batch.set(footage, [...(batch.get(footage) ?? []), { group, pair, worker }]);
    }
    batches.set(servers, batch);
  }
  return [...batches.values()].flatMap((batch) => {
    const slots = [...batch.values()];
    return turnsFor(slots).flatMap(({ pair: slot, arm: side }) =>
      slot.flatMap((turn) => (turn.group.placed ? { ...turn, side, arm: turn.group.placed.arms[side] } : [])),
    );
  });
}

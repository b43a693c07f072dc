import { ARMS, type ArmName } from "../captions/types.ts";
import { PIECES_AT_ONCE } from "../capture/reply.ts";
import { turnsFor } from "../capture/schedule.ts";
import type { Arm } from "../core/arms.ts";
import { membersWorth } from "../workers/pace.ts";
import type { Worker } from "../workers/worker.ts";
import { type Cuttable, type Flight, flightsOf, type Part } from "./flights.ts";
import type { GroupPlan } from "./plan.ts";
import { chunksIn, type PairToCapture } from "./rounds.ts";

export type PlacedPlan = GroupPlan & { placed: NonNullable<GroupPlan["placed"]> };

export type TurnPair = PairToCapture & Cuttable & { group: PlacedPlan };
export type TurnPart = Part<TurnPair>;

/** One arm's half of a flight. */
export interface Turn extends Flight<TurnPair> {
  group: PlacedPlan;
  side: ArmName;
  arm: Arm;
  worker: Worker;
}

export function groupBy<Item>(items: Item[], keyOf: (item: Item) => string): Item[][] {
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

/** The frame selector's log lines name no video, and a vision server's frames are cut here, a few at a time. */
export function mayShareFlights({ worker, arms }: Pick<PlacedPlan["placed"], "worker" | "arms">): boolean {
  const selects = ARMS.some((arm) => ({ ...worker.env, ...arms[arm].intended }).CHOOSE_FSELECT === "true");
  return !worker.vision && (worker.standing !== undefined || !selects);
}

/** The order of one round of one sitting. Where changing arms costs a start, each arm does all its part at once. */
export function turnsOfRound(
  work: { group: PlacedPlan; pair: PairToCapture }[],
  roundsBefore: number,
  requestsAtOnce = PIECES_AT_ONCE,
): Turn[] {
  if (!work[0]) return [];
  const { worker, arms } = work[0].group.placed;
  const pairs = work.map(({ group, pair }) => ({
    ...pair,
    group,
    cutting: group.placed.rounds.cuttingOf(pair.scene),
    chunks: chunksIn(pair.footage, pair.scene),
    flightKey: mayShareFlights(group.placed) ? `${group.number}/${pair.repeat}` : null,
  }));
  const flights = flightsOf(pairs, (chunks) => membersWorth(worker, ARMS.length * chunks), requestsAtOnce);
  const firstOf = ({ parts }: Flight<TurnPair>): TurnPair => (parts[0] as TurnPart).pair;
  const changesFreely = worker.standing || arms.ref.serverKey === arms.hyp.serverKey;
  const slots = groupBy(flights, (flight) =>
    changesFreely ? `${flight.share}/${firstOf(flight).repeat}/${firstOf(flight).scene.name}` : "",
  );
  return turnsFor(slots, roundsBefore).flatMap(({ pair: slot, arm: side }) =>
    slot.map((flight) => {
      const { group } = firstOf(flight);
      return { ...flight, group, side, arm: group.placed.arms[side], worker };
    }),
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

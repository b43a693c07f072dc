// What a run of trials needs of a review's plan, and what its first round will cost.
import { countStarts } from "../core/scheduler.ts";
import { sum } from "../platform/arithmetic.ts";
import { UserError } from "../platform/errors.ts";
import { wantedBy } from "../results/footage.ts";
import type { GroupPlan } from "../review/plan.ts";
import { roughly } from "../review/plan-text.ts";
import { chunksIn, cuttingOf } from "../review/rounds.ts";
import type { PlacedPlan } from "../review/turns.ts";
import { counted } from "../score/wording.ts";
import { paceOf } from "../workers/pace.ts";
import type { CutScene } from "./sample.ts";
import type { Symptom } from "./symptoms.ts";
import { byServer, type Trial, teamsOf } from "./trial.ts";

export function placedGroup(group: GroupPlan | undefined): PlacedPlan {
  if (group?.placed) return { ...group, placed: group.placed };
  throw group?.refusal ?? new UserError("There is nothing to capture.", "Check out a config change.");
}

/** The scenes, cut so that every trial starts a chunk where a piece starts. */
export function cutScenes({ placed }: PlacedPlan, trials: Pick<Trial, "arms">[]): CutScene[] {
  const requests = trials.flatMap(({ arms }) => [arms.ref.request, arms.hyp.request]);
  return placed.rounds.setting.scenes.map(({ name, videoHash, chunks, seconds }) => ({
    name,
    videoHash,
    chunks,
    cutting: cuttingOf(requests, seconds),
  }));
}

export interface RoundCost {
  /** Of all arms. */
  chunks: number;
  starts: number;
  seconds: number;
}

export function costOfRound(
  { placed: { worker }, truth }: PlacedPlan,
  trials: Trial[],
  symptoms: Symptom[],
): RoundCost {
  const wanted = wantedBy(symptoms.map((symptom) => symptom.sample(0)));
  const each = sum(
    truth.scenes.map((scene) => {
      const { footage = [], tries = [] } = wanted.get(scene.name) ?? {};
      return (chunksIn(footage, scene) ?? 0) + tries.length;
    }),
  );
  const pace = paceOf(worker);
  const teams = teamsOf(worker, trials).map((team) => {
    const arms = [team[0].arms.ref, ...team.map(({ arms }) => arms.hyp)];
    return { chunks: each * arms.length, starts: countStarts(byServer(arms.map((arm) => ({ worker, arm })))) };
  });
  return {
    chunks: sum(teams.map(({ chunks }) => chunks)),
    starts: sum(teams.map(({ starts }) => starts)),
    seconds: Math.max(...teams.map(({ chunks, starts }) => starts * pace.start + chunks * pace.chunk)),
  };
}

export function describeCost({ chunks, starts, seconds }: RoundCost): string {
  return [
    counted(chunks, "chunk"),
    ...(starts > 0 ? [counted(starts, "server start")] : []),
    roughly({ seconds }),
  ].join(", ");
}

// Races the candidates on a little footage, and reviews the leader until one passes.
import type { JobContext } from "../core/job.ts";
import { sum } from "../platform/arithmetic.ts";
import { isPass } from "../report/standing.ts";
import type { Report } from "../report/types.ts";
import type { RunFolder } from "../results/layout.ts";
import { Tuning } from "../results/tuning.ts";
import { makeTruth } from "../review/ground-truth.ts";
import { allTries } from "../score/incidents.ts";
import { captureTrials } from "../trials/capture-trials.ts";
import { cutScenes } from "../trials/plan.ts";
import { standingOf } from "../trials/standing.ts";
import type { Trial } from "../trials/trial.ts";
import { type TrialResult, TrialRun } from "../trials/trial-run.ts";
import { confirm, footageOfTrials } from "./confirm.ts";
import type { TunePlan } from "./plan.ts";
import { race } from "./race.ts";
import { symptomsOf } from "./symptoms.ts";
import { type Entrant, tuningOf } from "./tuning.ts";

/** Each review is one more chance to pass a harmful candidate. */
export const MOST_REVIEWS = 4;
/** A candidate that is wrongly cleared costs a review, which is many rounds' worth. */
const PATIENCE = { mostLooks: 3, wrongClear: 0.02, wrongLoss: { early: 0.02, last: 0.05 } };

/** As a share of REF's time or, where that is unknown, of its tokens. */
function costOf({ savings: { time, inputTokens: input, outputTokens: output } }: Report): number {
  if (time) return 1 - time.saved;
  return input && output ? (input.hyp + output.hyp) / (input.ref + output.ref) : 1;
}

/** Whether what held it up would hold up any candidate, as a setting that cannot be seen to arrive does. */
function holdsUpAll({ verdict, checklist }: Report): boolean {
  return verdict === "inconclusive" && checklist.some(({ id, met }) => met === false && id !== "incidents");
}

async function makeMissingTruth({ plan, group }: TunePlan, job: JobContext): Promise<void> {
  const skipped = await makeTruth(plan, job, {
    onTruth(need, name, truth) {
      const { chunks } = truth.capture;
      const known = {
        truth: { ...truth, from: "the store" },
        chunks: chunks.length,
        seconds: chunks.at(-1)?.window?.end ?? null,
      };
      Object.assign(need.scenes.find((scene) => scene.name === name) ?? {}, known);
    },
  });
  const { setting } = group.placed.rounds;
  setting.scenes = setting.scenes.filter(({ name }) => !skipped.includes(name));
}

export async function findCheapest(
  tune: TunePlan,
  run: RunFolder,
  consented: string[],
  job: JobContext,
): Promise<Tuning> {
  const { plan, group, candidates } = tune;
  await makeMissingTruth(tune, job);
  const { symptoms, sampled } = await symptomsOf(group, tune.trials);
  const trials = new TrialRun(run, { group, labels: plan.labels, scenes: cutScenes(group, tune.trials), symptoms });
  const reviews = new Map<string, Report>();
  const entrantsIn = (results: Map<string, TrialResult>): Entrant[] =>
    candidates.map((candidate) => {
      const [result, review] = [results.get(candidate.id), reviews.get(candidate.id)];
      const isOut = Boolean(result?.failure) || (review && !isPass(review.verdict));
      return {
        ...{ candidate, result, review, trialFolder: trials.folderOf(candidate.id).path },
        cost: result?.assessment ? costOf(result.assessment.report) : candidate.trial ? Number.MAX_VALUE : 1,
        standing: isOut ? "out" : result ? standingOf(result.readings, result.looks, PATIENCE) : "clear",
      };
    });
  const search = {
    trial: (id: string) => tune.trials.find((trial) => trial.id === id) as Trial,
    next: (results: Map<string, TrialResult>) =>
      results.size === 0
        ? tune.trials
        : race(entrantsIn(results)).next.flatMap(({ candidate }) => candidate.trial ?? []),
  };
  for (;;) {
    const isSpent = reviews.size === MOST_REVIEWS || [...reviews.values()].some(holdsUpAll);
    const entrants = entrantsIn(isSpent ? await trials.score() : await captureTrials(trials, search, plan, job));
    const { leader } = race(entrants);
    const seen = footageOfTrials(trials, sampled);
    const hasWon = leader && (leader.review || !leader.candidate.trial);
    if (leader && !hasWon && !isSpent) {
      reviews.set(leader.candidate.id, await confirm(leader.candidate, trials, { seen, consented }, job));
      continue;
    }
    const reviewed = sum(
      [...reviews.values()].map(
        ({ groups, incidents }) =>
          sum(groups.map(({ chunks }) => chunks)) + sum(incidents.map((one) => allTries(one).tries - one.tries)),
      ),
    );
    const facts = {
      measure: Tuning.shape.measure.parse(symptoms[0].name),
      clients: tune.spec.client ?? [],
      chunks: trials.journal.chunks + 2 * reviewed,
    };
    return tuningOf(entrants, hasWon ? leader : undefined, seen, facts);
  }
}

// Tuning, as a job for `perform`.
import { join } from "node:path";
import { staleFiles } from "../change/stale.ts";
import type { Plan } from "../core/job.ts";
import type { Prepared } from "../core/lifecycle.ts";
import { rememberSpec, unfinishedRuns } from "../core/resume.ts";
import { UserError } from "../platform/errors.ts";
import { contentKey } from "../platform/hash.ts";
import { redact } from "../platform/secrets.ts";
import { RunFolder } from "../results/layout.ts";
import { readManifest } from "../results/manifest.ts";
import { checkResult, storedTuning } from "../results/records.ts";
import { createRun, namedRun, runsOfKind } from "../results/run-folder.ts";
import type { Tuning } from "../results/tuning.ts";
import { summarisePlan } from "../review/plan-summary.ts";
import { planLines, roughly, settingLine } from "../review/plan-text.ts";
import { counted } from "../score/wording.ts";
import { costOfRound, describeCost, type RoundCost } from "../trials/plan.ts";
import type { WorkerSpec } from "../workers/kinds.ts";
import { planTuning, type TunePlan } from "./plan.ts";
import { findCheapest, MOST_REVIEWS } from "./search.ts";
import { symptomsOf } from "./symptoms.ts";

export type TuneResult = Tuning & { name: string; folder: string };

/** The lines of a review's plan that hold for tuning too. */
const SHARED_LINE = /^(Profile|Client|Scenes|Labels|Ground truth|Server|Judge|Sent)\b/;

/** Null for a new run. */
function runToContinue({ spec, identity }: TunePlan): RunFolder | null {
  const named = spec.desc ? namedRun({ ...spec, desc: spec.desc }) : null;
  const manifest = named && readManifest(named);
  if (spec.resume && manifest?.identity !== identity)
    throw new UserError(
      `Run ${named?.name} tried other settings, footage or servers.`,
      "Check out the same change, or start a new run.",
    );
  if (spec.resume) return named;
  const unfinished = unfinishedRuns(spec, "tune", identity);
  return unfinished.find((run) => !named || run.path === named.path) ?? null;
}

async function showPlan(
  tune: TunePlan,
  run: RunFolder | null,
): Promise<Plan & { candidates: object[]; cost: RoundCost }> {
  const { plan, group, candidates, trials } = tune;
  const review = summarisePlan(plan);
  const cost = costOfRound(group, trials, (await symptomsOf(group, trials)).symptoms);
  const keys = Object.keys(candidates[0]?.shown ?? {});
  const lines = [
    ...(run ? [`Continues: run ${run.name}, keeping what it has`] : []),
    ...keys.map((key) => `Tries: ${key}=${[...new Set(candidates.map(({ shown }) => shown[key]))].join(", ")}`),
    ...review.change.settings.flatMap((setting) =>
      keys.includes(setting.name) ? [] : `With: ${settingLine(setting)}`,
    ),
    ...planLines(review).filter((line) => SHARED_LINE.test(line)),
    `First round: ${counted(trials.length, "candidate")}, ${describeCost(cost)}`,
    "Later rounds: only the few cheapest candidates that are still open",
    `Then: a review of the cheapest that holds${review.duration ? `, ${roughly(review.duration)}` : ""}; up to ${MOST_REVIEWS} reviews`,
  ].map(redact);
  const unsafe = [...new Set([...tune.unsafe, ...review.unsafe])];
  const question = `Try ${counted(candidates.length, "candidate")}?`;
  return {
    ...{
      hash: contentKey(tune.identity, review.hash, unsafe),
      question,
      lines,
      warnings: review.warnings,
      unsafe,
      cost,
    },
    candidates: candidates.map(({ shown }) => ({ settings: shown })),
  };
}

/** Puts the result into the latest review of the working tree, and so into its PR comment. */
function joinReview({ spec, plan }: TunePlan, { name, ...tuning }: TuneResult): void {
  const { repository, baseCommit } = plan.change.summary;
  const review = runsOfKind(spec, "review").find(
    ({ manifest: { change } }) =>
      repository &&
      change?.repository === repository &&
      change.baseCommit === baseCommit &&
      staleFiles(change).length === 0,
  );
  const lines = [`${tuning.headline} (Run ${name})`];
  const result = {
    check: "tune",
    change: null,
    verdict: null,
    samples: tuning.chunks,
    lines,
    losses: [],
    details: tuning,
  };
  if (review) checkResult.write(new RunFolder(join(review.run.path, "tune")), result);
}

export async function prepareTuning(given: WorkerSpec): Promise<Prepared<TuneResult>> {
  const tune = await planTuning(given);
  const { spec, plan, identity } = tune;
  const earlier = runToContinue(tune);
  const shown = await showPlan(tune, earlier);
  const scenes = plan.scenes.map(({ name, video, videoHash, context }) => ({ name, video, videoHash, context }));
  return {
    plan: shown,
    start: {
      claimRun: () => earlier ?? createRun(spec, "tune"),
      manifest: { kind: "tune", identity, scenes, change: { ...plan.change.summary, settings: [] } },
      async work(run, job) {
        rememberSpec(run, { ...spec, base: plan.change.summary.baseCommit ?? undefined });
        job.emit({ type: "run", folder: run.path });
        const tuning = await findCheapest(tune, run, shown.unsafe, job).catch((error) => {
          job.emit({
            type: "step",
            stage: "capture",
            message: `Finished trials are kept. To go on, give the same command again.`,
          });
          throw error;
        });
        storedTuning.write(run, tuning);
        const result = { ...tuning, name: run.name, folder: run.path };
        joinReview(tune, result);
        return result;
      },
    },
  };
}

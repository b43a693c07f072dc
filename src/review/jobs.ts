// A review and its first two stages, as jobs for `perform`.
import { withChecks } from "../checks/checks.ts";
import type { JobContext } from "../core/job.ts";
import type { Prepared, RunWork } from "../core/lifecycle.ts";
import type { Report } from "../report/types.ts";
import { hasPair } from "../results/captures.ts";
import type { RunFolder } from "../results/layout.ts";
import { createRun, groupsOf } from "../results/run-folder.ts";
import type { WorkerSpec } from "../workers/kinds.ts";
import { captureInRounds } from "./capture-rounds.ts";
import { describeRun } from "./describe-run.ts";
import { addTruth, besideTruth, makeTruth } from "./ground-truth.ts";
import { planReview, type ReviewPlan, STAGES } from "./plan.ts";
import { type PlanSummary, summarisePlan } from "./plan-summary.ts";
import type { Reserved } from "./rounds.ts";
import { writeTables } from "./table.ts";

export interface StageResult {
  /** Null for ground truth that only fills the store. */
  folder: string | null;
  scenes: string[];
  /** How many pairs this job captured. */
  captured: number;
}

type Checks = Parameters<Parameters<typeof withChecks>[1]>[0];

/** Tells the checks whenever a pair or a scene's GT is stored. Without checks there is nothing to look at. */
async function capture(plan: ReviewPlan, run: RunFolder, job: JobContext, checks?: Checks): Promise<void> {
  const onNews = (): void => checks?.onCaptured();
  for (const need of plan.truths) {
    for (const { name, truth } of need.scenes) if (truth) addTruth(plan, run, need, name, truth);
  }
  await besideTruth(
    plan,
    job,
    (need, name, truth) => {
      addTruth(plan, run, need, name, truth);
      onNews();
    },
    (skipped, isMade) =>
      captureInRounds(plan, run, job, {
        skipped,
        onPair: onNews,
        canLook: async () => checks !== undefined && (await isMade) && checks.catchUp(),
      }),
  );
}

function onRun<Result>(plan: ReviewPlan, work: RunWork<Result>["work"]): RunWork<Result> {
  const { spec } = plan;
  const { captures, judges } = STAGES[plan.stage];
  return {
    claimRun: () => plan.run ?? createRun(spec, spec.noiseFloor ? "noise" : "eval"),
    manifest: {
      ...(captures && { kind: spec.noiseFloor ? "noise-floor" : "review" }),
      ...(!plan.run && { askedName: spec.desc ?? null }),
    },
    leavesUnfinished: !judges,
    async work(run, job) {
      describeRun(run, plan);
      job.emit({ type: "run", folder: run.path });
      return work(run, job).catch((error) => {
        const message = `Finished pairs are kept. To go on: caption-review run --resume "${run.path}"`;
        if (groupsOf(run).some((group) => group.scenes().some(hasPair)))
          job.emit({ type: "step", stage: "capture", message });
        throw error;
      });
    },
  };
}

export async function prepareReview(given: WorkerSpec, reserved?: Reserved): Promise<Prepared<Report, PlanSummary>> {
  const plan = await planReview(given, "review", reserved);
  const { spec, judge, groups } = plan;
  const start = onRun(plan, async (run, job) => {
    const contexts = groups.flatMap(({ number, group: { config } }) =>
      judge ? { run: run.group(number), config, spec, judge, job } : [],
    );
    await withChecks(contexts, (checks) => capture(plan, run, job, checks));
    job.emit({ type: "step", stage: "table", message: "Scoring" });
    return writeTables(run, { baseline: groups.length > 0 ? spec.baseline : undefined, hypVer: spec.hypVer });
  });
  return { plan: summarisePlan(plan), start };
}

function prepareStage(plan: ReviewPlan): Prepared<StageResult, PlanSummary> {
  const summary = summarisePlan(plan);
  const result = { scenes: plan.scenes.map(({ name }) => name), captured: summary.pairs };
  const start = onRun(plan, async (run, job) => {
    await capture(plan, run, job);
    return { ...result, folder: run.path };
  });
  // Without a run's name, ground truth only fills the store, where later runs find it.
  const fillStore = (job: JobContext): Promise<StageResult> =>
    makeTruth(plan, job).then(() => ({ ...result, folder: null }));
  return { plan: summary, start: STAGES[plan.stage].captures || plan.spec.desc ? start : fillStore };
}

export async function prepareCapture(spec: WorkerSpec): Promise<Prepared<StageResult, PlanSummary>> {
  return prepareStage(await planReview(spec, "capture"));
}

export async function prepareTruth(spec: WorkerSpec): Promise<Prepared<StageResult, PlanSummary>> {
  return prepareStage(await planReview(spec, "gt"));
}

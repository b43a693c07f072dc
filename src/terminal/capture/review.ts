import type { ReviewOptions } from "../../review/options.ts";
import { type Plan, planReview } from "../../review/plan.ts";
import { summarisePlan } from "../../review/plan-summary.ts";
import { planLines } from "../../review/plan-text.ts";
import type { JobContext } from "../../review/progress.ts";
import { runReview, runStage } from "../../review/run-review.ts";
import { printResult } from "../job.ts";
import type { Action, GateOptions, OutputOptions } from "../options.ts";
import { refuseFallback, showReport } from "../results/show-report.ts";
import { canAsk, confirm } from "./confirm.ts";

type Options = ReviewOptions & GateOptions & { plan?: boolean; yes?: boolean };

/** Shows the plan and gives it back as confirmed. Null under `--plan`. */
async function agreeOnPlan(options: Options & OutputOptions, job: JobContext): Promise<Plan | null> {
  const plan = await planReview(options);
  refuseFallback(options, plan.judge?.fallback ?? false);
  const summary = summarisePlan(plan);
  const lines = planLines(summary);
  const consentLines = summary.unsafe.map((reason) => `Needs consent: ${reason}`);
  if (options.plan) {
    const warnings = summary.warnings.map((warning) => `Warning: ${warning}`);
    printResult(options, { ...summary, lines }, () => [...lines, ...warnings, ...consentLines].join("\n"));
    return null;
  }
  const needsConsent = plan.unsafe.length > 0 && !options.allowUnsafe;
  const asks = canAsk() && (needsConsent || (!options.yes && summary.target !== null));
  if (options.progress === "text") for (const message of lines) job.emit({ type: "step", stage: "capture", message });
  for (const message of [...summary.warnings, ...(asks ? consentLines : [])]) job.emit({ type: "warning", message });
  if (!asks) return plan;
  await confirm(needsConsent, job);
  return { ...plan, options: { ...plan.options, allowUnsafe: true } };
}

export const run: Action<Options> = async (scenes, options, job) => {
  const plan = await agreeOnPlan({ ...options, scenes }, job);
  if (plan) showReport(await runReview(plan, job), options);
};

export const gt: Action<Options> = async (scenes, options, job) => {
  const plan = await agreeOnPlan({ ...options, scenes, stage: "gt" }, job);
  if (!plan) return;
  const run = await runStage(plan, job);
  printResult(options, { folder: run?.path ?? null, scenes: plan.scenes.map(({ name }) => name) }, () =>
    run ? `Ground truth is in ${run.path}.` : "Ground truth is stored. Every later run on these videos uses it.",
  );
};

export const capture: Action<Options> = async (scenes, options, job) => {
  const plan = await agreeOnPlan({ ...options, scenes, stage: "capture" }, job);
  const run = plan && (await runStage(plan, job));
  if (!run) return;
  const done = plan.pairs.length > 0 ? "The captions are in" : "Nothing was captured: these pairs are already in";
  const next =
    plan.pairs.length > 0 ? `Next: caption-review judge --desc "${run.name}"` : "A recapture needs another --desc.";
  printResult(
    options,
    { folder: run.path, scenes: plan.scenes.map(({ name }) => name) },
    () => `${done} ${run.path}.\n${next}`,
  );
};

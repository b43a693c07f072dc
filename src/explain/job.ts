// Explaining a review, as a job for `perform`.
import { existsSync, renameSync } from "node:fs";
import { join } from "node:path";
import type { JobContext, Plan } from "../core/job.ts";
import type { Prepared } from "../core/lifecycle.ts";
import { contentKey } from "../platform/hash.ts";
import { redact } from "../platform/secrets.ts";
import { changeKey } from "../results/check-results.ts";
import { Explanation } from "../results/explanation.ts";
import { RunFolder } from "../results/layout.ts";
import { readManifest } from "../results/manifest.ts";
import { checkResult } from "../results/records.ts";
import { needsJudge } from "../review/plan.ts";
import { summarisePlan } from "../review/plan-summary.ts";
import { counted } from "../score/wording.ts";
import { captureTrials } from "../trials/capture-trials.ts";
import { costOfRound, describeCost, type RoundCost } from "../trials/plan.ts";
import { leansToLose, standingOf } from "../trials/standing.ts";
import type { Trial } from "../trials/trial.ts";
import { type TrialResult, TrialRun } from "../trials/trial-run.ts";
import type { WorkerSpec } from "../workers/kinds.ts";
import { type Evidence, explanationOf } from "./explanation.ts";
import { inquire } from "./inquiry.ts";
import { type ExplainPlan, planExplanation } from "./plan.ts";
import { trialOf } from "./suspects.ts";

/** A guilty setting that is cleared costs a search of the rest. */
const PATIENCE = { mostLooks: 4, wrongClear: 0.05, wrongLoss: { early: 0.002, last: 0.02 } };

export type ExplainResult = Explanation & { review: string };

const idOf = (set: number[]): string => `settings-${set.map((suspect) => suspect + 1).join("-")}`;

function trialById({ suspects, group }: ExplainPlan, id: string): Trial {
  const numbers = id.split("-").map(Number);
  return trialOf(
    id,
    suspects.filter((_, suspect) => numbers.includes(suspect + 1)),
    group,
  );
}

async function tryApart(plan: ExplainPlan, run: RunFolder, job: JobContext): Promise<Explanation> {
  const { suspects, tested, reported } = plan;
  const trials = new TrialRun(run, plan);
  const evidenceIn =
    (results: Map<string, TrialResult>) =>
    (set: number[]): Evidence | undefined => {
      const result = results.get(idOf(set));
      if (!result) return undefined;
      const { looks, failure } = result;
      const readings = result.readings.slice(0, tested.length);
      return {
        standing: failure ? "failed" : standingOf(readings, looks, PATIENCE),
        leansToLose: leansToLose(readings),
        reported: result.readings.find(({ symptom }) => symptom === reported)?.reading ?? null,
        tested: readings.map(({ reading }) => reading),
        failure,
        folder: trials.folderOf(idOf(set)).path,
      };
    };
  const trial = (id: string): Trial => trialById(plan, id);
  const next = (results: Map<string, TrialResult>): Trial[] =>
    inquire(suspects.length, evidenceIn(results)).next.map(idOf).map(trial);
  const evidenceOf = evidenceIn(await captureTrials(trials, { trial, next }, plan.plan, job));
  const facts = { measure: reported.name, chunks: trials.journal.chunks };
  return explanationOf(suspects, inquire(suspects.length, evidenceOf), evidenceOf, facts);
}

/** With nothing to try apart, the review is the evidence. */
function ofOnlySuspect({ suspects, review, tested, reported }: ExplainPlan): Explanation {
  const rounds = Array.from({ length: 1000 }, (_, round) => round);
  const evidence: Evidence = {
    ...{ standing: "loses", leansToLose: true, failure: null, folder: null },
    reported: reported.read(review.scenes, rounds),
    tested: tested.map((symptom) => symptom.read(review.scenes, rounds)),
  };
  const evidenceOf = (set: number[]): Evidence | undefined => (set.length > 0 ? evidence : undefined);
  return explanationOf(suspects, inquire(1, evidenceOf), evidenceOf, { measure: reported.name, chunks: 0 });
}

function showPlan(
  plan: ExplainPlan,
  identity: string,
  state: "new" | "begun" | "done",
): Plan & { cost: RoundCost | null } {
  const { suspects, group, review, symptoms, tested } = plan;
  const { unsafe, sent, judge } = summarisePlan({ ...plan.plan, groups: [group] });
  if (state === "done" || suspects.length === 1)
    return { hash: identity, question: null, lines: [], warnings: [], unsafe: [], cost: null };
  const cost = costOfRound(
    group,
    suspects.map((_, suspect) => trialById(plan, idOf([suspect]))),
    symptoms,
  );
  const lines = [
    `Explains: run ${review.report.name}${state === "begun" ? ", keeping the trials that it has" : ""}`,
    `Looks for: ${tested.map(({ name }) => name).join(", ")}`,
    ...suspects.map(({ names }) => `Tries alone: ${names.join(" with ")}`),
    `Server: ${group.placed.worker.description}`,
    `First round: ${describeCost(cost)}`,
    "Later rounds: the settings that are still open, and the change without the guilty ones; usually as much again",
    ...(judge && needsJudge([group]) ? [`Judge: ${judge.name}`] : []),
    ...sent.map(({ host, what }) => `Sent to ${host}: ${what}`),
  ].map(redact);
  const question = `Try ${counted(suspects.length, "setting")} apart?`;
  return { hash: contentKey(identity, sent, unsafe), question, lines, warnings: [], unsafe, cost };
}

export async function prepareExplanation(spec: WorkerSpec): Promise<Prepared<ExplainResult>> {
  const plan = await planExplanation(spec);
  const { folder, review, symptoms } = plan;
  const run = new RunFolder(join(folder.path, "explain"));
  const samples = symptoms.map((symptom) => [symptom.name, symptom.sample(0)]);
  const identity = contentKey(plan.plan.identity, plan.plan.judge?.judge.name, samples);
  const earlier = readManifest(run);
  const isSame = earlier?.identity === identity;
  const stored =
    isSame && earlier.status === "finished" ? Explanation.safeParse(checkResult.read(run)?.details).data : undefined;
  const shown = showPlan(plan, identity, stored ? "done" : isSame ? "begun" : "new");
  if (stored) return { plan: shown, start: async () => ({ ...stored, review: folder.path }) };
  return {
    plan: shown,
    start: {
      claimRun() {
        // Trials on other servers, or of a review that has since grown, cannot be joined. They stay, out of the report.
        if (!isSame && existsSync(run.path)) renameSync(run.path, join(folder.path, `.explain-${Date.now()}`));
        return run;
      },
      manifest: { kind: "explain", identity },
      async work(_, job) {
        const found = plan.suspects.length > 1 ? await tryApart(plan, run, job) : ofOnlySuspect(plan);
        const change = review.report.change && changeKey(review.report.change);
        checkResult.write(run, {
          check: "explain",
          change,
          verdict: null,
          samples: found.chunks,
          lines: [],
          losses: [],
          details: found,
        });
        return { ...found, review: folder.path };
      },
    },
  };
}

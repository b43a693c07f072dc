// Works out what explaining a review will try. Starts nothing.

import { findRepository } from "../change/git.ts";
import type { ChangeSummary } from "../change/types.ts";
import { withResumed } from "../core/resume.ts";
import { UserError } from "../platform/errors.ts";
import { type Assessment, assessRun } from "../report/assess-run.ts";
import { shownGroup } from "../report/open-run.ts";
import { isPass } from "../report/standing.ts";
import type { RunFolder } from "../results/layout.ts";
import { readManifest } from "../results/manifest.ts";
import { storedLabels } from "../results/records.ts";
import { findRun, runsOfKind } from "../results/run-folder.ts";
import { planReview, type ReviewPlan } from "../review/plan.ts";
import { nameOption } from "../spec/naming.ts";
import { cutScenes, placedGroup } from "../trials/plan.ts";
import type { Symptom } from "../trials/symptoms.ts";
import type { TrialSetting } from "../trials/trial-run.ts";
import type { WorkerSpec } from "../workers/kinds.ts";
import { type Suspect, suspectsOf } from "./suspects.ts";
import { symptomsOf } from "./symptoms.ts";

const MOST_SUSPECTS = 32;

export interface ExplainPlan extends TrialSetting {
  /** The folder of the review's group. */
  folder: RunFolder;
  review: Assessment;
  /** That of a new review of the same change. */
  plan: ReviewPlan;
  suspects: Suspect[];
  tested: Symptom[];
  reported: Symptom;
}

/** The run that is named, or else this repository's latest review, or else the latest of all. */
async function findReview(spec: WorkerSpec): Promise<RunFolder> {
  const repository = await findRepository(spec.cwd ?? ".");
  const reviews = spec.desc || spec.folder ? [] : runsOfKind(spec, "review");
  const run =
    (reviews.find(({ manifest }) => manifest.change?.repository === repository) ?? reviews[0])?.run ?? findRun(spec);
  const manifest = readManifest(run);
  if (manifest?.kind === "review" && manifest.change) return run;
  throw new UserError(`Run ${run.name} is not the review of a change.`, `Name one with ${nameOption("desc")}.`);
}

function editsOf(change: ChangeSummary | null | undefined): string {
  const arriving = change?.settings.filter(({ serverName, kind }) => serverName !== null || kind === "service") ?? [];
  return JSON.stringify([change?.baseCommit, arriving.map(({ name, hyp }) => JSON.stringify([name, hyp])).sort()]);
}

export async function planExplanation(given: WorkerSpec): Promise<ExplainPlan> {
  const run = await findReview(given);
  const number = await shownGroup(run, { group: given.group });
  const folder = run.group(number);
  const review = await assessRun(folder, {});
  const { verdict, change, savings } = review.report;
  if (isPass(verdict))
    throw new UserError(
      `Run ${run.name} is ${verdict}, so it has no loss to explain.`,
      `Name a worse one with ${nameOption("desc")}.`,
    );

  const { resume: _, desc: __, folder: ___, ...spec } = withResumed({ ...given, resume: run.path });
  const plan = await planReview({ ...spec, gtSrc: run.path, queries: undefined, allFootage: undefined });
  if (editsOf(plan.groups[number - 1]?.group.summary) !== editsOf(change))
    throw new UserError(
      `The change is no longer the one that run ${run.name} reviewed.`,
      "Check that change out again, or review this one.",
    );
  const group = placedGroup(plan.groups[number - 1]);
  const scenes = cutScenes(group, [group.placed]);
  const { tested, reported } = symptomsOf(review, scenes);
  if (!reported || tested.length === 0) {
    const cause =
      savings.overBudget.length > 0
        ? "is over its budget, and its captions show no loss"
        : "shows no loss that trials could find again";
    throw new UserError(`Run ${run.name} ${cause}.`, "Its report says what to do.");
  }
  const suspects = suspectsOf(group);
  if (suspects.length === 0)
    throw new UserError(`No changed setting of run ${run.name} reaches the server.`, "Its report says why.");
  if (suspects.length > MOST_SUSPECTS)
    throw new UserError(
      `The change has ${suspects.length} settings, and at most ${MOST_SUSPECTS} can be tried apart.`,
      "Split the change.",
    );
  const symptoms = [...new Set([...tested, reported])];
  return {
    folder,
    review,
    plan,
    group,
    scenes,
    suspects,
    tested,
    reported,
    symptoms,
    labels: storedLabels.read(folder),
  };
}

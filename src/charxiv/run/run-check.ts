import type { ArmName } from "../../captions/types.ts";
import type { Model } from "../../models/types.ts";
import { UserError } from "../../platform/errors.ts";
import { contentKey } from "../../platform/hash.ts";
import type { RunFolder } from "../../results/layout.ts";
import { readManifest } from "../../results/manifest.ts";
import { createRun, namedRun, type RunChoice } from "../../results/run-folder.ts";
import type { JobContext } from "../../review/progress.ts";
import { buildQuestions } from "../questions.ts";
import type { ChartReport } from "../report/types.ts";
import type { ChartQuestion, ChartSet } from "../types.ts";
import { askQuestions, type ChartServer } from "./ask.ts";
import { ChartRun } from "./chart-run.ts";
import { gradeCheck } from "./grade-check.ts";
import { findReview } from "./review-link.ts";
import type { Subjects } from "./subjects.ts";

interface CheckPlan extends RunChoice {
  set: ChartSet;
  limit: number | null;
  subjects: Subjects;
  allowUnsafe: boolean;
  judge: Model | null;
}

function isUnfinished(check: ChartRun, identity: string): boolean {
  try {
    const record = check.read();
    return record.identity === identity && !record.finished;
  } catch {
    // Someone else's damaged check is no reason to stop this one.
    return false;
  }
}

/** Without a name, only an unfinished check is taken up: behind the same URL may now be another model. */
function chooseRun(plan: CheckPlan, identity: string): ChartRun {
  if (plan.desc) return new ChartRun(namedRun({ ...plan, desc: plan.desc }));
  return ChartRun.list(plan).find((check) => isUnfinished(check, identity)) ?? new ChartRun(createRun(plan, "charxiv"));
}

async function findImages(set: ChartSet, questions: ChartQuestion[]): Promise<Map<number, string>> {
  const images = await set.images();
  const missing = [...new Set(questions.map(({ chart }) => chart.id))].filter((id) => !images.has(id));
  if (missing.length === 0) return images;
  throw new UserError(
    `${set.path} lacks the images of ${missing.length} charts, such as images/${missing[0]}.jpg.`,
    "Unpack CharXiv's images.zip into images/, or leave out --data to download the charts.",
  );
}

/** The review, if there is one, has seen which settings reached the servers. */
function settingDoubts({ change }: Subjects, review: RunFolder | null): { obstacles: string[]; unverified: string[] } {
  const settings = (review && readManifest(review)?.change?.settings) ?? change?.settings ?? [];
  return {
    obstacles: settings.flatMap(({ name, status, evidence }) =>
      status === "not applied" ? `${name} was not applied. ${evidence}` : [],
    ),
    unverified: settings.flatMap(({ name, status, kind }) =>
      status === "unverified" && kind !== "request" ? name : [],
    ),
  };
}

function recordServer(check: ChartRun, arm: ArmName, server: ChartServer, hasAnswers: boolean): void {
  const { models, simulated } = check.read();
  if (hasAnswers && models[arm] !== server.model) {
    const cause = `The answers kept in ${check.run.name} are from ${models[arm]}, but the server now runs ${server.model}.`;
    throw new UserError(cause, "Give a new --desc to start afresh.");
  }
  check.update({ models: { ...models, [arm]: server.model }, simulated: simulated || server.simulated });
}

async function askWhatIsLeft(
  check: ChartRun,
  plan: CheckPlan,
  images: Map<number, string>,
  job: JobContext,
): Promise<void> {
  const { arms, sideBySide, withServers } = plan.subjects;
  const all = buildQuestions(plan.set.charts, plan.limit);
  const turns = arms.map((arm) => {
    const kept = check.responses(arm, all);
    return { arm, answered: kept.size, questions: all.filter(({ key }) => !kept.has(key)) };
  });
  const kept = turns.reduce((total, { answered }) => total + answered, 0);
  if (kept > 0) job.emit({ type: "step", stage: "charxiv", message: `Keeping ${kept} answers of ${check.run.name}` });
  const open = turns.filter(({ questions }) => questions.length > 0);
  if (open.length === 0) return;
  const askArms: Parameters<Subjects["withServers"]>[0] = async (start) => {
    const failed = new AbortController();
    const armJob = { ...job, signal: AbortSignal.any([job.signal, failed.signal]) };
    const ask = async ({ arm, ...turn }: (typeof open)[number]): Promise<void> => {
      const server = await start(arm);
      recordServer(check, arm, server, turn.answered > 0);
      const name = arms.length > 1 ? arm.toUpperCase() : server.model;
      const keep = (question: ChartQuestion, response: string): void => check.keepResponse(arm, question, response);
      await askQuestions(server, { ...turn, name, run: check.run.name, images, keep }, armJob);
    };
    if (sideBySide) await Promise.all(open.map((turn) => ask(turn).catch((error) => failed.abort(error))));
    else for (const turn of open) await ask(turn);
    failed.signal.throwIfAborted();
  };
  await withServers(askArms, job, plan.allowUnsafe);
}

/** Asks what has not been answered yet, then grades everything. */
export async function runCheck(plan: CheckPlan, job: JobContext): Promise<ChartReport> {
  const { set, subjects, limit } = plan;
  const images = await findImages(set, buildQuestions(set.charts, limit));
  const review = subjects.change && findReview(plan, subjects.change);
  const identity = contentKey(set.path, set.split, subjects.identity);
  const check = chooseRun(plan, identity);
  return check.withLock(async () => {
    if (!check.exists()) check.create(set, { identity, paired: subjects.arms.length > 1 });
    if (check.read().identity !== identity) {
      const cause = `${check.run.name} holds a chart check of other data, models or settings.`;
      throw new UserError(cause, 'Give a new --desc, or use "charxiv grade" to grade that one again.');
    }
    const { obstacles, unverified } = settingDoubts(subjects, review);
    check.update({
      limit,
      obstacles: [...subjects.obstacles, ...obstacles],
      unverified,
      notes: subjects.notes,
      review: review?.path ?? null,
      finished: false,
    });
    job.emit({ type: "run", folder: check.folder });
    await askWhatIsLeft(check, plan, images, job);
    return gradeCheck(check, set, plan.judge, job);
  });
}

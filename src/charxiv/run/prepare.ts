// The chart check, as a job for `perform`.
import { existsSync } from "node:fs";
import type { Plan } from "../../core/job.ts";
import { inRun, type Prepared } from "../../core/lifecycle.ts";
import { chooseModel } from "../../judge/choose.ts";
import { refuseFallback } from "../../judge/fallback.ts";
import { UserError } from "../../platform/errors.ts";
import { contentKey } from "../../platform/hash.ts";
import { redact } from "../../platform/secrets.ts";
import { changeKey } from "../../results/check-results.ts";
import type { RunFolder } from "../../results/layout.ts";
import { readManifest } from "../../results/manifest.ts";
import { counted } from "../../score/wording.ts";
import { nameOption } from "../../spec/naming.ts";
import type { WorkerSpec } from "../../workers/kinds.ts";
import { DEMO_DATA, downloadedData, hubUrl, readChartSet } from "../data/chart-set.ts";
import { buildQuestions } from "../questions.ts";
import type { ChartReport } from "../report/types.ts";
import { askWhatIsLeft, findImages } from "./ask-arms.ts";
import { gradeCheck } from "./grade-check.ts";
import { claimCheck, findReview } from "./placement.ts";
import { demoPair, type Subjects, singleModel } from "./subjects.ts";

export type ChartPlan = Plan & { download: boolean };

async function chooseSubjects(spec: WorkerSpec): Promise<Subjects> {
  if (spec.demo) return demoPair();
  if (spec.model || spec.apiUrl) return singleModel(spec);
  return (await import("./change-arms.ts")).changeArms(spec);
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

function outline(spec: WorkerSpec, subjects: Subjects, charts: string, grading: string, download: boolean): ChartPlan {
  const settings = subjects.change?.settings ?? [];
  const lines = [
    `Asks: ${subjects.description}.`,
    ...(subjects.members ?? []),
    ...settings.map(({ name, ref, hyp }) => `Change: ${name}: ${ref ?? "unset"} → ${hyp ?? "unset"}`),
    `Charts: ${charts}.`,
    `Grading: ${grading}.`,
  ].map(redact);
  const ways = `${nameOption("download")} allows that, ${nameOption("data")} names a copy, and ${nameOption("demo")} needs none`;
  const fetching = `CharXiv's charts are not on this machine, and would be fetched from Hugging Face: ${ways}.`;
  const unsafe = [...subjects.unsafe.map(redact), ...(download && !spec.download ? [fetching] : [])];
  const hash = contentKey(lines, subjects.change, unsafe);
  return {
    hash,
    question: spec.demo ? null : "Start the chart check?",
    lines,
    warnings: subjects.obstacles.map(redact),
    unsafe,
    download,
  };
}

/** Asks what has not been answered yet, then grades everything. */
export async function prepareCharts(spec: WorkerSpec): Promise<Prepared<ChartReport, ChartPlan>> {
  const [split, limit] = [spec.split === "test" ? "test" : "val", spec.limit ?? null] as const;
  if (split === "test" && spec.failOn)
    throw new UserError("The test split gives no verdict.", `Leave out ${nameOption("failOn")}.`);
  const judge = split === "test" || (spec.demo && !spec.judge && !spec.judgeUrl) ? null : chooseModel(spec);
  refuseFallback(spec, !judge && !spec.judge && !spec.demo);
  const subjects = await chooseSubjects(spec);
  const data = spec.demo ? DEMO_DATA : (spec.data ?? downloadedData(split));
  const found = spec.demo || spec.data || existsSync(data) ? await readChartSet(data, split) : null;
  const charts = found
    ? `${counted(buildQuestions(found.charts, limit).length, "question")} from ${found.path}`
    : `to be downloaded from ${hubUrl(split)}. The annotations are CC BY-SA 4.0`;
  const grading = judge
    ? `rules first; the other responses go to ${judge.model.name} at ${judge.host}`
    : "rules alone, with no model judge";
  const review = subjects.change && findReview(spec, subjects.change);
  const identity = contentKey(found?.path ?? data, split, subjects.identity);
  return {
    plan: outline(spec, subjects, charts, grading, !found),
    async start(job) {
      if (!found) await (await import("../data/download.ts")).downloadCharts(split, job);
      const set = found ?? (await readChartSet(data, split));
      const questions = buildQuestions(set.charts, limit);
      const images = await findImages(set, questions);
      const check = claimCheck(spec, identity, review);
      async function work(): Promise<ChartReport> {
        if (!check.exists()) check.create(set, { paired: subjects.arms.length > 1 });
        const { obstacles, unverified } = settingDoubts(subjects, review);
        const change = subjects.change && changeKey(subjects.change);
        check.update({
          limit,
          obstacles: [...subjects.obstacles, ...obstacles],
          unverified,
          notes: subjects.notes,
          change,
        });
        job.emit({ type: "run", folder: check.path });
        await askWhatIsLeft(check, subjects, questions, images, job);
        return gradeCheck(check, set, judge?.model ?? null, job);
      }
      return inRun({ claimRun: () => check, manifest: { kind: "charts", identity }, work }, job);
    },
  };
}

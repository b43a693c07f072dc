// The chart check, as a job for `perform`.

import { existsSync } from "node:fs";
import { groupName } from "../../change/summary.ts";
import type { Plan } from "../../core/job.ts";
import type { Prepared } from "../../core/lifecycle.ts";
import { rememberedSpec } from "../../core/resume.ts";
import { chooseModel } from "../../judge/choose.ts";
import { refuseFallback } from "../../judge/fallback.ts";
import { UserError } from "../../platform/errors.ts";
import { contentKey } from "../../platform/hash.ts";
import { redact } from "../../platform/secrets.ts";
import type { RunFolder } from "../../results/layout.ts";
import { readManifest } from "../../results/manifest.ts";
import { counted } from "../../score/wording.ts";
import { nameOption } from "../../spec/naming.ts";
import type { WorkerSpec } from "../../workers/kinds.ts";
import { DEMO_DATA, downloadedData, hubUrl, readChartSet } from "../data/chart-set.ts";
import { buildQuestions } from "../questions.ts";
import { WORST_FIRST } from "../report/chart-report.ts";
import type { ChartReport } from "../report/types.ts";
import { findImages } from "./ask-arms.ts";
import { ChartRun } from "./chart-run.ts";
import { claimCheck, findReview } from "./placement.ts";
import { runCheck } from "./run-check.ts";
import { demoPair, type Subjects, singleModel } from "./subjects.ts";

export type ChartPlan = Plan & { download: boolean };

async function chooseSubjects(spec: WorkerSpec): Promise<Subjects[]> {
  if (spec.demo) return [demoPair()];
  if (spec.model || spec.apiUrl) return [singleModel(spec)];
  return (await import("./change-arms.ts")).changeArms(spec);
}

/** Where `folder` names a stored check, fills in the options that it was started with. */
function withRetried(spec: WorkerSpec): WorkerSpec {
  if (!spec.folder) return spec;
  const check = new ChartRun(spec.folder);
  const { data, split, limit } = check.read();
  return { ...spec, ...rememberedSpec(check), data, split, limit: limit ?? undefined };
}

function outline(spec: WorkerSpec, all: Subjects[], charts: string, grading: string, download: boolean): ChartPlan {
  const lines = [
    ...all.flatMap(({ description, change, members = [] }) => [
      `Asks${change && all.length > 1 ? ` for ${groupName(change)}` : ""}: ${description}.`,
      ...members,
      ...(change?.settings ?? []).map(({ name, ref, hyp }) => `Change: ${name}: ${ref ?? "unset"} → ${hyp ?? "unset"}`),
    ]),
    `Charts: ${charts}.`,
    `Grading: ${grading}.`,
  ].map(redact);
  const ways = `${nameOption("download")} allows that, ${nameOption("data")} names a copy, and ${nameOption("demo")} needs none`;
  const fetching = `CharXiv's charts are not on this machine, and would be fetched from Hugging Face: ${ways}.`;
  const unsafe = [
    ...new Set(all.flatMap(({ unsafe }) => unsafe.map(redact))),
    ...(download && !spec.download ? [fetching] : []),
  ];
  const hash = contentKey(
    lines,
    all.map(({ change }) => change),
    unsafe,
  );
  return {
    hash,
    question: spec.demo ? null : "Start the chart check?",
    lines,
    warnings: [...new Set(all.flatMap(({ obstacles }) => obstacles.map(redact)))],
    unsafe,
    download,
  };
}

/** Asks what has not been answered yet, then grades everything. */
export async function prepareCharts(given: WorkerSpec): Promise<Prepared<ChartReport, ChartPlan>> {
  const spec = withRetried(given);
  const [split, limit] = [spec.split === "test" ? "test" : "val", spec.limit ?? null] as const;
  if (split === "test" && spec.failOn)
    throw new UserError("The test split gives no verdict.", `Leave out ${nameOption("failOn")}.`);
  const judge = split === "test" || (spec.demo && !spec.judge && !spec.judgeUrl) ? null : await chooseModel(spec);
  refuseFallback(spec, !judge && !spec.judge && !spec.demo);
  const groups = await chooseSubjects(spec);
  const data = spec.demo ? DEMO_DATA : (spec.data ?? downloadedData(split));
  const found = spec.demo || spec.data || existsSync(data) ? await readChartSet(data, split) : null;
  const charts = found
    ? `${counted(buildQuestions(found.charts, limit).length, "question")} from ${found.path}`
    : `to be downloaded from ${hubUrl(split)}. The annotations are CC BY-SA 4.0`;
  const grading = judge
    ? `rules first; the other responses go to ${judge.model.name} at ${judge.host}`
    : "rules alone, with no model judge";
  const identityOf = ({ identity }: Subjects): string => contentKey(found?.path ?? data, split, identity);
  const retried = spec.folder && readManifest(new ChartRun(spec.folder))?.identity;
  const wanted = retried ? [groups.find((group) => identityOf(group) === retried) ?? (groups[0] as Subjects)] : groups;
  const reviews = wanted.map(({ change }) => change && findReview(spec, change));
  return {
    plan: outline(spec, wanted, charts, grading, !found),
    async start(job) {
      if (!found) await (await import("../data/download.ts")).downloadCharts(split, job);
      const set = found ?? (await readChartSet(data, split));
      const questions = buildQuestions(set.charts, limit);
      const material = { spec, set, questions, images: await findImages(set, questions), judge: judge?.model ?? null };
      const results: { subjects: Subjects; report: ChartReport }[] = [];
      let home: RunFolder | null = null;
      for (const [index, subjects] of wanted.entries()) {
        const [identity, review] = [identityOf(subjects), reviews[index] ?? null];
        const check = claimCheck(spec, [identity, ...groups.map(identityOf)], review ?? home);
        home = check.parent;
        const others = groups.flatMap((other) => (other !== subjects && other.change ? groupName(other.change) : []));
        results.push({
          subjects,
          report: await runCheck(check, { ...material, subjects, identity, review, others }, job),
        });
      }
      return leastFavourable(results);
    },
  };
}

/** A change is as good as its worst group. */
function leastFavourable(results: { subjects: Subjects; report: ChartReport }[]): ChartReport {
  const rank = ({ verdict }: ChartReport): number => WORST_FIRST.indexOf(verdict ?? "inconclusive");
  const worst = results.map(({ report }) => report).reduce((a, b) => (rank(b) < rank(a) ? b : a));
  const others = results.flatMap(({ subjects: { change }, report }) =>
    report === worst || !change ? [] : `${groupName(change)} is ${report.verdict}: ${report.headline}`,
  );
  return { ...worst, reasons: [...worst.reasons, ...others] };
}

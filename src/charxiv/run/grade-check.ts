import { ARMS } from "../../captions/types.ts";
import type { JobContext } from "../../core/job.ts";
import { inRun } from "../../core/lifecycle.ts";
import type { Model } from "../../models/types.ts";
import { createRun, type RunChoice } from "../../results/run-folder.ts";
import { counted } from "../../score/wording.ts";
import { readChartSet } from "../data/chart-set.ts";
import { gradeSheets } from "../grade/grade-sheets.ts";
import { readGenFile, writeOfficialFiles } from "../official-files.ts";
import { buildQuestions } from "../questions.ts";
import { reportOnRun, sheetsOf } from "../report/open-check.ts";
import { withChartStanding } from "../report/standing.ts";
import type { ChartReport } from "../report/types.ts";
import type { ChartSet } from "../types.ts";
import { ChartRun } from "./chart-run.ts";
import { storeResult } from "./result.ts";

function describeGrading(judge: Model | null): string {
  if (!judge) return "Graded by rules alone, with no model judge.";
  const { calls, cachedCalls, inputTokens, outputTokens, costUsd } = judge.usage();
  const cost = costUsd === null ? "" : `, $${costUsd.toFixed(2)}`;
  const tokens = `${inputTokens} tokens in and ${outputTokens} out${cost}`;
  return `Graded by rules and ${judge.name}: ${counted(calls, "call")}, ${cachedCalls} cached, ${tokens}.`;
}

/** Grades the kept responses, and writes the official files and the result. The caller holds the check's lock. */
export async function gradeCheck(
  check: ChartRun,
  set: ChartSet,
  judge: Model | null,
  job: JobContext,
): Promise<ChartReport> {
  const record = check.read();
  const planned = buildQuestions(set.charts, record.limit);
  const sheets = sheetsOf(record, (arm, model) => ({
    model,
    responses: check.responses(arm, planned),
    grades: new Map(),
  }));
  const arms = ARMS.flatMap((arm) => (sheets[arm] ? { arm, sheet: sheets[arm] } : []));
  const answered = planned.filter(({ key }) => arms.some(({ sheet }) => sheet.responses.has(key)));
  const questions = record.imported ? answered : planned;

  if (set.split === "val")
    await gradeSheets(
      questions,
      arms.map(({ sheet }) => sheet),
      judge,
      job,
    );
  for (const { arm, sheet } of arms)
    writeOfficialFiles(check.armFolder(arm, record.paired), set.split, questions, sheet);
  check.update({ grading: set.split === "val" ? describeGrading(judge) : null });
  const report = reportOnRun(check, buildQuestions(set.charts), sheets);
  check.update({ outcome: { verdict: report.verdict, headline: report.headline } });
  await storeResult(check, report, job);
  return report;
}

/** Grades a stored check again, without asking its models again. */
export async function regradeCheck(
  check: ChartRun,
  data: string | undefined,
  judge: Model | null,
  job: JobContext,
): Promise<ChartReport> {
  const record = check.read();
  const set = await readChartSet(data ?? record.data, record.split);
  job.emit({ type: "run", folder: check.path });
  const work = (): Promise<ChartReport> => gradeCheck(check, set, judge, job);
  return withChartStanding(check, await inRun({ claimRun: () => check, manifest: { kind: "charts" }, work }, job));
}

/** Makes a check of official `gen` files: one model's, or REF's and HYP's. */
export function importResponses(
  choice: RunChoice,
  set: ChartSet,
  refFile: string,
  hypFile: string | undefined,
): ChartRun {
  const questions = buildQuestions(set.charts);
  const sheets = { ref: readGenFile(refFile, questions), hyp: hypFile ? readGenFile(hypFile, questions) : null };
  const check = ChartRun.firstIn(createRun(choice, "charxiv"));
  for (const arm of ARMS) {
    for (const question of questions) {
      const response = sheets[arm]?.responses.get(question.key);
      if (response !== undefined) check.keepResponse(arm, question, response);
    }
  }
  const models = { ref: sheets.ref.model, hyp: sheets.hyp?.model };
  check.create(set, { imported: true, paired: sheets.hyp !== null, models });
  return check;
}

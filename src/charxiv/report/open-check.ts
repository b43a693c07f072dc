import { existsSync } from "node:fs";
import type { ArmName } from "../../captions/types.ts";
import { UserError } from "../../platform/errors.ts";
import { readManifest } from "../../results/manifest.ts";
import { readChartSet } from "../data/chart-set.ts";
import { officialFile, readScoresFile } from "../official-files.ts";
import { buildQuestions } from "../questions.ts";
import type { ChartRecord, ChartRun } from "../run/chart-run.ts";
import { type AnswerSheet, type ChartQuestion, type ChartSet, type Sheets, SUBSETS } from "../types.ts";
import { chartReport } from "./chart-report.ts";
import type { ChartReport } from "./types.ts";

const OWN_WORDING = "The prompts are our own wording of CharXiv's, so scores may differ from the leaderboard's.";
const SIMULATED = "The answers came from the simulator, and say nothing about any real model.";

function answersAreIdentical({ ref, hyp }: Sheets): boolean {
  return [...ref.responses].every(([key, response]) => hyp?.responses.get(key) === response);
}

export function reportOnRun(check: ChartRun, questions: ChartQuestion[], sheets: Sheets): ChartReport {
  const { obstacles, unverified, notes, grading, imported, simulated, gaps } = check.read();
  const unproven = `Every answer is identical, and nothing shows that ${unverified.join(", ")} took effect. Review the captions first.`;
  const report = chartReport(questions, sheets, {
    folder: check.path,
    gaps: Object.values(gaps).flat(),
    obstacles: unverified.length > 0 && answersAreIdentical(sheets) ? [...obstacles, unproven] : obstacles,
    notes: [simulated && SIMULATED, ...notes, grading, !imported && OWN_WORDING].filter(
      (note) => typeof note === "string",
    ),
  });
  return { ...report, canRetry: report.canRetry && !imported };
}

export function sheetsOf(record: ChartRecord, read: (arm: ArmName, model: string) => AnswerSheet): Sheets {
  const sheet = (arm: ArmName): AnswerSheet => read(arm, record.models[arm] ?? arm);
  return { ref: sheet("ref"), hyp: record.paired ? sheet("hyp") : null };
}

/** A stored check's report, from its score files. Writes nothing. `data` is where its charts are now. */
export async function openCheck(check: ChartRun, data?: string): Promise<{ report: ChartReport; set: ChartSet }> {
  const record = check.read();
  const { split, paired } = record;
  if (record.grading === null && split === "val") {
    throw new UserError(
      `The chart check of ${check.parent.name} has not finished.`,
      `${readManifest(check)?.failure ?? ""} Run it again; its answers are kept.`.trim(),
    );
  }
  const set = await readChartSet(data ?? record.data, split);
  const questions = buildQuestions(set.charts);
  const sheets = sheetsOf(record, (arm, model) => {
    const parts = SUBSETS.map((subset) => officialFile(check.armFolder(arm, paired), "scores", model, subset, split))
      .filter((path) => existsSync(path))
      .map((path) => readScoresFile(path, questions));
    const responses = new Map(parts.flatMap((part) => [...part.responses]));
    return { model, responses, grades: new Map(parts.flatMap((part) => [...part.grades])) };
  });
  return { report: reportOnRun(check, questions, sheets), set };
}

/** A report on official score files: one model's, or a pair's. */
export function reportOnFiles(set: ChartSet, scores: string, hypScores: string | undefined): ChartReport {
  const questions = buildQuestions(set.charts);
  const sheets = {
    ref: readScoresFile(scores, questions),
    hyp: hypScores ? readScoresFile(hypScores, questions) : null,
  };
  if (sheets.hyp && ![...sheets.hyp.grades.keys()].some((key) => sheets.ref.grades.has(key))) {
    throw new UserError(
      "The two score files have no question in common.",
      "Give two descriptive or two reasoning files.",
    );
  }
  return chartReport(questions, sheets, { folder: null, obstacles: [], notes: [] });
}

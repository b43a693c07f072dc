import type { Verdict } from "../../score/types.ts";
import { capitalised, counted } from "../../score/wording.ts";
import { accuracy, breakdowns, countOutcome, officialStats, percent } from "../stats.ts";
import { TEMPLATES } from "../templates.ts";
import { type AnswerSheet, type ChartQuestion, type Sheets, SUBSETS, type Subset } from "../types.ts";
import { compareSheets } from "./comparison.ts";
import type { AnswerKind, ArmAnswer, ArmScore, ChartReport, NotableAnswer, SubsetReport } from "./types.ts";
import { shownScore } from "./wording.ts";

const SHOWN_RESPONSE_CHARACTERS = 4000;
export const WORST_FIRST: Verdict[] = ["worse", "inconclusive", "improved", "unchanged"];

export interface Circumstances {
  folder: string | null;
  /** Each rules out a pass. */
  obstacles: string[];
  notes: string[];
  gaps?: string[];
}

function armScore(questions: ChartQuestion[], { grades }: AnswerSheet): ArmScore {
  const graded = questions.filter(({ key }) => grades.has(key)).length;
  return {
    score: accuracy(questions, grades),
    upperBound: percent(graded - countOutcome(questions, grades, "wrong"), graded),
    ungraded: countOutcome(questions, grades, "ungraded"),
    failed: countOutcome(questions, grades, "failed"),
  };
}

function groupName(name: string): string {
  const template = TEMPLATES[Number(/^Q(\d+)$/.exec(name)?.[1]) - 1];
  return template ? `${name} ${template.name}` : name;
}

function subsetReport(name: Subset, questions: ChartQuestion[], { ref, hyp }: Sheets, blocked: boolean): SubsetReport {
  const comparison = hyp && compareSheets(questions, ref, hyp);
  const tables = breakdowns(name, questions).map(({ title, groups }) => ({
    title: capitalised(title.toLowerCase()),
    groups: groups
      .filter((group) => group.questions.length > 0)
      .map((group) => ({
        name: groupName(group.name),
        questions: group.questions.length,
        ref: accuracy(group.questions, ref.grades),
        hyp: hyp && accuracy(group.questions, hyp.grades),
      })),
  }));
  return {
    name,
    questions: questions.length,
    ref: armScore(questions, ref),
    hyp: hyp && armScore(questions, hyp),
    comparison:
      blocked && comparison && comparison.verdict !== "worse" ? { ...comparison, verdict: "inconclusive" } : comparison,
    tables,
    stats: officialStats(name, questions, ref.grades),
    hypStats: hyp && officialStats(name, questions, hyp.grades),
  };
}

function armAnswer({ grades, responses }: AnswerSheet, key: string): ArmAnswer {
  const { outcome, extracted } = grades.get(key) ?? { outcome: "failed", extracted: "" };
  const response = responses.get(key) ?? null;
  const isLong = response !== null && response.length > SHOWN_RESPONSE_CHARACTERS;
  return { outcome, extracted, response: isLong ? `…${response.slice(-SHOWN_RESPONSE_CHARACTERS)}` : response };
}

function kindOf(ref: ArmAnswer, hyp: ArmAnswer | undefined): AnswerKind | null {
  if ([ref, hyp].some((arm) => arm?.outcome === "failed" || arm?.outcome === "ungraded")) return "not graded";
  if (!hyp) return ref.outcome === "wrong" ? "wrong" : null;
  if (ref.outcome === hyp.outcome) return null;
  return hyp.outcome === "right" ? "fixed" : "broken";
}

function notableAnswers(questions: ChartQuestion[], sheets: Sheets): NotableAnswer[] {
  return questions.flatMap(({ key, subset, chart, text, answer }) => {
    const [ref, hyp] = [armAnswer(sheets.ref, key), sheets.hyp ? armAnswer(sheets.hyp, key) : undefined];
    const kind = kindOf(ref, hyp);
    return kind ? { key, kind, subset, figure: chart.id, question: text, truth: answer ?? "", ref, hyp } : [];
  });
}

function missingNotes({ name, ref, hyp }: SubsetReport): string[] {
  const arms = hyp ? Object.entries({ "REF's ": ref, "HYP's ": hyp }) : Object.entries({ "The ": ref });
  return arms.flatMap(([owner, { score, upperBound, ungraded, failed }]) => {
    const causes = [
      ungraded > 0 && `${counted(ungraded, "ungraded answer")}, which a model judge would settle`,
      failed > 0 && `${counted(failed, "failed grading")} (no response, or no valid reply from the judge)`,
    ].filter(Boolean);
    const bounds = `${score.toFixed(2)} and ${upperBound.toFixed(2)}`;
    return causes.length > 0 ? `${owner}${name} score lies between ${bounds}: it has ${causes.join(", and ")}.` : [];
  });
}

function headline(subsets: SubsetReport[]): string {
  const scores = subsets.map(({ name, ref, hyp }) => `${name} ${shownScore(ref)}${hyp ? ` → ${shownScore(hyp)}` : ""}`);
  return `${capitalised(scores.join(", "))}.`;
}

/** Reports on the questions that either sheet has a grade for. */
export function chartReport(
  all: ChartQuestion[],
  sheets: Sheets,
  { folder, obstacles, notes, gaps = [] }: Circumstances,
): ChartReport {
  const questions = all.filter(({ key }) => sheets.ref.grades.has(key) || sheets.hyp?.grades.has(key));
  const subsets = SUBSETS.flatMap((name) => {
    const inSubset = questions.filter(({ subset }) => subset === name);
    return inSubset.length > 0 ? subsetReport(name, inSubset, sheets, obstacles.length > 0) : [];
  });
  const partial = subsets.flatMap(({ name, questions: count }) => {
    const total = all.filter(({ subset }) => subset === name).length;
    return count < total ? `This covers ${count} of the ${total} ${name} questions.` : [];
  });
  const reasons = subsets.flatMap(({ name, comparison }) =>
    comparison ? `${capitalised(name)}: ${comparison.reason}` : [],
  );
  const verdict = WORST_FIRST.find((worst) => subsets.some(({ comparison }) => comparison?.verdict === worst)) ?? null;
  return {
    folder,
    verdict,
    heading: verdict && capitalised(verdict),
    holds: true,
    gaps,
    canRetry: folder !== null && subsets.some(({ ref, hyp }) => ref.failed + (hyp?.failed ?? 0) > 0),
    headline: subsets.length > 0 ? headline(subsets) : "The test split has no answers, so there is no score.",
    reasons: [...obstacles, ...reasons],
    notes: [...subsets.flatMap(missingNotes), ...partial, ...notes],
    models: { ref: sheets.ref.model, hyp: sheets.hyp?.model },
    subsets,
    answers: notableAnswers(questions, sheets),
  };
}

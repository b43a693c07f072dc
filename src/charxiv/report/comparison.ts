import { mean, sum } from "../../platform/arithmetic.ts";
import { interval95 } from "../../score/interval.ts";
import type { Interval, Verdict } from "../../score/types.ts";
import { counted, formatInterval, signed } from "../../score/wording.ts";
import type { AnswerSheet, ChartQuestion } from "../types.ts";
import type { SheetComparison } from "./types.ts";

const MARGIN = 3;
const NOISE_FLOOR = 1;
/**
 * The variance counts one more fixed and one more broken answer than were seen, after Agresti and Min (2005).
 * Without them a few questions that all agree would have an interval of zero width.
 */
const UNSEEN_CHANGES = 2;

interface Difference {
  chart: number;
  /** HYP minus REF: -1, 0 or 1. */
  value: number;
}

/** The mean in points, with a standard error clustered by chart: a chart's questions succeed or fail together. */
function estimateDelta(differences: Difference[]): { delta: number; interval: Interval | null } {
  if (differences.length === 0) return { delta: 0, interval: null };
  const centre = mean(differences.map(({ value }) => value));
  const residuals = new Map<number, number>();
  for (const { chart, value } of differences) residuals.set(chart, (residuals.get(chart) ?? 0) + value - centre);
  const charts = residuals.size;
  if (charts < 2) return { delta: 100 * centre, interval: null };
  const squares = (sum([...residuals.values()].map((residual) => residual ** 2)) * charts) / (charts - 1);
  const standardError = (100 * Math.sqrt(squares + UNSEEN_CHANGES)) / differences.length;
  return {
    delta: 100 * centre,
    interval: interval95({ mean: 100 * centre, standardError, degreesOfFreedom: charts - 1 }),
  };
}

function verdictOf({ delta, interval }: ReturnType<typeof estimateDelta>): Verdict {
  if (!interval) return "inconclusive";
  if (interval[1] < 0 && delta <= -NOISE_FLOOR) return "worse";
  if (interval[0] > 0 && delta >= NOISE_FLOOR) return "improved";
  return interval[0] > -MARGIN ? "unchanged" : "inconclusive";
}

function point({ grades }: AnswerSheet, key: string): number | null {
  const outcome = grades.get(key)?.outcome;
  return outcome === "right" ? 1 : outcome === "wrong" ? 0 : null;
}

function explain(verdict: Verdict, { delta, interval }: ReturnType<typeof estimateDelta>, compared: number): string {
  const change = `${signed(delta, 2)} points (95% interval ${formatInterval(interval, 2)})`;
  if (verdict === "worse") return `${change} is a loss beyond chance.`;
  if (verdict === "improved") return `${change} is a gain beyond chance.`;
  if (verdict === "unchanged") return `${change} rules out a loss of ${MARGIN} points.`;
  if (!interval) return "fewer than two charts could be compared.";
  const room = delta + MARGIN;
  const needed = Math.ceil(compared * ((delta - interval[0]) / room) ** 2) + 1;
  const remedy =
    room > 0
      ? `About ${needed} questions would settle it, where there are ${compared}.`
      : "More questions would settle it.";
  return `${change} does not rule out a loss of ${MARGIN} points. ${remedy}`;
}

export function compareSheets(questions: ChartQuestion[], ref: AnswerSheet, hyp: AnswerSheet): SheetComparison {
  const known: Difference[] = [];
  const atWorst: Difference[] = [];
  for (const { key, chart } of questions) {
    const [before, after] = [point(ref, key), point(hyp, key)];
    if (before !== null && after !== null) known.push({ chart: chart.id, value: after - before });
    const unjudged = before === null && after === null;
    const sameResponse = unjudged && ref.responses.has(key) && ref.responses.get(key) === hyp.responses.get(key);
    atWorst.push({ chart: chart.id, value: sameResponse ? 0 : (after ?? 0) - (before ?? 1) });
  }
  const estimate = estimateDelta(known);
  const count = (value: number): number => known.filter((difference) => difference.value === value).length;
  const figures = { ...estimate, compared: known.length, fixed: count(1), broken: count(-1) };

  let verdict = verdictOf(estimate);
  const worstVerdict = verdictOf(estimateDelta(atWorst));
  if (verdict !== "worse" && verdict !== "inconclusive") {
    if (worstVerdict === "worse" || worstVerdict === "inconclusive") {
      const missing = counted(questions.length - known.length, "question");
      const reason = `${missing} with a missing grade could hide a loss of ${MARGIN} points.`;
      return { ...figures, verdict: "inconclusive", reason };
    }
    verdict = worstVerdict;
  }
  return { ...figures, verdict, reason: explain(verdict, estimate, known.length) };
}

import { templateFor } from "./templates.ts";
import type { Chart, ChartQuestion, Rubric, SubplotLocation } from "./types.ts";

function locationPhrase(location: SubplotLocation): string {
  if (location === null) return "In this plot";
  if (typeof location === "string") return `In ${location}`;
  return `In the subplot at row ${location.row} and column ${location.column}`;
}

function withRules(text: string, rules: string[]): string {
  return [text, ...[...rules, 'End with "Answer:" and your final answer.'].map((rule) => `- ${rule}`)].join("\n");
}

function descriptiveQuestions(chart: Chart): ChartQuestion[] {
  return chart.descriptive.map(({ qid, answer }, index) => {
    const { question, rules, rubric, wholeFigure } = templateFor(qid);
    const text = wholeFigure ? question : `${locationPhrase(chart.location)}, ${question}`;
    const prompt = withRules(text, rules);
    return { key: `${chart.id}_${index}`, subset: "descriptive", chart, qid, text, prompt, answer, rubric };
  });
}

/** The benchmark states the precision, which it takes from the answer as written: "2.50" has two places. */
function precisionRule(answer: string | null): string {
  if (answer === null) return "Answer with a number.";
  const places = /\.(\d+)/.exec(answer)?.[1]?.length;
  return places
    ? `Answer with a number to ${places} decimal place${places > 1 ? "s" : ""}.`
    : "Answer with an integer.";
}

function answerType({ type, answer }: Chart["reasoning"]): { rubric: Rubric; rule: string } {
  if (type === 1) {
    const rule = "Answer with text that is printed in the chart. Give names in full, with commas between several.";
    return { rubric: "textInChart", rule };
  }
  if (type === 2) {
    const rule = "If the question offers options, answer with one of them exactly. Otherwise use a short phrase.";
    return { rubric: "textInGeneral", rule };
  }
  return {
    rubric: "number",
    rule: type === 3 ? "Answer with a number that is printed in the chart." : precisionRule(answer),
  };
}

function reasoningQuestion(chart: Chart): ChartQuestion {
  const { query: text, answer } = chart.reasoning;
  const { rubric, rule } = answerType(chart.reasoning);
  const prompt = withRules(text, [rule]);
  return { key: String(chart.id), subset: "reasoning", chart, qid: null, text, prompt, answer, rubric };
}

/** `limit` keeps the first so many questions of each subset or, below 1, that share of them. */
export function buildQuestions(charts: Chart[], limit: number | null = null): ChartQuestion[] {
  return [charts.flatMap(descriptiveQuestions), charts.map(reasoningQuestion)].flatMap((subset) =>
    limit === null ? subset : subset.slice(0, limit < 1 ? Math.ceil(limit * subset.length) : limit),
  );
}

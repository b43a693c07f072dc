import { CATEGORIES, TEMPLATES, templateFor } from "./templates.ts";
import type { ChartQuestion, Grade, Subset } from "./types.ts";

/** CharXiv's own `stats` object. */
export type OfficialStats = Record<string, number | string | Record<string, number>>;

interface Breakdown {
  title: string;
  groups: string[];
  groupOf(question: ChartQuestion): string | undefined;
}

export interface Group {
  name: string;
  questions: ChartQuestion[];
}

const SUBJECTS = new Map([
  ["cs", "Computer Science"],
  ["econ", "Economics"],
  ["eess", "Electrical Engineering and Systems Science"],
  ["math", "Mathematics"],
  ["physics", "Physics"],
  ["q-bio", "Quantitative Biology"],
  ["q-fin", "Quantitative Finance"],
  ["stat", "Statistics"],
]);
const SIZES = ["1 Subplot", "2-4 Subplots", "5+ Subplots"];
const ANSWER_TYPES = ["Text-in-Chart", "Text-in-General", "Number-in-Chart", "Number-in-General"];
const SOURCES = ["GPT-Sourced", "GPT-Inspired", "Completely Human"];

const BY_CHART: Breakdown[] = [
  {
    title: "By Subplot",
    groups: SIZES,
    groupOf: ({ chart }) => SIZES[Number(chart.subplots > 1) + Number(chart.subplots > 4)],
  },
  {
    title: "By Subject",
    groups: [...SUBJECTS.values()],
    groupOf: ({ chart }) => SUBJECTS.get(chart.subject) ?? chart.subject,
  },
  { title: "By Year", groups: ["2020", "2021", "2022", "2023"], groupOf: ({ chart }) => `20${chart.year}` },
];

const BREAKDOWNS: Record<Subset, Breakdown[]> = {
  descriptive: [
    { title: "By Question", groups: TEMPLATES.map((_, index) => `Q${index + 1}`), groupOf: ({ qid }) => `Q${qid}` },
    {
      title: "By Category",
      groups: Object.values(CATEGORIES),
      groupOf: ({ qid }) => (qid === null ? undefined : CATEGORIES[templateFor(qid).category]),
    },
    ...BY_CHART,
  ],
  reasoning: [
    { title: "By Answer Type", groups: ANSWER_TYPES, groupOf: ({ chart }) => ANSWER_TYPES[chart.reasoning.type - 1] },
    { title: "By Source", groups: SOURCES, groupOf: ({ chart }) => SOURCES[chart.reasoning.source - 1] },
    ...BY_CHART,
  ],
};

/** The official ways to split a subset. Groups without questions are kept. */
export function breakdowns(subset: Subset, questions: ChartQuestion[]): { title: string; groups: Group[] }[] {
  return BREAKDOWNS[subset].map(({ title, groups, groupOf }) => {
    const members = new Map(groups.map((name): [string, ChartQuestion[]] => [name, []]));
    for (const question of questions) {
      const name = groupOf(question) ?? "";
      if (!members.get(name)?.push(question)) members.set(name, [question]);
    }
    return { title, groups: [...members].map(([name, inGroup]) => ({ name, questions: inGroup })) };
  });
}

export function countOutcome(
  questions: ChartQuestion[],
  grades: Map<string, Grade>,
  outcome: Grade["outcome"],
): number {
  return questions.filter(({ key }) => grades.get(key)?.outcome === outcome).length;
}

export function percent(count: number, total: number): number {
  return total === 0 ? 0 : Math.round((10_000 * count) / total) / 100;
}

/** In points, over the questions that have a grade. As officially, a failed grading counts as wrong. */
export function accuracy(questions: ChartQuestion[], grades: Map<string, Grade>): number {
  return percent(countOutcome(questions, grades, "right"), questions.filter(({ key }) => grades.has(key)).length);
}

export function officialStats(subset: Subset, asked: ChartQuestion[], grades: Map<string, Grade>): OfficialStats {
  const questions = asked.filter(({ key }) => grades.has(key));
  const tables = breakdowns(subset, questions).map(({ title, groups }) => [
    title,
    Object.fromEntries(groups.map((group) => [group.name, accuracy(group.questions, grades)])),
  ]);
  return {
    "Overall Score": accuracy(questions, grades),
    ...Object.fromEntries(tables),
    N_valid: questions.length,
    N_invalid: countOutcome(questions, grades, "failed") + countOutcome(questions, grades, "ungraded"),
    "Question Type": subset === "descriptive" ? "Descriptive" : "Reasoning",
  };
}

import type { Rubric } from "./types.ts";

export const CATEGORIES = {
  extraction: "Information Extraction",
  enumeration: "Enumeration",
  pattern: "Pattern Recognition",
  counting: "Counting",
  composition: "Compositionality",
} as const;

interface Template {
  /** For tables. */
  name: string;
  question: string;
  rules: string[];
  category: keyof typeof CATEGORIES;
  rubric: Rubric;
  /** Marks a sentence of a wordy response that restates this question, and so holds its answer. */
  cue: RegExp;
  /** It asks about the figure, so it takes no subplot location. */
  wholeFigure?: true;
}

const notApplicable = (when: string): string => `Answer "Not Applicable" if ${when}.`;
const axisRule = (axis: "x" | "y"): string =>
  `An axis shared between subplots counts. Of two ${axis}-axes, use the ${axis === "x" ? "bottom" : "left"} one.`;
const SCALE_RULE = "Ignore a unit or scale that is printed apart from the ticks.";
const LINE_RULES = ["Grid lines and guide lines do not count.", notApplicable("it has no lines or is not a line plot")];
const LEGEND_RULES = [
  "A legend outside the plot counts if it applies to it.",
  notApplicable("no legend applies to it"),
];
const COLORBAR_RULES = ["Leave out any percent sign.", notApplicable("no colorbar applies to it")];

function axisLabel(axis: "x" | "y"): Template {
  return {
    name: `${axis}-axis label`,
    question: `what is the label of the ${axis}-axis?`,
    rules: [axisRule(axis), notApplicable("no label is written for that axis")],
    category: "extraction",
    rubric: "ocr",
    cue: /\blabel(l?ed)?\b/i,
  };
}

function endTick(axis: "x" | "y", end: "leftmost" | "rightmost" | "lowest" | "highest"): Template {
  return {
    name: `${end} ${axis} tick`,
    question: `what is the ${end} labelled tick on the ${axis}-axis?`,
    rules: [
      "Go by position on the page, not by value, and give the label as it is written.",
      axisRule(axis),
      SCALE_RULE,
    ],
    category: "extraction",
    rubric: "ocr",
    cue: new RegExp(end, "i"),
  };
}

function tickStep(axis: "x" | "y"): Template {
  return {
    name: `${axis} tick step`,
    question: `what is the difference between neighbouring tick values on the ${axis}-axis?`,
    rules: [axisRule(axis), SCALE_RULE, notApplicable("the tick values are missing, not numbers or not evenly spaced")],
    category: "enumeration",
    rubric: "quant",
    cue: /difference/i,
  };
}

/** CharXiv's 19 descriptive questions in order, in our own wording. */
export const TEMPLATES: readonly Template[] = [
  {
    name: "title",
    question: "what is its title?",
    rules: ["Give the title as it is written.", notApplicable("it has no title, or only a letter")],
    category: "extraction",
    rubric: "title",
    cue: /title/i,
  },
  axisLabel("x"),
  axisLabel("y"),
  endTick("x", "leftmost"),
  endTick("x", "rightmost"),
  endTick("y", "lowest"),
  endTick("y", "highest"),
  tickStep("x"),
  tickStep("y"),
  {
    name: "line count",
    question: "how many lines are plotted?",
    rules: LINE_RULES,
    category: "counting",
    rubric: "quant",
    cue: /\blines?\b/i,
  },
  {
    name: "lines cross",
    question: "do any of the plotted lines cross?",
    rules: ['Answer "Yes" or "No".', ...LINE_RULES],
    category: "pattern",
    rubric: "bool",
    cue: /cross|intersect/i,
  },
  {
    name: "legend size",
    question: "how many entries does the legend have?",
    rules: LEGEND_RULES,
    category: "counting",
    rubric: "quant",
    cue: /legend/i,
  },
  {
    name: "legend entries",
    question: "what are the legend's entries?",
    rules: ["List them as written, top to bottom and then left to right, separated by commas.", ...LEGEND_RULES],
    category: "enumeration",
    rubric: "enum",
    cue: /legend/i,
  },
  {
    name: "colorbar range",
    question: "what is the colorbar's highest tick value minus its lowest?",
    rules: COLORBAR_RULES,
    category: "enumeration",
    rubric: "quant",
    cue: /difference|minus/i,
  },
  {
    name: "colorbar maximum",
    question: "what is the colorbar's highest tick value?",
    rules: COLORBAR_RULES,
    category: "enumeration",
    rubric: "quant",
    cue: /maximum|highest/i,
  },
  {
    name: "trend",
    question: "what is the overall trend of the data from left to right?",
    rules: ["Use a few words, and name each phase if there are several."],
    category: "pattern",
    rubric: "trend",
    cue: /trend/i,
  },
  {
    name: "tick count",
    question: "how many labelled ticks are there on all axes together?",
    rules: ["Ticks on an axis shared between subplots count. Give one total."],
    category: "composition",
    rubric: "quant",
    cue: /total|together/i,
  },
  {
    name: "layout",
    question: "How are the subplots of this figure laid out?",
    rules: ['Answer in the form "rows by columns". A single plot is "1 by 1".'],
    category: "pattern",
    rubric: "layout",
    cue: /layout|laid out|arranged/i,
    wholeFigure: true,
  },
  {
    name: "subplot count",
    question: "How many subplots does this figure have?",
    rules: ["A single plot counts as 1."],
    category: "counting",
    rubric: "quant",
    cue: /subplots/i,
    wholeFigure: true,
  },
];

export function templateFor(qid: number): Template {
  const template = TEMPLATES[qid - 1];
  if (!template) throw new RangeError(`There is no descriptive question ${qid}.`);
  return template;
}

export const SUBSETS = ["descriptive", "reasoning"] as const;
export type Subset = (typeof SUBSETS)[number];
export type Split = "val" | "test";

/** Null for the only plot; else a row and column from 1, or a description. */
export type SubplotLocation = null | { row: number; column: number } | string;

export interface Chart {
  id: number;
  /** An arXiv category, such as `cs`. */
  subject: string;
  /** Two digits. */
  year: string;
  subplots: number;
  location: SubplotLocation;
  /** Answers are null in the test split. */
  descriptive: { qid: number; answer: string | null }[];
  reasoning: { query: string; answer: string | null; type: number; source: number };
}

export interface ChartSet {
  /** The folder or parquet file that it was read from. */
  path: string;
  split: Split;
  charts: Chart[];
  /** Each chart's image file, where there is one. A parquet file's images are unpacked on first use. */
  images(): Promise<Map<number, string>>;
}

export type Rubric =
  "title" | "ocr" | "quant" | "bool" | "enum" | "trend" | "layout" | "textInChart" | "textInGeneral" | "number";

export interface ChartQuestion {
  /** As in the official files: `<figure>_<0..3>`, or `<figure>` for reasoning. Never sent to a model. */
  key: string;
  subset: Subset;
  chart: Chart;
  /** The descriptive template's number, or null for reasoning. */
  qid: number | null;
  /** The question alone, with its location. */
  text: string;
  /** All that the model is told. */
  prompt: string;
  answer: string | null;
  rubric: Rubric;
}

/** `ungraded`: the rules cannot tell and there is no model judge. `failed`: no response, or no valid grading. */
export type Outcome = "right" | "wrong" | "ungraded" | "failed";

export interface Grade {
  outcome: Outcome;
  /** The final answer that was taken from the response. */
  extracted: string;
}

/** One model's responses and grades, by question key. */
export interface AnswerSheet {
  model: string;
  responses: Map<string, string>;
  grades: Map<string, Grade>;
}

/** A single model stands in REF's place. */
export interface Sheets {
  ref: AnswerSheet;
  hyp: AnswerSheet | null;
}

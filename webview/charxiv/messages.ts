import type { ChartReport, NotableAnswer } from "../../src/charxiv/report/types.ts";

export interface ChartTarget {
  view: "charts";
  folder: string;
}

export type ListedAnswer = Pick<NotableAnswer, "key" | "kind" | "figure" | "question">;
export type ChartOverview = Omit<ChartReport, "answers"> & { answers: ListedAnswer[] };

export interface ChartAnswer extends NotableAnswer {
  /** A data URL, or null where the data has no image. */
  image: string | null;
}

export interface ChartCalls {
  chartOverview(input: { folder: string }): ChartOverview;
  retryCharts(input: object): void;
  chartAnswer(input: { folder: string; key: string }): ChartAnswer;
}

export interface ChartTarget {
  view: "charts";
  folder: string;
}

export type ChartCalls = Record<never, never>;

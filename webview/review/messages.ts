export interface ReviewTarget {
  view: "report";
  folder: string;
}

export type ReviewCalls = Record<never, never>;

export interface SearchTarget {
  view: "search";
}

export type SearchCalls = Record<never, never>;

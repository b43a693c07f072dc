import { memoize } from "../language/memo.ts";
import { answers, hasAnswers, type Query, type Recall, recallOf } from "./queries.ts";
import { UnreadableQuery } from "./query-text.ts";
import { buildIndex, type SearchIndex } from "./search-index.ts";
import type { Footage, Hit, SearchResult } from "./types.ts";

export type Searcher = (index: SearchIndex, query: string, top: number) => Promise<SearchResult>;

export interface Batch {
  results: { id: string; text: string; hits: Hit[]; notes: string[] }[];
  /** Over the queries that carry answers. */
  recall: (Recall & { queries: number }) | null;
  /** Queries marked `negative`, and how many of them got a full match. */
  negatives: { queries: number; fullMatches: number } | null;
}

const RECALL_DEPTH = 3;

/** Each video is indexed alone, when a query first asks for it. The empty name stands for all of them. */
export function indexesOf(footage: Footage[]): (video: string) => SearchIndex {
  return memoize((video) => buildIndex(footage.filter(({ name }) => video === "" || name === video)));
}

/** A query that cannot be read gets no hits and a note, and the others go on. */
export async function searchAll(footage: Footage[], queries: Query[], searcher: Searcher, top: number): Promise<Batch> {
  const indexOf = indexesOf(footage);
  const found = await Promise.all(
    queries.map(async (query) => {
      try {
        const { hits, notes } = await searcher(indexOf(query.video ?? ""), query.text, Math.max(top, RECALL_DEPTH));
        return { query, hits, notes };
      } catch (error) {
        if (!(error instanceof UnreadableQuery)) throw error;
        return { query, hits: [], notes: [error.message] };
      }
    }),
  );
  const ranks = found
    .filter(({ query }) => hasAnswers(query))
    .map(({ query, hits }) => hits.findIndex((hit) => answers(hit, query)));
  const negatives = found.filter(({ query }) => query.negative);
  const fullMatches = negatives.filter(({ hits }) => hits[0]?.match === "full").length;
  return {
    results: found.map(({ query: { id, text }, hits, notes }) => ({ id, text, hits: hits.slice(0, top), notes })),
    recall: ranks.length > 0 ? { queries: ranks.length, ...recallOf(ranks) } : null,
    negatives: negatives.length > 0 ? { queries: negatives.length, fullMatches } : null,
  };
}

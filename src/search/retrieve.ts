import { stemOf } from "../language/lemmas.ts";
import type { SearchIndex } from "./search-index.ts";
import type { Term } from "./terms.ts";

export const P = { pow: 2, b: 0.3, ctx: 0.5, decay: 0.6, heard: 0.5, dur: 0.1, opt: 0.7, idf: 1 };

/** For each passage, how surely it holds the term. */
function presence(postings: Map<string, number[]>, term: Term, size: number): Float32Array {
  const weights = new Float32Array(size);
  for (const [form, weight] of term.expansion) {
    for (const position of postings.get(form) ?? []) weights[position] = Math.max(weights[position] ?? 0, weight);
  }
  return weights;
}

/** What the neighbouring passages hold, fading with distance. Captions leave out what the last one said. */
function surroundings({ passages }: SearchIndex, weights: Float32Array): Float32Array {
  const around = new Float32Array(weights.length);
  for (const step of [1, -1]) {
    let carried = 0;
    for (let at = step > 0 ? 0 : passages.length - 1; passages[at]; at += step) {
      if (passages[at]?.footage !== passages[at - step]?.footage) carried = 0;
      around[at] = Math.max(around[at] ?? 0, carried);
      carried = Math.max(carried * P.decay, weights[at] ?? 0);
    }
  }
  return around;
}

export interface Retrieval {
  /** By passage; 0 where no word of the query is found. */
  scores: Float32Array;
  /** By term and passage: how surely the caption shows it. */
  seen: Map<Term, Float32Array>;
}

/** Scores every passage on the words that it shares with the query, the rare ones counting most. */
export function retrieve(index: SearchIndex, terms: Term[]): Retrieval {
  const { passages } = index;
  const size = passages.length;
  const meanLength = passages.reduce((sum, passage) => sum + passage.length, 0) / size || 1;
  const [own, context] = [new Float32Array(size), new Float32Array(size)];
  const seen = new Map(terms.map((term) => [term, presence(index.seen, term, size)]));
  for (const term of new Map(terms.map((term) => [stemOf(term.form), term])).values()) {
    const heard = presence(index.heard, term, size);
    const weights = heard.map((said, at) => Math.max(said * P.heard, seen.get(term)?.[at] ?? 0) ** P.pow);
    const frequency = weights.reduce((sum, weight) => sum + weight, 0);
    const rarity = Math.log(1 + (size - frequency + 0.5) / (frequency + 0.5)) ** P.idf * (term.required ? 1 : P.opt);
    const around = surroundings(index, weights);
    for (let at = 0; at < size; at++) {
      const weight = weights[at] ?? 0;
      own[at] = (own[at] ?? 0) + rarity * weight;
      context[at] = (context[at] ?? 0) + rarity * Math.max(0, (around[at] ?? 0) - weight);
    }
  }
  const scores = own.map((score, at) => {
    const { length = 0, startMs = 0, endMs = 0 } = passages[at] ?? {};
    const total = score / (1 - P.b + (P.b * length) / meanLength) + P.ctx * (context[at] ?? 0);
    return score === 0 ? 0 : total * (Math.max(1000, endMs - startMs) / 10_000) ** P.dur;
  });
  return { scores, seen };
}

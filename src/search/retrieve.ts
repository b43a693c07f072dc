import { formUsage, stemOf } from "../language/lemmas.ts";
import { PARTS, rarity } from "../language/lexicon.ts";
import type { SearchIndex } from "./search-index.ts";
import type { Term } from "./terms.ts";

/** A doubtful synonym is worth far less than the word itself. */
const DOUBT_POWER = 2.5;
const DIALOGUE = 0.5;
const OPTIONAL = 0.5;
/** Two people who describe one moment agree more on its things than on its verbs and adjectives. */
const NOT_A_THING = 0.8;
const LENGTH_PENALTY = 0.3;
const CONTEXT = 0.4;
const CONTEXT_FADE = 0.6;
const CONTEXT_OVERLAP = 0.7;
/** A longer stretch is a little likelier to hold any given moment. */
const DURATION_POWER = 0.08;

/** For each passage, how surely it holds the term. */
function presence(postings: Map<string, number[]>, term: Term, size: number): Float32Array {
  const weights = new Float32Array(size);
  for (const [form, weight] of term.expansion) {
    for (const position of postings.get(form) ?? []) weights[position] = Math.max(weights[position] ?? 0, weight);
  }
  return weights;
}

/** What the neighbouring passages hold, fading with distance. A caption often leaves out what the last one said. */
function surroundings({ passages }: SearchIndex, weights: Float32Array): Float32Array {
  const around = new Float32Array(weights.length);
  for (const step of [1, -1]) {
    let carried = 0;
    for (let at = step > 0 ? 0 : passages.length - 1; at >= 0 && at < passages.length; at += step) {
      if (passages[at]?.footage !== passages[at - step]?.footage) carried = 0;
      around[at] = Math.max(around[at] ?? 0, carried);
      carried = Math.max(carried * CONTEXT_FADE, weights[at] ?? 0);
    }
  }
  return around;
}

/** A few dozen captions say little about which words are common, so rarity in English counts too. */
function importance({ form, required, role }: Term, weights: Float32Array): number {
  const frequency = weights.reduce((sum, weight) => sum + weight, 0);
  const rarityHere = Math.log(1 + (weights.length - frequency + 0.5) / (frequency + 0.5));
  const uses = PARTS.reduce((sum, part) => sum + formUsage(form, part), 0);
  const rarityInEnglish = rarity(uses) ** 0.7;
  return (
    rarityHere * rarityInEnglish * (required ? 1 : OPTIONAL) * (role === "entity" || role === "place" ? 1 : NOT_A_THING)
  );
}

export interface Retrieval {
  /** By passage; 0 where nothing of the query is found. */
  scores: Float32Array;
  /** By term and passage: how surely the caption shows it. */
  seen: Map<Term, Float32Array>;
}

/** Scores every passage on the meanings that it shares with the query, the rare ones counting most. */
export function retrieve(index: SearchIndex, terms: Term[]): Retrieval {
  const { passages } = index;
  const size = passages.length;
  const [own, context] = [new Float32Array(size), new Float32Array(size)];
  const seen = new Map(terms.map((term) => [term, presence(index.seen, term, size)]));
  for (const [term, shown] of new Map([...seen].map((entry) => [stemOf(entry[0].form), entry])).values()) {
    const heard = presence(index.heard, term, size);
    const weights = heard.map((said, at) => Math.max(said * DIALOGUE, shown[at] ?? 0) ** DOUBT_POWER);
    const [worth, around] = [importance(term, weights), surroundings(index, weights)];
    weights.forEach((weight, at) => {
      own[at] = (own[at] ?? 0) + worth * weight;
      context[at] = (context[at] ?? 0) + worth * Math.max(0, (around[at] ?? 0) - CONTEXT_OVERLAP * weight);
    });
  }
  const meanLength = passages.reduce((sum, passage) => sum + passage.length, 0) / size || 1;
  const scores = own.map((score, at) => {
    const passage = passages[at];
    if (score === 0 || !passage) return 0;
    const total = score / (1 + LENGTH_PENALTY * (passage.length / meanLength - 1)) + CONTEXT * (context[at] ?? 0);
    return total * Math.max(1, (passage.endMs - passage.startMs) / 1000) ** DURATION_POWER;
  });
  return { scores, seen };
}

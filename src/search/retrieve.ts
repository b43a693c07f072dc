import { formUsage, stemOf } from "../language/lemmas.ts";
import { PARTS, rarity } from "../language/lexicon.ts";
import { type Cues, cueAgreement } from "./cues.ts";
import type { SearchIndex } from "./search-index.ts";
import type { Term } from "./terms.ts";
import { PROOF } from "./vocabulary.ts";

/** A doubtful synonym is worth far less than the word itself. */
const DOUBT_POWER = 2.2;
/** Words that are said count for less than the same things seen. */
const DIALOGUE = 0.5;
const OPTIONAL = 0.5;
/** Two people who describe one moment agree more on its things than on its verbs and adjectives. */
const NOT_A_THING = 0.8;
const LENGTH_PENALTY = 0.3;
const CONTEXT = 0.4;
const CONTEXT_FADE = 0.6;
const CONTEXT_OVERLAP = 0.5;
/** A longer stretch is a little likelier to hold any given moment. */
const DURATION_POWER = 0.08;

function weightsIn(
  postings: Map<string, number[]>,
  term: Term,
  weights: Float32Array,
  worth: (sureness: number) => number,
): Float32Array {
  for (const [form, sureness] of term.expansion) {
    const weight = worth(sureness);
    for (const position of postings.get(form) ?? []) if (weight > (weights[position] ?? 0)) weights[position] = weight;
  }
  return weights;
}

/** For each passage, how surely its caption has the term. */
export function presence(index: SearchIndex, term: Term): Float32Array {
  return weightsIn(index.seen, term, new Float32Array(index.passages.length), (sureness) => sureness);
}

/** What the neighbouring passages hold, fading with distance. A caption often leaves out what the last one said. */
function surroundings(weights: Float32Array, opensScene: Uint8Array): Float32Array {
  const around = new Float32Array(weights.length);
  for (let at = 1; at < weights.length; at++) {
    if (!opensScene[at]) around[at] = Math.max((around[at - 1] ?? 0) * CONTEXT_FADE, weights[at - 1] ?? 0);
  }
  for (let at = weights.length - 2, carried = 0; at >= 0; at--) {
    carried = opensScene[at + 1] ? 0 : Math.max(carried * CONTEXT_FADE, weights[at + 1] ?? 0);
    if (carried > (around[at] ?? 0)) around[at] = carried;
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

/** By the position of each passage, and of each utterance. */
export type Scores = Record<"seen" | "heard", Float32Array>;

/** Scores the meanings that each text shares with the query, the rare ones counting most. 0 for none. */
export function retrieve(index: SearchIndex, terms: Term[], asked: Cues): Scores {
  const { passages, opensScene, meanLength, dialogue } = index;
  const size = passages.length;
  const [scores, context] = [new Float32Array(size), new Float32Array(size)];
  const heard = new Float32Array(dialogue.utterances.length);
  for (const term of new Map(terms.map((term) => [stemOf(term.form), term])).values()) {
    const weights = weightsIn(index.seen, term, new Float32Array(size), (sureness) => sureness ** DOUBT_POWER);
    const [worth, around] = [importance(term, weights), surroundings(weights, opensScene)];
    const said = weightsIn(dialogue.heard, term, new Float32Array(heard.length), (sureness) =>
      sureness < PROOF ? 0 : sureness ** DOUBT_POWER,
    );
    for (let at = 0; at < heard.length; at++) heard[at] = (heard[at] ?? 0) + DIALOGUE * worth * (said[at] ?? 0);
    for (let at = 0; at < size; at++) {
      const weight = weights[at] ?? 0;
      scores[at] = (scores[at] ?? 0) + worth * weight;
      context[at] = (context[at] ?? 0) + worth * Math.max(0, (around[at] ?? 0) - CONTEXT_OVERLAP * weight);
    }
  }
  for (const { position, length, startMs, endMs, cues } of passages) {
    const own = scores[position] ?? 0;
    if (own === 0) continue;
    const total = own / (1 + LENGTH_PENALTY * (length / meanLength - 1)) + CONTEXT * (context[position] ?? 0);
    scores[position] = total * cueAgreement(asked, cues) * Math.max(1, (endMs - startMs) / 1000) ** DURATION_POWER;
  }
  return { seen: scores, heard };
}

import { paraphrasesOf } from "./format-verbs.ts";
import { conceptOf, type Part, rarity, sensesOf } from "./lexicon.ts";
import { memoize } from "./memo.ts";

/** A part of speech and a lemma: `n:forklift`, `v:pick_up`. */
export type Word = `${Part}:${string}`;

export function word(part: Part, lemma: string): Word {
  return `${part}:${lemma}`;
}

export function lemmaIn(text: Word): string {
  return text.slice(2);
}

/** Each key with how surely (0 to 1) it holds. */
type Weights = Map<string, number>;

/** Keys are concepts, verbs, and `=lemma` for the spelling itself, which gives unknown words a meaning too. */
export interface Meaning {
  /** Its senses. */
  own: [key: string, weight: number][];
  /** What it may also be called: itself, derived forms (surf for surfer), near synonyms and broader terms. */
  implied: Weights;
  opposites: Set<string>;
  /** Stems from its definitions: "water" for "lake". */
  associated: Weights;
  /** Higher for words that tell more. */
  rarity: number;
}

const RARE_SENSE = 0.1;
const SYNONYM = 0.85;
const BROADER = 0.9;
/** Nouns have long chains of broader terms that stay true (llama, mammal, animal). Verbs' meanings drift quickly. */
const STEP_UP = { noun: 0.975, verb: 0.92 };

/** WordNet's files of things that a camera can see: animals, artifacts, bodies, food, people, plants and so on. */
export const VISIBLE_FILES = new Set([3, 5, 6, 8, 13, 17, 18, 20, 27]);

/** Nearly everything is one of these, so naming them says nothing. */
const TOO_BROAD: Word[] = [
  "n:entity",
  "n:physical_entity",
  "n:abstraction",
  "n:object",
  "n:artifact",
  "n:instrumentality",
];
const TOO_BROAD_VERBS = ["move", "change", "act", "make", "be", "interact"];
let tooBroad: Set<string> | undefined;

function isTooBroad(concept: string): boolean {
  tooBroad ??= new Set(
    [
      ...TOO_BROAD.flatMap((noun) => sensesOf(lemmaIn(noun), "n").slice(0, 1)),
      ...TOO_BROAD_VERBS.flatMap((lemma) => sensesOf(lemma, "v").slice(0, 3)),
    ].map((sense) => sense.concept),
  );
  return tooBroad.has(concept);
}

export function raise(weights: Weights, key: string, weight: number): boolean {
  const higher = weight > (weights.get(key) ?? 0);
  if (higher) weights.set(key, weight);
  return higher;
}

function climb(implied: Weights, concept: string, weight: number): void {
  for (const parent of conceptOf(concept).broader) {
    if (isTooBroad(parent) || !raise(implied, parent, weight)) continue;
    climb(implied, parent, weight * STEP_UP[parent.startsWith("n") ? "noun" : "verb"]);
  }
}

export const meaningOf: (text: Word) => Meaning = memoize((text): Meaning => {
  const senses = sensesOf(text.slice(2), text.charAt(0) as Part);
  const likelihoods = senses.map(
    ({ concept, count }, rank) => (count + 2 / (rank + 1)) * (VISIBLE_FILES.has(conceptOf(concept).category) ? 3 : 1),
  );
  const highest = Math.max(...likelihoods);
  const spelling = `=${text.slice(2)}`;
  const meaning: Meaning = {
    own: [[spelling, 1]],
    implied: new Map([[spelling, 1]]),
    opposites: new Set(),
    associated: new Map(),
    rarity: rarity(senses.reduce((sum, { count }) => sum + count + 1, 0)),
  };
  for (const [rank, { concept }] of senses.entries()) {
    const share = (likelihoods[rank] ?? 0) / highest;
    if (share < RARE_SENSE) continue;
    const weight = share ** 0.25;
    const { related, definition, opposites } = conceptOf(concept);
    meaning.own.push([concept, weight]);
    climb(meaning.implied, concept, weight * BROADER);
    // A noun derived from a noun is another thing: a cyclist is no bicycle.
    const derived = related.filter((other) => !(other.startsWith("n") && concept.startsWith("n")));
    for (const other of [concept, ...derived]) raise(meaning.implied, other, weight * SYNONYM);
    for (const stem of definition) raise(meaning.associated, stem, weight ** 2);
    for (const other of opposites) meaning.opposites.add(other);
  }
  if (text.startsWith("v")) {
    meaning.own.push([text, 1]);
    for (const other of paraphrasesOf(text.slice(2))) raise(meaning.implied, word("v", other), SYNONYM);
  }
  for (const concept of meaning.opposites) meaning.implied.delete(concept);
  meaning.own.sort((a, b) => b[1] - a[1]);
  return meaning;
}, 30_000);

/** How surely one of the senses is among the weights. */
export function overlap({ own }: Meaning, weights: Weights): number {
  let best = 0;
  for (const [key, weight] of own) {
    if (weight <= best) break;
    best = Math.max(best, weight * (weights.get(key) ?? 0));
  }
  return best;
}

export function areOpposites(a: Word, b: Word): boolean {
  const { opposites } = meaningOf(a);
  return opposites.size > 0 && lemmaIn(a) !== lemmaIn(b) && meaningOf(b).own.some(([key]) => opposites.has(key));
}

/** How surely (0 to 1) whatever is `specific` may also be called `general`: a llama is an animal, and not the reverse. */
export function implies(specific: Word, general: Word): number {
  return overlap(meaningOf(general), meaningOf(specific).implied);
}

/** How surely two words can name the same thing: they are synonyms, or one is the broader term. */
export function likeness(a: Word, b: Word): number {
  if (a === b) return 1;
  const [first, second] = [meaningOf(a), meaningOf(b)];
  const fit = Math.max(overlap(first, second.implied), overlap(second, first.implied));
  return fit > 0 && areOpposites(a, b) ? 0 : fit;
}

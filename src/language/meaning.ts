import { conceptOf, type Part, sensesOf } from "./lexicon.ts";
import { memoize } from "./memo.ts";

/** A part of speech and a lemma: `n:forklift`, `v:pick_up`. */
export type Word = `${Part}:${string}`;

export function word(part: Part, lemma: string): Word {
  return `${part}:${lemma}`;
}

export function lemmaIn(text: Word): string {
  return text.slice(2);
}

/** Concepts, each with how surely (0 to 1) the word stands for it. */
type Weights = Map<string, number>;

export interface Meaning {
  own: Weights;
  /** Derived forms and near synonyms: surfer for surf. */
  related: Weights;
  broader: Weights;
  /** Stems, and not concepts: "water" for "lake". */
  definition: Weights;
  opposites: Set<string>;
}

const RARE_SENSE = 0.1;
const STEP_UP = 0.95;
const RELATED = 0.85;
const BROADER = 0.9;

/** Nearly everything is one of these, so naming them says nothing. */
const TOO_BROAD = ["entity", "physical_entity", "abstraction", "object", "whole", "artifact", "instrumentality"];
let tooBroad: Set<string | undefined> | undefined;

function raise(weights: Weights, concept: string, weight: number): boolean {
  const higher = weight > (weights.get(concept) ?? 0);
  if (higher) weights.set(concept, weight);
  return higher;
}

function climb(weights: Weights, concept: string, weight: number): void {
  tooBroad ??= new Set(TOO_BROAD.map((lemma) => sensesOf(lemma, "n")[0]?.concept));
  for (const parent of conceptOf(concept).broader) {
    if (!tooBroad.has(parent) && raise(weights, parent, weight)) climb(weights, parent, weight * STEP_UP);
  }
}

/** WordNet's files of things that a camera can see: animals, artifacts, bodies, food, people, plants and so on. */
const VISIBLE = new Set([3, 5, 6, 8, 13, 17, 18, 20, 27]);

export const meaningOf: (text: Word) => Meaning = memoize((text): Meaning => {
  const senses = sensesOf(text.slice(2), text.charAt(0) as Part);
  const likelihoods = senses.map(
    ({ concept, count }, rank) => (count + 2 / (rank + 1)) * (VISIBLE.has(conceptOf(concept).category) ? 3 : 1),
  );
  const highest = Math.max(...likelihoods);
  const meaning: Meaning = { own: new Map(), related: new Map(), broader: new Map(), definition: new Map(), opposites: new Set() };
  senses.forEach(({ concept }, rank) => {
    const share = (likelihoods[rank] ?? 0) / highest;
    if (share < RARE_SENSE) return;
    const weight = share ** 0.25;
    meaning.own.set(concept, weight);
    climb(meaning.broader, concept, weight * BROADER);
    for (const other of conceptOf(concept).related) raise(meaning.related, other, weight * RELATED);
    for (const stem of conceptOf(concept).definition) raise(meaning.definition, stem, share ** 0.5);
    for (const other of conceptOf(concept).opposites) meaning.opposites.add(other);
  });
  return meaning;
});

function overlap(few: Weights, many: Weights): number {
  let best = 0;
  for (const [concept, weight] of few) best = Math.max(best, weight * (many.get(concept) ?? 0));
  return best;
}

export function areOpposites(a: Word, b: Word): boolean {
  const { own } = meaningOf(b);
  return lemmaIn(a) !== lemmaIn(b) && [...meaningOf(a).opposites].some((concept) => own.has(concept));
}

/** How surely (0 to 1) whatever is `specific` may also be called `general`: a llama is an animal, and not the reverse. */
export function implies(specific: Word, general: Word): number {
  if (lemmaIn(specific) === lemmaIn(general)) return 1;
  const [from, { own }] = [meaningOf(specific), meaningOf(general)];
  const weight = Math.max(RELATED * overlap(own, from.own), overlap(own, from.related), overlap(own, from.broader));
  return weight > 0 && areOpposites(specific, general) ? 0 : weight;
}

const likenesses = memoize(
  (a) => memoize((b) => Math.max(implies(a as Word, b as Word), implies(b as Word, a as Word)), 2000),
  2000,
);

/** How surely two words can name the same thing: they are synonyms, or one is the broader term. */
export function likeness(a: Word, b: Word): number {
  return likenesses(a)(b);
}

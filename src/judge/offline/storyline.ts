import type { Word } from "../../language/meaning.ts";

// Long narratives share few whole events, so their order is also read from where each tells of the same things.

const MOST_WORDS = 150;
/** Faithful retellings have up to this share of their pairs of words out of order. */
const USUAL_DISORDER = 0.35;
/** As many pairs in order are assumed, so that a few words decide little. */
const ASSUMED_PAIRS = 5;

/** Each word with the sentences that use it. */
export type Storyline = Map<Word, number[]>;

export function storylineOf(sentences: Word[][]): Storyline {
  const storyline: Storyline = new Map();
  for (const [at, words] of sentences.entries())
    for (const word of words) storyline.set(word, [...(storyline.get(word) ?? []), at]);
  return storyline;
}

/** How much more of the story is out of order than in a faithful retelling: 0 to about 0.6. */
export function disorder(truth: Storyline, candidate: Storyline): number {
  const middle = (places: number[]): number => places[places.length >> 1] ?? 0;
  // A word that is used all through has no one place.
  const shared = [...truth].slice(0, MOST_WORDS).flatMap(([word, told]) => {
    const retold = candidate.get(word);
    return retold
      ? { told: middle(told), retold: middle(retold), weight: 1 / Math.max(told.length, retold.length) }
      : [];
  });
  let [swapped, all] = [0, ASSUMED_PAIRS];
  for (const a of shared) {
    for (const b of shared) {
      if (a.told >= b.told || a.retold === b.retold) continue;
      all += a.weight * b.weight;
      if (a.retold > b.retold) swapped += a.weight * b.weight;
    }
  }
  return Math.max(0, swapped / all - USUAL_DISORDER);
}

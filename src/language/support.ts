import { stemOf } from "./lemmas.ts";
import { lemmaIn, meaningOf, overlap, raise, type Word } from "./meaning.ts";

const SAME_STEM = 0.9;
/** One word is in the other's definition, as "water" is in that of "lake". */
const ASSOCIATED = 0.7;
/** "Animal" for a llama is true, and says less. */
const VAGUER = 0.5;

/** A measure (0 to 1) of how far any of these words says what a given word says. Its cost does not grow with them. */
export function supportFrom(words: Iterable<Word>): (word: Word) => number {
  const weights = {
    own: new Map<string, number>(),
    implied: new Map<string, number>(),
    associated: new Map<string, number>(),
  };
  const stems = new Map<string, number>();
  for (const word of words) {
    const meaning = meaningOf(word);
    for (const link of ["own", "implied", "associated"] as const) {
      for (const [key, weight] of meaning[link]) raise(weights[link], key, weight);
    }
    stems.set(stemOf(lemmaIn(word)), 1);
  }
  return (word) => {
    const [meaning, stem] = [meaningOf(word), stemOf(lemmaIn(word))];
    let best = Math.max(overlap(meaning, weights.implied), stems.has(stem) ? SAME_STEM : 0);
    if (best >= ASSOCIATED) return best;
    best = Math.max(best, ASSOCIATED * (weights.associated.get(stem) ?? 0));
    for (const [key, weight] of meaning.associated) best = Math.max(best, ASSOCIATED * weight * (stems.get(key) ?? 0));
    for (const [key, weight] of meaning.implied) best = Math.max(best, VAGUER * weight * (weights.own.get(key) ?? 0));
    return best;
  };
}

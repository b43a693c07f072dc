import { stemOf } from "./lemmas.ts";
import { lemmaIn, meaningOf, overlap, raise, type Word } from "./meaning.ts";
import { memoize } from "./memo.ts";

const SAME_STEM = 0.9;
/** One word is in the other's definition, as "water" is in that of "lake". */
const ASSOCIATED = 0.7;
/** "Animal" for a llama is true, and says less. */
const VAGUER = 0.5;

const LISTS_REMEMBERED = 256;

/** The meanings of a list of words as one. Neighbouring chunks often use the same words. */
const pooled = memoize((list) => {
  const pool: Record<"own" | "implied" | "associated" | "stems", Map<string, number>> = {
    own: new Map(),
    implied: new Map(),
    associated: new Map(),
    stems: new Map(),
  };
  for (const word of list.split(" ").filter(Boolean) as Word[]) {
    const meaning = meaningOf(word);
    for (const link of ["own", "implied", "associated"] as const) {
      for (const [key, weight] of meaning[link]) raise(pool[link], key, weight);
    }
    pool.stems.set(stemOf(lemmaIn(word)), 1);
  }
  return pool;
}, LISTS_REMEMBERED);

/** A measure (0 to 1) of how far any of these words says what a given word says. Its cost does not grow with them. */
export function supportFrom(words: Iterable<Word>): (word: Word) => number {
  const known = new Set(words);
  let weights: ReturnType<typeof pooled> | undefined;
  return (word) => {
    if (known.has(word)) return 1;
    weights ??= pooled([...known].sort().join(" "));
    const { stems } = weights;
    const [meaning, stem] = [meaningOf(word), stemOf(lemmaIn(word))];
    let best = Math.max(overlap(meaning, weights.implied), stems.has(stem) ? SAME_STEM : 0);
    if (best >= ASSOCIATED) return best;
    best = Math.max(best, ASSOCIATED * (weights.associated.get(stem) ?? 0));
    for (const [key, weight] of meaning.associated) best = Math.max(best, ASSOCIATED * weight * (stems.get(key) ?? 0));
    for (const [key, weight] of meaning.implied) best = Math.max(best, VAGUER * weight * (weights.own.get(key) ?? 0));
    return best;
  };
}

import { mean, sum } from "../../platform/arithmetic.ts";

export const MOST_CHUNKS = 200;
const LONGEST_READ = 5000;
/** Unrelated texts get this far from chance once in 1,000 times, and in 100. A part has fewer chunks to show it with. */
const STANDARD_ERRORS = { whole: 3.09, part: 2.33 };
export type Extent = keyof typeof STANDARD_ERRORS;

type Weights = Map<string, number>;

/** Each text's words, weighted by their rarity among these texts and scaled to length 1. */
function weigh(texts: string[]): Weights[] {
  const words = texts.map(
    (text) =>
      new Set(
        text
          .slice(0, LONGEST_READ)
          .toLowerCase()
          .match(/\p{Script=Han}|\p{L}{3,}/gu),
      ),
  );
  const uses = new Map<string, number>();
  for (const own of words) for (const word of own) uses.set(word, (uses.get(word) ?? 0) + 1);
  return words.map((own) => {
    const rarities = [...own].map((word) => [word, Math.log(texts.length / (uses.get(word) ?? 1))] as const);
    const length = Math.sqrt(sum(rarities.map(([, rarity]) => rarity ** 2))) || 1;
    return new Map(rarities.map(([word, rarity]) => [word, rarity / length]));
  });
}

function likeness(a: Weights, b: Weights): number {
  let total = 0;
  for (const [word, weight] of a) total += weight * (b.get(word) ?? 0);
  return total;
}

/**
 * Whether putting another chunk's caption in a caption's place would be a loss: that is, whether REF's captions fit
 * their own chunk's GT better than chance explains. It ranks them by their words, so it needs no judge.
 */
export function fitsItsOwnChunks(all: { gt: string; ref: string }[], extent: Extent): boolean {
  const chunks = all.filter((_, at) => at % Math.ceil(all.length / MOST_CHUNKS) === 0);
  if (chunks.length < 2) return false;
  const captions = weigh(chunks.map(({ ref }) => ref));
  const ranks = weigh(chunks.map(({ gt }) => gt)).map((truth, at) => {
    const fits = captions.map((caption) => likeness(truth, caption));
    return sum(fits.map((fit) => Math.sign((fits[at] ?? 0) - fit))) / (chunks.length - 1);
  });
  // By chance a rank is uniform from -1 to 1, with a variance of a third.
  return mean(ranks) * Math.sqrt(3 * chunks.length) > STANDARD_ERRORS[extent];
}

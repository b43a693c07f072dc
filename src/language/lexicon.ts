import { readFileSync } from "node:fs";
import { installedPath } from "../platform/locations.ts";
import { memoize } from "./memo.ts";

// The lexicon is WordNet, compacted by scripts/build-lexicon.ts. Its lines are sorted and searched in place,
// so loading it costs one read.

/** Noun, verb, adjective or adverb. */
export const PARTS = ["n", "v", "a", "r"] as const;
export type Part = (typeof PARTS)[number];

export interface Sense {
  /** The id of a concept; its first letter is the part of speech. */
  concept: string;
  /** How often WordNet's tagged corpus uses the word in this sense. */
  count: number;
}

export interface Concept {
  /** The number of WordNet's lexicographer file. */
  category: number;
  broader: string[];
  /** Derived forms and near synonyms. */
  related: string[];
  /** The stems of the telling words in its definition. */
  definition: string[];
  opposites: string[];
}

let lexicon: string | undefined;

function cellsOf(key: string): string[][] {
  lexicon ??= readFileSync(installedPath("dist", "lexicon.txt"), "latin1");
  let [low, high] = [0, lexicon.length];
  while (low < high) {
    const start = lexicon.lastIndexOf("\n", ((low + high) >> 1) - 1) + 1;
    const tab = lexicon.indexOf("\t", start);
    const end = lexicon.indexOf("\n", tab);
    const found = lexicon.slice(start, tab);
    if (found === key) {
      const cells = lexicon.slice(tab + 1, end).split("\t");
      return cells.map((cell) => (cell === "" ? [] : cell.split(" ")));
    }
    if (found < key) low = end + 1;
    else high = start;
  }
  return [];
}

const allSenses = memoize((lemma): Sense[] =>
  (cellsOf(lemma)[0] ?? []).map((cell) => {
    const [concept = "", count = 0] = cell.split(":");
    return { concept, count: Number(count) };
  }),
);

/** The commonest first. The words of a phrase are joined by `_`. */
export function sensesOf(lemma: string, part: Part): Sense[] {
  return lemma.startsWith("#") ? [] : allSenses(lemma).filter((sense) => sense.concept.startsWith(part));
}

export const conceptOf = memoize((id): Concept => {
  const [category = [], broader = [], related = [], definition = [], opposites = []] = cellsOf(`#${id}`);
  return { category: Number(category[0]), broader, related, definition, opposites };
});

/** How much a word tells, from how often the tagged corpus uses it: from 1 for the commonest to about 8. */
export function rarity(uses: number): number {
  return Math.max(1, Math.log(20_000 / (5 + uses)));
}

/** How common the lemma is as this part of speech; 0 when it never is one. */
export function usage(lemma: string, part: Part): number {
  return sensesOf(lemma, part).reduce((sum, sense) => sum + sense.count + 1, 0);
}

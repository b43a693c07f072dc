import { compoundOf } from "./lemmas.ts";
import { type Word, word } from "./meaning.ts";
import { isPhysical } from "./noun-kinds.ts";
import type { Token } from "./tag-repair.ts";
import { isEmptyWord, nounWord } from "./word-classes.ts";

/** A noun phrase: "a tall warehouse worker". */
export interface Thing {
  head: Word;
  modifiers: Word[];
  /** What it wears, or is said not to: "in an orange vest", "without a helmet". */
  details: Thing[];
  negated: boolean;
  /** How many, where a number says so or the noun is singular. */
  count?: number | "singular" | undefined;
  quote: string;
}

function wordOf({ tag, lemma }: Token): Word {
  return tag === "ADJ" ? word("a", lemma) : nounWord(lemma);
}

/** Things in a row after a plural are a list that lost its commas, since a plural seldom describes the next noun. */
function splitList(run: Token[]): Token[][] {
  const items: Token[][] = [[]];
  for (const [index, token] of run.entries()) {
    items.at(-1)?.push(token);
    const next = run[index + 1];
    const ends = next && token.tag === "NOUN" && isPhysical(wordOf(token));
    if (ends && !compoundOf(token.form, next.lemma, "n")) items.push([]);
  }
  const head = items[0]?.at(-1);
  return head?.form === head?.lemma ? [run] : items;
}

/** The things that a run of adjectives and nouns names. `number` stands before them, or is 0. */
export function readThings(run: Token[], sentence: string, negated: boolean, number: number): Thing[] {
  return splitList(run).flatMap((tokens, at) => {
    const words = tokens.map(wordOf).filter((text) => !isEmptyWord(text));
    const head = words.findLast((text) => text.startsWith("n"));
    const quote = sentence.slice(tokens[0]?.start, tokens.at(-1)?.end);
    const isSingular = tokens.every(({ form, lemma }) => form === lemma && form !== "people");
    const count = isSingular ? "singular" : (at === 0 && number) || undefined;
    return head ? { head, modifiers: words.filter((text) => text !== head), details: [], negated, count, quote } : [];
  });
}

import { compoundOf, formUsage, lemmaOf } from "./lemmas.ts";
import { PARTS } from "./lexicon.ts";
import { type Word, word } from "./meaning.ts";
import { memoize } from "./memo.ts";
import { isMark, splitWords } from "./sentences.ts";
import { FUNCTION_WORDS, isColour, nounWord, PARTICLES } from "./word-classes.ts";

/** One way to understand a form out of context, and how likely (0 to 1) it is beside the likeliest. */
export interface Reading {
  word: Word;
  weight: number;
}

const UNLIKELY = 0.05;

/** "Leaves" is the verb "leave" or the noun "leaf". The likeliest first; an unknown form is a noun. */
export const readingsOf: (form: string) => Reading[] = memoize((form) => {
  const uses = PARTS.map((part) => formUsage(form, part));
  const most = Math.max(...uses);
  if (most === 0) return [{ word: nounWord(form), weight: 1 }];
  // In a caption, "white" is a colour and no person.
  if (isColour(word("a", form)) && formUsage(form, "a") === most) return [{ word: word("a", form), weight: 1 }];
  return PARTS.flatMap((part, index) => {
    const [share, lemma] = [(uses[index] ?? 0) / most, lemmaOf(form, part)];
    return share < UNLIKELY ? [] : { word: part === "n" ? nounWord(lemma) : word(part, lemma), weight: share ** 0.1 };
  }).sort((a, b) => b.weight - a.weight);
});

/** Names and slips of the pen are unknown words too, so most of the text has to be, and more than `tolerated` words. */
export function isForeign(text: string, tolerated: number, isKnown: (form: string) => boolean = () => false): boolean {
  const forms = splitWords(text).filter((form) => /\p{L}/u.test(form));
  const unknown = forms.filter((form) => !isEnglish(form) && !isKnown(form));
  const otherScript = unknown.some((form) => /[^\p{sc=Latin}\p{N}\p{M}]/u.test(form));
  return otherScript
    ? unknown.length * 2 >= forms.length
    : unknown.length * 2 > forms.length && unknown.length > tolerated;
}

function isEnglish(form: string): boolean {
  return FUNCTION_WORDS.has(form) || PARTS.some((part) => formUsage(form, part) > 0);
}

export function hasContent(text: string): boolean {
  return splitWords(text).some((form) => !isMark(form) && !FUNCTION_WORDS.has(form));
}

/** An inflected form that is more often a verb than a noun. */
export function looksLikeVerb(form: string): boolean {
  return lemmaOf(form, "v") !== form && formUsage(form, "v") > formUsage(form, "n");
}

const compounds = memoize((pair): string => {
  const [first = "", second = ""] = pair.split(" ");
  if (PARTICLES.has(second)) return compoundOf(lemmaOf(first, "v"), second, "v") ?? "";
  return compoundOf(first, lemmaOf(second, "n"), "n") ?? "";
});

/** The one term that two neighbouring forms make ("picks up", "fire trucks"), or an empty string. */
export function joinedForm(first: string, second: string): string {
  return compounds(`${first} ${second}`);
}

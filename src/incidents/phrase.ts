import { lemmaOf, stemOf } from "../language/lemmas.ts";
import { implies, word } from "../language/meaning.ts";
import { memoize } from "../language/memo.ts";
import { joinedForm, readingsOf } from "../language/readings.ts";
import { isMark } from "../language/sentences.ts";
import { FUNCTION_WORDS, isEmptyWord, NEGATIONS, PARTICLES } from "../language/word-classes.ts";
import { type ScannedWord, scanWords } from "./denial.ts";

const SAME_MEANING = 0.7;
const BROADER_TERM = 0.6;
/** A phrase this long may lose one word in five to rewording. */
const SHARE_OF_WORDS = 0.8;
const CARRIES_NO_MEANING = /^(?:e\d+|missing|lack\w*|wear(?:s|ing)?|worn|yes)$/;

/** "Hard hat" is one term, so that it can mean a helmet. */
const termsOf = memoize((text): ScannedWord[] => {
  const terms: ScannedWord[] = [];
  let previous = "";
  for (const { form, stance } of scanWords(text)) {
    const compound = previous && joinedForm(previous, form);
    const isEmpty = readingsOf(form).every((reading) => isEmptyWord(reading.word)) || CARRIES_NO_MEANING.test(form);
    const isLink = isMark(form) || FUNCTION_WORDS.has(form) || NEGATIONS.has(form) || PARTICLES.has(form);
    if (compound && !PARTICLES.has(form)) terms.splice(-1, 1, { form: compound, stance });
    else if (!isLink && !isEmpty) terms.push({ form, stance });
    previous = compound || isLink || isEmpty ? "" : form;
  }
  return terms;
});

/** "Worker" says "person", and "helmet" says "hard hat". */
const means = memoize((pair): boolean => {
  const [said = "", wanted = ""] = pair.split(" ");
  if (stemOf(said) === stemOf(wanted) || said.replace(/[_-]/, "") === wanted.replace(/[_-]/, "")) return true;
  // A compound is so narrow that its broader term is what people write for it.
  if (/[_-]/.test(wanted) && implies(word("n", wanted), word("n", lemmaOf(said, "n"))) >= BROADER_TERM) return true;
  return readingsOf(said).some((a) => readingsOf(wanted).some((b) => implies(a.word, b.word) >= SAME_MEANING));
});

export function countTerms(phrase: string): number {
  return termsOf(phrase).length;
}

/** Whether a sentence says what a phrase such as "no hard hat" or "a door is left open" says, in any order. */
export function says(sentence: string, phrase: string): boolean {
  const [said, wanted] = [termsOf(sentence), termsOf(phrase)];
  const found = wanted.filter(({ form, stance }) =>
    said.some((term) => term.stance === stance && means(`${term.form} ${form}`)),
  );
  return wanted.length > 0 && found.length >= SHARE_OF_WORDS * wanted.length;
}

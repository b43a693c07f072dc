import { conceptOf } from "./lexicon.ts";
import { implies, meaningOf, VISIBLE_FILES, type Word, word } from "./meaning.ts";
import { memoize } from "./memo.ts";

// What a noun names, by the files that WordNet sorts its senses into.

const ARTIFACT_FILE = 6;
const BODY_FILE = 8;
const PEOPLE_FILE = 18;
/** Attributes, thoughts, feelings, motives, amounts, relations, shapes, states and times. */
const ABSTRACT_FILES = new Set([7, 9, 12, 16, 23, 24, 25, 26, 28]);
/** The lexicon would take the "s" of "at 10 s" for sulphur. */
const TIME_UNIT = /^n:(m?s|secs?|mins?|hrs?)$/;

/** The likeliest first. */
const filesOf = memoize((noun): number[] =>
  meaningOf(noun as Word).own.flatMap(([key]) => (key.startsWith("=") ? [] : conceptOf(key).category)),
);

/** Whether it usually names something that can be touched. An unknown word is taken to. */
export function isPhysical(noun: Word): boolean {
  const [likeliest] = filesOf(noun);
  return likeliest === undefined || VISIBLE_FILES.has(likeliest);
}

/** A crowd, a sign or smoke may be an entity. Tension and hands are not. */
export function mayBeEntity(noun: Word): boolean {
  if (TIME_UNIT.test(noun)) return false;
  const files = filesOf(noun);
  const [likeliest = 0] = files;
  const isPartOrIdea = likeliest === BODY_FILE || ABSTRACT_FILES.has(likeliest);
  return !isPartOrIdea || files.includes(ARTIFACT_FILE);
}

/** "Man" and "girl" tell only sex and age, so either may be the "worker" or "customer" of another caption. */
export const personKind: (noun: Word) => "by looks" | "by role" | "no person" = memoize((key) => {
  const noun = key as Word;
  if (filesOf(noun)[0] !== PEOPLE_FILE) return "no person";
  return (["n:male", "n:female", "n:adult", "n:juvenile"] as const).some((group) => implies(noun, group) > 0.85)
    ? "by looks"
    : "by role";
});

/** `a:male` for "boy". */
export const sexOf: (noun: Word) => Word[] = memoize((noun) =>
  ["male", "female"].flatMap((sex) => (implies(noun as Word, word("n", sex)) > 0.75 ? word("a", sex) : [])),
);

export function isClothing(noun: Word): boolean {
  return implies(noun, "n:clothing") > 0.7;
}

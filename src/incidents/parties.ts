import type { Caption } from "../captions/types.ts";
import { lemmaOf } from "../language/lemmas.ts";
import { likeness, type Word } from "../language/meaning.ts";
import { personKind, sexOf } from "../language/noun-kinds.ts";
import { splitWords } from "../language/sentences.ts";
import { FUNCTION_WORDS, nounWord } from "../language/word-classes.ts";
import { once } from "../platform/once.ts";

function peopleIn(text: string): Word[] {
  const nouns = splitWords(text).flatMap((form) => (FUNCTION_WORDS.has(form) ? [] : nounWord(lemmaOf(form, "n"))));
  return nouns.filter((noun) => personKind(noun) !== "no person");
}

/** A man may be the worker. He is not the woman, and the driver is not the courier. */
function areTwo(a: Word, b: Word): boolean {
  const [[first], [second]] = [sexOf(a), sexOf(b)];
  if (first && second) return first !== second;
  return personKind(a) === "by role" && personKind(b) === "by role" && likeness(a, b) === 0;
}

/** Whether two tellings of an incident give it to different people. Both captions must know both, or it is only another word. */
export function namesOtherPerson(gt: Caption, arm: Caption): (truth: string, told: string) => boolean {
  const people = once((text: string) => [...new Set(peopleIn(text))]);
  const knows = ({ text }: Caption, some: Word[]): boolean => people(text).some((one) => some.includes(one));
  return (truth, told) => {
    const theirs = people(truth);
    const ours = people(told);
    if (theirs.length === 0 || ours.length === 0 || !theirs.every((a) => ours.every((b) => areTwo(a, b)))) return false;
    return knows(gt, ours) && knows(arm, theirs);
  };
}

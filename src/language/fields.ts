import { type Detail, originAt } from "./details.ts";
import { compoundOf, lemmaOf } from "./lemmas.ts";
import { usage } from "./lexicon.ts";
import { type Word, word } from "./meaning.ts";
import { memoize } from "./memo.ts";
import { countIn, directionOf, isPreposition } from "./opposites.ts";
import { isMark, splitWords } from "./sentences.ts";
import { FUNCTION_WORDS, isColour, LINKING_VERBS, NEGATIONS, nounWord, PARTICLES } from "./word-classes.ts";

// The fields of a structured caption are fragments ("orange vest", "pick_up") whose role is known, and need no tagger.

function formsIn(field: string): string[] {
  return splitWords(field).filter((form) => !isMark(form));
}

/** The words of a noun phrase, its head last. What follows a negation ("no helmet") is left out. */
export const fieldWords: (field: string) => Word[] = memoize((field) => {
  const forms = formsIn(field);
  const negation = forms.findIndex((form) => NEGATIONS.has(form));
  return forms
    .slice(0, negation < 0 ? undefined : negation)
    .filter((form) => !FUNCTION_WORDS.has(form) && form !== "wearing")
    .map((form, index, all) => {
      const asNoun = usage(lemmaOf(form, "n"), "n") * (index === all.length - 1 ? 1 : 0.2);
      return usage(form, "a") > (isColour(word("a", form)) ? 0 : asNoun)
        ? word("a", form)
        : nounWord(lemmaOf(form, "n"));
    });
});

/** The things that a field says are absent: "helmet" in "orange vest but no helmet". */
export const deniedThings: (field: string) => Word[] = memoize((field) => {
  const forms = formsIn(field);
  const negation = forms.findIndex((form) => NEGATIONS.has(form));
  const phrases =
    negation < 0
      ? []
      : forms
          .slice(negation + 1)
          .join(" ")
          .split(/ n?or /);
  return phrases.flatMap((phrase) => fieldWords(phrase).findLast((text) => text.startsWith("n")) ?? []);
});

/** `picks_up` gives "pick up", `collide_with` "collide" and `start_moving` "move". Null where no action is named. */
export const fieldVerb: (field: string) => Word | null = memoize((field) => {
  if (field === "change_direction") return "v:turn";
  const lemmas = formsIn(field).map((form) => lemmaOf(form, "v"));
  const at = lemmas.findIndex((lemma) => usage(lemma, "v") > 0 && !LINKING_VERBS.has(lemma));
  const [lemma, next = ""] = at < 0 ? [] : lemmas.slice(at);
  if (lemma === undefined) return null;
  return word("v", (PARTICLES.has(next) && compoundOf(lemma, next, "v")) || lemma);
});

/** The number that a field opens with, as in "two workers" or "group of 3"; 0 if none. */
export const fieldCount: (field: string) => number = memoize((field) =>
  countIn(/^(?:(?:a )?\w+ of |about |count )?(\w+)/.exec(formsIn(field).join(" "))?.[1] ?? ""),
);

/** The directions in what follows a timeline's verb. `things` are what a preposition there leads to. */
export function fieldDirections(verb: Word, field: string, things: Word[]): Detail[] {
  const forms = formsIn(field);
  return forms.flatMap((form, at) => {
    const value = directionOf(form);
    if (!value) return [];
    if (!isPreposition(value)) return { about: [verb, ...originAt(forms, at)], value };
    if (at === forms.length - 1 && things.length === 0) return { about: [verb], value };
    const head = fieldWords(forms.slice(at + 1, at + 4).join(" ")).find((text) => text.startsWith("n")) ?? things[0];
    return head ? { about: [verb, head], value } : [];
  });
}

import { lemmaOf } from "./lemmas.ts";
import { usage } from "./lexicon.ts";
import { type Word, word } from "./meaning.ts";
import { memoize } from "./memo.ts";
import { FUNCTION_WORDS, isEmptyWord, NEGATIONS, nounWord, PARTICLES } from "./word-classes.ts";

// The fields of a structured caption are fragments ("orange vest", "pick_up") whose role is known, and need no tagger.

function formsIn(field: string): string[] {
  return field.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
}

/** The words of a noun phrase, its head last. What follows a negation ("no helmet") is left out. */
export const fieldWords: (field: string) => Word[] = memoize((field) => {
  const forms = formsIn(field);
  const negation = forms.findIndex((form) => NEGATIONS.has(form));
  return forms
    .slice(0, negation < 0 ? undefined : negation)
    .filter((form) => !FUNCTION_WORDS.has(form))
    .map((form, index, all) => {
      const asNoun = usage(lemmaOf(form, "n"), "n") * (index === all.length - 1 ? 1 : 0.2);
      return usage(form, "a") > asNoun ? word("a", form) : nounWord(lemmaOf(form, "n"));
    });
});

/** `picks_up` gives "pick up", `collide_with` "collide" and `start_moving` "move". */
export const fieldVerb: (field: string) => Word = memoize((field) => {
  const lemmas = formsIn(field).map((form) => lemmaOf(form, "v"));
  const at = Math.max(
    0,
    lemmas.findIndex((lemma) => usage(lemma, "v") > 0 && !isEmptyWord(word("v", lemma))),
  );
  const [lemma = "", next = ""] = lemmas.slice(at);
  return word("v", PARTICLES.has(next) && usage(`${lemma}_${next}`, "v") > 0 ? `${lemma}_${next}` : lemma);
});

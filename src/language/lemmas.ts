import model from "wink-eng-lite-web-model";
import { type Part, usage } from "./lexicon.ts";
import { memoize } from "./memo.ts";

interface Addons {
  lemmatize(form: string, tag: string, words: { hasSamePOS(lemma: string): boolean }): string;
  stem(form: string): string;
}
const { lemmatize, stem } = model.addons as unknown as Addons;

const TAGS: Record<Part, string> = { n: "NOUN", v: "VERB", a: "ADJ", r: "ADV" };
const LONGEST_WORD = 40;

/** "Riding" is of "ride", since "rid" would have doubled its d. The library takes the shorter verb. */
function lostItsE(form: string, lemma: string): boolean {
  const [short, long] = [usage(lemma, "v"), usage(`${lemma}e`, "v")];
  const wouldDouble = /^[^aeiou]*[aeiou][^aeiouwxy]$/.test(lemma);
  return [`${lemma}ing`, `${lemma}ed`].includes(form) && long > 0 && (wouldDouble || long > short);
}

// The library checks a lemma against the words that it has met so far. The lexicon stands in for those, so that the
// answer never depends on what was read earlier.
const lemmas = memoize((key): string => {
  const [part, form] = [key.charAt(0) as Part, key.slice(1)];
  if (form in Object.prototype) return form;
  const lemma = lemmatize(form, TAGS[part], { hasSamePOS: (base) => usage(base, part) > 0 });
  if (part === "v" && lostItsE(form, lemma)) return `${lemma}e`;
  // "Bed" and "gas" only look inflected.
  return usage(form, part) > usage(lemma, part) ? form : lemma;
});

export function lemmaOf(form: string, part: Part): string {
  return lemmas(part + form);
}

/** How common the form is as this part of speech, in any inflection. */
export function formUsage(form: string, part: Part): number {
  return usage(lemmaOf(form, part), part);
}

export const stemOf: (form: string) => string = memoize((form) => (form.length > LONGEST_WORD ? form : stem(form)));

/** The lexicon's spelling of two words that form one term, such as `hard_hat` or `t-shirt`. */
export function compoundOf(first: string, second: string, part: Part): string | undefined {
  return ["_", "-"].map((joiner) => first + joiner + second).find((lemma) => usage(lemma, part) > 0);
}

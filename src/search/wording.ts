import { joinedForm, looksLikeVerb } from "../language/readings.ts";
import { isMark, splitWords } from "../language/sentences.ts";
import { CLAUSE_BREAKS, FUNCTION_WORDS, NEGATIONS, OBJECT_PRONOUNS, PARTICLES } from "../language/word-classes.ts";

export interface Wording {
  /** In written order, with marks and function words, and without what is negated. */
  forms: string[];
  /** What is indexed: the content words among `forms`, and the compounds that they make. */
  terms: string[];
  /** Negated content words: "helmet" in "no helmet". */
  denied: string[];
}

/** "Not wearing a helmet or any gloves", "no one is running". */
const CARRY_DENIAL = new Set(["or", "a", "an", "any", "is", "are"]);

export function readWording(text: string): Wording {
  const wording: Wording = { forms: [], terms: [], denied: [] };
  // "No worker falls" denies its verb too, and "a worker with no helmet falls" does not.
  let denial: "phrase" | "noun" | null = null;
  let previous = "";
  for (const form of splitWords(text.normalize())) {
    if (NEGATIONS.has(form)) {
      const last = wording.forms.at(-1);
      denial = form === "without" || (form === "no" && (last === "with" || last === "wearing")) ? "noun" : "phrase";
    } else if (isMark(form) || FUNCTION_WORDS.has(form)) {
      if (isMark(form) || CLAUSE_BREAKS.has(form) || (previous !== "" && !CARRY_DENIAL.has(form))) denial = null;
    } else {
      if (denial === "noun" && previous !== "" && looksLikeVerb(form)) denial = null;
      // "Picks it up" is "picks up".
      const isSplit = PARTICLES.has(form) && OBJECT_PRONOUNS.has(wording.forms.at(-1) ?? "");
      const first = isSplit ? (wording.forms.at(-2) ?? "") : previous;
      const compound = first === "" ? "" : joinedForm(first, form);
      const forms = compound === "" ? [form] : [form, compound];
      (denial ? wording.denied : wording.terms).push(...forms);
      if (!denial) wording.forms.push(...forms);
      previous = form;
      continue;
    }
    wording.forms.push(form);
    previous = "";
  }
  return wording;
}

/** Notes that the text at `position` has these terms. */
export function post(postings: Map<string, number[]>, terms: string[], position: number): void {
  for (const term of terms) {
    const positions = postings.get(term);
    if (!positions) postings.set(term, [position]);
    else if (positions.at(-1) !== position) positions.push(position);
  }
}

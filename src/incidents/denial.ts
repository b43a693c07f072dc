import { looksLikeVerb } from "../language/readings.ts";
import { isMark, splitWords } from "../language/sentences.ts";
import { CLAUSE_BREAKS, FUNCTION_WORDS, NEGATIONS } from "../language/word-classes.ts";

/** A word of a sentence. `absent`: the sentence says that it is not there. `unreal`: only that it might have been. */
export interface ScannedWord {
  form: string;
  stance: "affirmed" | "absent" | "unreal";
}

const UNREAL =
  /^(?:almost|nearly|narrowly|avoid\w*|prevent\w*|risk\w*|danger|could|might|would|if|whether|lest|pretend\w*)$/;
const UNREAL_PAIRS = new Set([
  "about to",
  "in case",
  "free of",
  "free from",
  "absence of",
  "rather than",
  "instead of",
]);
const LACKING = /^(?:without|missing|lack(?:s|ed|ing)?)$/;
const HAS = /^(?:with|wear(?:s|ing)?|has|having|using)$/;
const OPENS_SUBJECT = /^(?:an?|the|he|she|they|it|one|another|his|her|their|there|someone|just|only)$/;
const JOINS_THINGS = /^(?:an?|any|the|his|her|their|or|nor)$/;
const ENDS_CLAUSE = /^(?:[;:.()]|however|although|though|yet|so|except)$/;
/** What may follow a thing and take it back: "smoke is not visible". */
const TAKEN_BACK =
  /^(?:(?:or|and|nor) \w+ )?(?:(?:is|are|was|were|does|do|did|has|have|can) )?(?:(?:not|never|no longer) (?:be |been )?(?:visible|seen|present|observed|detected|evident|occur\w*|happen\w*|worn)|absent|avoided|prevented|averted|missing$)/;
const TAKEN_BACK_REACH = 8;

/** Whether a field's clause is a bare denial, which can only be of the item itself: "E1 walk (did not happen)". */
export function isRetraction(clause: string): boolean {
  return TAKEN_BACK.test(clause.trim().toLowerCase());
}

/** Says of each word whether the sentence affirms it. Two denials cancel: "nobody is without a helmet". */
export function scanWords(sentence: string): ScannedWord[] {
  const forms = splitWords(sentence);
  // "No" reaches over a list, "not" to the end of its clause, and "without" over one thing.
  let clause: "no" | "not" | "unreal" | null = null;
  let lacked: "awaited" | "named" | null = null;
  return forms.map((form, at) => {
    const [before = "", next = ""] = [forms[at - 1], forms[at + 1]];
    const isJoint = form === "," || form === "and";
    if (ENDS_CLAUSE.test(form) || CLAUSE_BREAKS.has(form)) [clause, lacked] = [null, null];
    else if (LACKING.test(form) || (form === "no" && HAS.test(before)) || (form === "not" && HAS.test(next)))
      lacked = "awaited";
    else if (NEGATIONS.has(form)) clause = form === "not" || form === "never" || next === "longer" ? "not" : "no";
    else if (UNREAL.test(form) || UNREAL_PAIRS.has(`${before} ${form}`)) clause = "unreal";
    else if (isJoint) {
      const startsAnew = OPENS_SUBJECT.test(next) || (looksLikeVerb(next) && !next.endsWith("ing"));
      if (clause !== "no" || startsAnew) clause = null;
      if (form === "," || startsAnew) lacked = null;
    } else if (lacked === "named" && (FUNCTION_WORDS.has(form) ? !JOINS_THINGS.test(form) : looksLikeVerb(form)))
      lacked = null;
    else if (lacked && !isMark(form) && !FUNCTION_WORDS.has(form) && !HAS.test(form)) lacked = "named";

    if (clause === "unreal" || (clause && lacked)) return { form, stance: "unreal" };
    const isTakenBack = TAKEN_BACK.test(forms.slice(at + 1, at + TAKEN_BACK_REACH).join(" "));
    return { form, stance: clause || lacked || isTakenBack ? "absent" : "affirmed" };
  });
}

import type { Rubric } from "../types.ts";
import { unwrapped } from "./final-answer.ts";
import { isPlainNumber, looseSpelling, readNumber, sameNumber, spelling } from "./notation.ts";

/** True or false where a rule is sure, and null where it takes a reader. */
type AnswerTest = (given: string, truth: string, question: string) => boolean | null;

const PANEL_LETTER = /^\(?[a-z]\)[.:]? ?|^[a-z][.:] /i;

function wordsOf(text: string): string[] {
  return looseSpelling(text).match(/\p{L}+|\d+/gu) ?? [];
}

function numbers(given: string, truth: string): boolean | null {
  const [value, expected] = [readNumber(given), readNumber(truth)];
  if (value === null || expected === null) return null;
  if (sameNumber(value, expected)) return isPlainNumber(given) && isPlainNumber(truth) ? true : null;
  const mayBeShare = given.includes("%") !== truth.includes("%");
  return mayBeShare && (sameNumber(value * 100, expected) || sameNumber(value, expected * 100)) ? null : false;
}

/** A count may be followed by what it counts: "4 entries in the legend". */
function quantity(given: string, truth: string): boolean | null {
  const counted = /^(\S+) (?:[a-z]+ ){0,2}(?:line|label|entr|tick|subplot|plot)[a-z]*\b/i.exec(given)?.[1];
  return numbers(counted && !/\b(?:and|or|each|per|plus)\b/i.test(given) ? counted : given, truth);
}

/** Terms are surely different only when no word of one begins or occurs in the other. */
function term(given: string, truth: string): boolean | null {
  if (spelling(given) === spelling(truth)) return true;
  if (readNumber(truth) !== null) return numbers(given, truth);
  const echoes = (a: string, b: string): boolean =>
    wordsOf(a).some((word) => wordsOf(b).join("").includes(word.slice(0, 4)));
  const readable = wordsOf(given).length > 0 && wordsOf(truth).length > 0;
  return readable && !echoes(given, truth) && !echoes(truth, given) ? false : null;
}

function terms(list: string): string[] {
  return list
    .split(/\n(?:[-*•] |\d+\. )?|[,;](?: and )?/)
    .map((entry) => spelling(unwrapped(entry.replace(/^[-*•] /, ""))))
    .filter(Boolean);
}

function orderedTerms(given: string, truth: string): boolean | null {
  const [listed, expected] = [terms(given), terms(truth)];
  if (listed.join() === expected.join()) return true;
  // Only true entries, so one is missing, repeated or out of place.
  if (listed.every((entry) => expected.includes(entry))) return false;
  return term(given, truth) === false ? false : null;
}

function termsInAnyOrder(given: string, truth: string): boolean | null {
  // Inside brackets a comma separates coordinates or arguments, whose order matters.
  const isList = !/[([{][^)\]}]*,/.test(truth);
  return isList && terms(given).sort().join() === terms(truth).sort().join() ? true : term(given, truth);
}

function yesOrNo(given: string, truth: string): boolean | null {
  const [said, expected] = [given, truth].map((text) => /^(yes|no)(?:$|[,.!])/i.exec(text)?.[1]?.toLowerCase());
  return said && expected ? said === expected : null;
}

/** Wrong where the question offers "this or that" and the other one is given. */
function option(given: string, truth: string, question: string): boolean | null {
  const offered = ` ${wordsOf(question).join(" ")} `;
  const offers = (first: string, second: string): boolean =>
    offered.includes(` ${spelling(first)} or ${spelling(second)} `);
  return offers(given, truth) || offers(truth, given) ? false : (yesOrNo(given, truth) ?? numbers(given, truth));
}

function layout(given: string, truth: string): boolean | null {
  const grid = /^(\d+) ?(?:rows? )?(?:by|x|×|and) ?(\d+)(?: columns?)?$/;
  const [said, expected] = [given, truth].map((text) => grid.exec(text.toLowerCase())?.slice(1).join());
  return said && expected ? said === expected : null;
}

export const COMPARISONS: Record<Rubric, AnswerTest> = {
  title: (given, truth) => term(given.replace(PANEL_LETTER, "") || given, truth.replace(PANEL_LETTER, "") || truth),
  ocr: term,
  quant: quantity,
  bool: yesOrNo,
  enum: orderedTerms,
  // Whether two descriptions give the same shape takes a reader.
  trend: () => null,
  layout,
  textInChart: termsInAnyOrder,
  textInGeneral: option,
  number: numbers,
};

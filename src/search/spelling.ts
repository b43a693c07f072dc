import { formUsage } from "../language/lemmas.ts";
import { PARTS } from "../language/lexicon.ts";
import { isListedWord } from "../language/tagger.ts";
import { FUNCTION_WORDS, NEGATIONS } from "../language/word-classes.ts";
import { Quotations } from "./query-text.ts";

const LETTERS = [..."abcdefghijklmnopqrstuvwxyz"];
/** Nearly every shorter word is one slip from another. */
const SHORTEST = 4;
const LONGEST = 24;
/** A word that no caption has must be this common in English to be what was meant. */
const COMMON_USES = 10;
const NO_APOSTROPHE = /\b(do|does|did|is|are|was|were|has|have|ca|could)nt\b/gi;

/** With one letter left out, added or changed, or two swapped. */
function oneSlipFrom(form: string): string[] {
  return [...form, ""].flatMap((letter, at) => {
    const [head, tail] = [form.slice(0, at), form.slice(at + 1)];
    const swapped = head + tail.charAt(0) + letter + tail.slice(1);
    return [swapped, head + tail, ...LETTERS.flatMap((other) => [head + other + letter + tail, head + other + tail])];
  });
}

function usesOf(form: string): number {
  if (FUNCTION_WORDS.has(form) || NEGATIONS.has(form)) return Infinity;
  return PARTS.reduce((sum, part) => sum + formUsage(form, part), 0);
}

function likeliest(form: string, written: ReadonlySet<string>): string | undefined {
  const slips = oneSlipFrom(form);
  const inCaptions = slips.filter((other) => written.has(other));
  const inEnglish = (): string[] =>
    slips.filter((other) => other[0] === form[0] && isListedWord(other) && usesOf(other) >= COMMON_USES);
  return (inCaptions.length > 0 ? inCaptions : inEnglish()).sort((a, b) => usesOf(b) - usesOf(a))[0];
}

export interface Spelled {
  query: string;
  corrections: [typed: string, meant: string][];
  /** Words that neither English nor the captions have, and that are near none of theirs. */
  unknown: string[];
}

/** Mends slips of the keyboard, outside quotations and names. `written` is every word of the captions and dialogue. */
export function correctSpelling(query: string, written: ReadonlySet<string>): Spelled {
  const [quotations, corrections, unknown] = [new Quotations(), new Map<string, string>(), new Set<string>()];
  const text = quotations
    .hide(query)
    .replace(NO_APOSTROPHE, "$1n't")
    .replace(/[\p{L}\p{M}\p{N}]+(?:['’]t\b)?/gu, (typed, at: number) => {
      const form = typed.toLowerCase();
      if (!/^[\p{L}\p{M}]+$/u.test(form) || written.has(form) || usesOf(form) > 0 || isListedWord(form)) return typed;
      const isName = at > 0 && /^\p{Lu}\p{Ll}/u.test(typed);
      const mayBeSlip = !isName && /^[a-z]+$/.test(form) && form.length >= SHORTEST && form.length <= LONGEST;
      const meant = mayBeSlip ? likeliest(form, written) : undefined;
      if (meant) corrections.set(typed, meant);
      else unknown.add(typed);
      return meant ?? typed;
    });
  return { query: quotations.restore(text), corrections: [...corrections], unknown: [...unknown] };
}

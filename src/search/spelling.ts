import { formUsage } from "../language/lemmas.ts";
import { PARTS } from "../language/lexicon.ts";
import { isListedWord } from "../language/tagger.ts";
import { FUNCTION_WORDS, NEGATIONS } from "../language/word-classes.ts";
import { Quotations } from "./query-text.ts";

const LETTERS = [..."abcdefghijklmnopqrstuvwxyz"];
const SHORTEST_WITH_TWO_SLIPS = 7;
/** A word that no caption has must be this common in English to be what was meant. */
const COMMON_USES = 10;
const NO_APOSTROPHE = /\b(do|does|did|is|are|was|were|has|have|ca|could)nt\b/gi;

/** With one letter left out, added or changed, or two swapped. */
function oneSlipFrom(form: string): string[] {
  return [...form, ""].flatMap((letter, at) => {
    const [head, tail] = [form.slice(0, at), form.slice(at + 1)];
    const swapped = head + tail.charAt(0) + letter + tail.slice(1);
    // Nearly every word of three letters is one letter from another.
    if (form.length <= 3) return swapped;
    return [swapped, head + tail, ...LETTERS.flatMap((other) => [head + other + letter + tail, head + other + tail])];
  });
}

function usesOf(form: string): number {
  if (FUNCTION_WORDS.has(form) || NEGATIONS.has(form)) return Infinity;
  return PARTS.reduce((sum, part) => sum + formUsage(form, part), 0);
}

function likeliest(form: string, written: ReadonlySet<string>): string | undefined {
  const slips = new Set(oneSlipFrom(form));
  const isAlike = (other: string): boolean => other[0] === form[0] && Math.abs(other.length - form.length) <= 2;
  const commonest = (forms: string[]): string | undefined => forms.sort((a, b) => usesOf(b) - usesOf(a))[0];
  const isTwoAway = (other: string): boolean =>
    isAlike(other) && other[1] === form[1] && oneSlipFrom(other).some((slip) => slips.has(slip));
  return (
    commonest([...slips].filter((other) => written.has(other))) ??
    commonest([...slips].filter((other) => isAlike(other) && isListedWord(other) && usesOf(other) >= COMMON_USES)) ??
    commonest(form.length >= SHORTEST_WITH_TWO_SLIPS ? [...written].filter(isTwoAway) : [])
  );
}

export interface Spelled {
  query: string;
  corrections: [typed: string, meant: string][];
  /** Words that neither English nor the captions have, and that are near none of theirs. */
  unknown: string[];
}

/** Mends slips of the keyboard, outside quotations and names. `written` is every word of the captions and dialogue. */
export function correctSpelling(
  query: string,
  written: ReadonlySet<string>,
  isSaid: (word: string) => boolean,
): Spelled {
  const [quotations, corrections, unknown] = [new Quotations(), new Map<string, string>(), new Set<string>()];
  const text = quotations
    .hide(query)
    .replace(NO_APOSTROPHE, "$1n't")
    .replace(/[\p{L}\p{M}\p{N}]+(?:['’]t\b)?/gu, (typed, at: number) => {
      const form = typed.toLowerCase();
      if (!/^[\p{L}\p{M}]+$/u.test(form) || written.has(form) || usesOf(form) > 0 || isListedWord(form) || isSaid(form))
        return typed;
      const isCapitalised = /^\p{Lu}\p{Ll}/u.test(typed);
      const near = /^[a-z]{3,24}$/.test(form) && !(isCapitalised && at > 0) ? likeliest(form, written) : undefined;
      // A first word may be a name too, so it is changed only to a word of the captions.
      const meant = near && (!isCapitalised || written.has(near)) ? near : undefined;
      if (meant) corrections.set(typed, meant);
      else unknown.add(typed);
      return meant ?? typed;
    });
  return { query: quotations.restore(text), corrections: [...corrections], unknown: [...unknown] };
}

import { readingsOf } from "../language/readings.ts";
import { isMark, splitWords } from "../language/sentences.ts";
import { FUNCTION_WORDS, isColour } from "../language/word-classes.ts";
import type { Line, Passage } from "./search-index.ts";
import type { Term } from "./terms.ts";
import { PROOF } from "./vocabulary.ts";

const PRONOUNS = new Set(["he", "she", "they", "it"]);
const COLOUR_REACH = 4;

function proves(form: string | undefined, term: Term): boolean {
  return (term.expansion.get(form ?? "") ?? 0) >= PROOF;
}

function holds(line: Line, term: Term): boolean {
  return line.terms.some((form) => proves(form, term));
}

function endsPhrase(form: string | undefined): boolean {
  return form === undefined || isMark(form) || (FUNCTION_WORDS.has(form) && form !== "and");
}

/** A colour belongs to the noun after it ("red car") or, with none, to one before it ("the car is red"). */
function colourBelongs({ forms }: Line, at: number, owner: Term): boolean {
  const following = forms.slice(at + 1, at + 1 + COLOUR_REACH);
  let pastNoun = false;
  for (const form of following) {
    if (proves(form, owner)) return true;
    const colour = isColour(`a:${form}`);
    if (endsPhrase(form) || (pastNoun && (colour || form === "and"))) break;
    pastNoun ||= !colour && form !== "and";
  }
  return !pastNoun && forms.slice(0, at).some((form) => proves(form, owner));
}

/** The actor stands before its verb, or the line leaves the actor to the rest of the caption. */
function actionBelongs(line: Line, at: number, owner: Term): boolean {
  const before = line.forms.slice(0, at);
  if (before.some((form) => proves(form, owner) || PRONOUNS.has(form))) return true;
  if (holds(line, owner) && (line.forms.includes("by") || line.forms[at]?.endsWith("ing"))) return true;
  return !before.some((form) => !endsPhrase(form) && readingsOf(form)[0]?.word.startsWith("n"));
}

/** Whether the line shows the term, and of the right entity. */
export function shows(line: Line, term: Term): boolean {
  const { owner } = term;
  if (!owner?.required) return holds(line, term);
  return line.forms.some((form, at) => {
    if (!proves(form, term)) return false;
    if (term.role === "action") return actionBelongs(line, at, owner);
    return term.isColour ? colourBelongs(line, at, owner) : holds(line, owner);
  });
}

/** The required terms that the passage does not show. */
export function lacking(passage: Passage, terms: Term[]): Term[] {
  return terms.filter((term) => term.required && !passage.lines.some((line) => shows(line, term)));
}

/** A word that is absent is named alone; one that is said of something else, with its owner. */
export function nameMissing(passage: Passage, term: Term): string {
  const misplaced = term.owner && passage.lines.some((line) => holds(line, term));
  if (!misplaced) return term.form;
  return term.role === "action" ? `${term.owner?.form} ${term.form}` : `${term.form} ${term.owner?.form}`;
}

/** Whether the caption says outright that this is absent: "no helmet". */
export function denies(passage: Passage, terms: Term[]): boolean {
  return passage.lines.some(({ denied }) =>
    terms.every((term) => !term.required || denied.some((form) => proves(form, term))),
  );
}

/** The lines that bear on the query, the most telling first. */
export function tellingLines(passage: Passage, terms: Term[]): Line[] {
  const weigh = (line: Line): number =>
    terms.reduce(
      (sum, term) =>
        sum +
        line.terms.reduce((best, form) => Math.max(best, term.expansion.get(form) ?? 0), 0) +
        Number(shows(line, term)),
      0,
    );
  return passage.lines
    .map((line) => ({ line, weight: weigh(line) }))
    .filter(({ weight }) => weight > 0)
    .sort((a, b) => b.weight - a.weight)
    .map(({ line }) => line);
}

/** Letter case, punctuation and spacing make no difference to a quotation. */
export function quotable(text: string): string {
  const words = splitWords(text.replace(/['’]/g, "")).filter((form) => !isMark(form));
  // Chinese and Japanese put no spaces between words.
  return ` ${words.join(" ").replace(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/gu, " $& ")} `.replace(/ +/g, " ");
}

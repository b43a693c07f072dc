import { implies, lemmaIn } from "../language/meaning.ts";
import { isClothing, mayBeEntity, personKind } from "../language/noun-kinds.ts";
import { looksLikeVerb, readingsOf } from "../language/readings.ts";
import { isMark } from "../language/sentences.ts";
import { FUNCTION_WORDS, isColour, NEAR_MISSES, numeralValue, OBJECT_PRONOUNS } from "../language/word-classes.ts";
import type { Candidate } from "./candidate.ts";
import { presence } from "./retrieve.ts";
import type { Line, Passage, SearchIndex } from "./search-index.ts";
import type { Term } from "./terms.ts";
import { PROOF } from "./vocabulary.ts";

const PRONOUNS = new Set(["he", "she", "they", "it"]);
const JOINERS = new Set([",", ";", "and", "but", "while", "as", "when", "then"]);
/** "He opens the door" shows that "the door opens". */
const TURN_ROUND = new Set(["v:open", "v:close", "v:shut", "v:break", "v:spill", "v:roll"]);
const COUNT_REACH = 3;
const COLOUR_REACH = 4;
const WEARER_REACH = 5;

function proves(form: string, term: Term): boolean {
  return term.proofs.has(form);
}

function holds({ terms }: Line, { proofs }: Term): boolean {
  for (const form of terms) if (proofs.has(form)) return true;
  return false;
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

/** Either party of these may be named first. */
function isMutual(form: string): boolean {
  return /^(?:colli[ds]|conversation|cooperate|conflict|contact|fight)/.test(form);
}

function isThing(form: string): boolean {
  return !endsPhrase(form) && readingsOf(form)[0]?.word.startsWith("n") === true;
}

/** "The animal" may be the dog of the sentence before. */
function refersTo(form: string, actor: Term): boolean {
  return (
    PRONOUNS.has(form) || (isThing(form) && readingsOf(form).some(({ word }) => implies(actor.word, word) >= PROOF))
  );
}

function isPerson(form: string): boolean {
  const [likeliest] = readingsOf(form);
  return likeliest !== undefined && isThing(form) && personKind(likeliest.word) !== "no person";
}

/** In "a man waves to a woman in a red coat", the coat is hers. In "a man and a woman in red coats", both have one. */
function isWornByAnother({ forms }: Line, at: number, wearer: Term): boolean {
  const person = forms.slice(0, at).findLastIndex(isPerson);
  const form = forms[person];
  if (form === undefined || at - person > WEARER_REACH || proves(form, wearer) || refersTo(form, wearer)) return false;
  const lead = forms.slice(Math.max(0, person - 2), person);
  return !lead.includes("and") && !lead.slice(-1).some((other) => proves(other, wearer));
}

/** The "driver seat" in a truck's attributes does nothing. */
function outsideBrackets(forms: string[]): string[] {
  let depth = 0;
  return forms.filter((form) => {
    depth += Number(form === "(") - Number(form === ")");
    return depth === 0;
  });
}

/** In "a truck reverses and boxes fall", only the boxes stand before "fall". */
function ownClause(before: string[]): string[] {
  const at = before.findLastIndex((form) => JOINERS.has(form));
  const [earlier, own] = [before.slice(0, Math.max(0, at)), before.slice(at + 1)];
  return own.some(isThing) && earlier.some((form) => form.endsWith("s") && looksLikeVerb(form)) ? own : before;
}

/** The line gives the same number, or none. */
function countAgrees({ forms }: Line, at: number, count: number): boolean {
  const given = forms
    .slice(Math.max(0, at - COUNT_REACH), at)
    .map(numeralValue)
    .findLast(Boolean);
  return given === undefined || given === count;
}

/** The actor stands before its verb, or the line leaves the actor to the rest of the caption. */
function actorBelongs(line: Line, at: number, action: Term, actor: Term): boolean {
  const before = line.isComplete ? line.forms.slice(0, at) : ownClause(line.forms.slice(0, at));
  const mayFollow =
    (!action.target && TURN_ROUND.has(action.word)) ||
    line.forms.includes("by") ||
    line.forms[at]?.endsWith("ing") ||
    isMutual(line.forms[at] ?? "");
  const named = mayFollow ? line.forms : before;
  if (!(line.isComplete ? outsideBrackets(named) : named).some((form) => proves(form, actor))) {
    return !before.some(isThing) || (!line.isComplete && before.some((form) => refersTo(form, actor)));
  }
  if (!line.isComplete || actor.traits.length === 0) return true;
  const party = { ...line, forms: named };
  return actor.traits.every((trait) => !trait.required || shows(party, trait));
}

/** The line names the same target, or none. */
function targetBelongs(line: Line, at: number, target: Term): boolean {
  const after = line.forms.slice(at + 1);
  return holds(line, target) || !after.some(isThing) || OBJECT_PRONOUNS.has(after[0] ?? "");
}

/** To dock is to enter, but "the loading dock" shows no entering. Such a word is a verb only after its subject. */
function onlySoundsLike({ forms, isComplete, time }: Line, at: number, action: Term): boolean {
  const [before = "", form = ""] = [forms[at - 1], forms[at]];
  const noun = readingsOf(form)[0]?.word;
  if (noun !== `n:${form}` || form === lemmaIn(action.word) || !mayBeEntity(noun)) return false;
  if (/^(?:an?|the)$/.test(before) || isColour(`a:${before}`) || implies(noun, `n:${before}`) >= PROOF) return true;
  // A record's timeline puts the bare verb after any subject.
  const mayBeSubject =
    isComplete && time
      ? before === ")" || isThing(before)
      : /^(?:they|we|people|men|women|children|\w+[^s]s)$/.test(before);
  return !mayBeSubject && !/^(?:to|and|then)$/.test(before);
}

/** Whether the word alone is not enough to show the term. */
function needsContext({ owner, target, count, role }: Term): boolean {
  return owner !== null || target !== null || count > 0 || role === "action";
}

/** Whether the line shows the term, and of the right entity. */
export function shows(line: Line, term: Term): boolean {
  if (!holds(line, term)) return false;
  const { owner, target } = term;
  if (!needsContext(term)) return true;
  return line.forms.some((form, at) => {
    if (!proves(form, term) || (term.count > 0 && !countAgrees(line, at, term.count))) return false;
    if (term.role === "action") {
      if (NEAR_MISSES.has(line.forms[at - 1] ?? "") && !term.isNearMiss) return false;
      if (onlySoundsLike(line, at, term)) return false;
      return (!owner || actorBelongs(line, at, term, owner)) && (!target || targetBelongs(line, at, target));
    }
    if (!owner?.required) return true;
    const wearer = isClothing(term.word) ? owner : isClothing(owner.word) && owner.owner;
    if (wearer && isWornByAnother(line, at, wearer)) return false;
    if (isColour(term.word)) return colourBelongs(line, at, owner);
    return holds(line, owner) || (!line.isComplete && line.forms.some((other) => PRONOUNS.has(other)));
  });
}

/** The required terms that the passage does not show. */
function lacking(passage: Passage, terms: Term[]): Term[] {
  return terms.filter((term) => term.required && !passage.lines.some((line) => shows(line, term)));
}

/** A word that is absent is named alone; one that is said of something else, with the words that it belongs to. */
function nameMissing(passage: Passage, terms: Term[]): string[] {
  const missing = lacking(passage, terms);
  const isPresent = (term: Term): boolean => passage.lines.some((line) => holds(line, term));
  return missing.flatMap((term) => {
    if (!isPresent(term)) return term.form;
    if (term.count > 0) return `${term.count} ${term.form}`;
    const parts = term.role === "action" ? [term.owner, term, term.target] : [term, term.owner];
    const named = parts.filter((part) => part !== null);
    return named.every(isPresent) ? named.map(({ form }) => form).join(" ") : [];
  });
}

export function missingFrom({ passage, full, lacks, terms }: Candidate): string[] {
  if (full) return [];
  return lacks ? [lacks].flat() : [...new Set(nameMissing(passage, terms))];
}

/** The line that says outright that this is absent: "no helmet". */
export function denialOf({ lines }: Passage, terms: Term[]): Line | undefined {
  return lines.find(
    ({ denied }) =>
      denied.length > 0 && terms.every((term) => !term.required || denied.some((form) => proves(form, term))),
  );
}

/** A test of whether a passage shows all of the required terms. The index rules most passages out. */
export function showsAll(index: SearchIndex, terms: Term[]): (passage: Passage) => boolean {
  const required = terms.filter((term) => term.required);
  const weights = required.map((term) => presence(index, term));
  const bound = required.filter(needsContext);
  return ({ position, lines }) =>
    weights.every((own) => lines.length > 0 && (own[position] ?? 0) >= PROOF) &&
    bound.every((term) => lines.some((line) => shows(line, term)));
}

/** The lines that prove words of the query, the most telling first. With none, the one that comes closest. */
export function tellingLines(passage: Passage, terms: Term[]): Line[] {
  const closeness = (line: Line, term: Term): number =>
    line.terms.reduce((best, form) => Math.max(best, term.expansion.get(form) ?? 0), 0);
  const weighed = passage.lines.map((line) => ({
    line,
    weight: terms.reduce((sum, term) => sum + closeness(line, term) ** 2 + Number(shows(line, term)), 0),
  }));
  return weighed
    .sort((a, b) => b.weight - a.weight)
    .filter(({ line, weight }, rank) => (rank === 0 ? weight > 0 : terms.some((term) => holds(line, term))))
    .map(({ line }) => line);
}

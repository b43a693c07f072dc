import { compoundOf } from "../language/lemmas.ts";
import { lemmaIn, type Word, word } from "../language/meaning.ts";
import { isClothing } from "../language/noun-kinds.ts";
import { joinedForm, readingsOf } from "../language/readings.ts";
import type { Token } from "../language/tag-repair.ts";
import { IN_NOUN_PHRASE, isPassive, namesAction } from "../language/verbs.ts";
import {
  FUNCTION_WORDS,
  isColour,
  isEmptyWord,
  NEAR_MISSES,
  NEGATIONS,
  nounWord,
  numeralValue,
  PARTICLES,
  WEARING,
} from "../language/word-classes.ts";
import { tagQuery } from "./query-tags.ts";
import { type Expansion, PROOF, type Vocabulary } from "./vocabulary.ts";

/** A content word of the query. */
export interface Term {
  form: string;
  word: Word;
  role: "entity" | "action" | "attribute" | "place";
  /** Words such as "video" or "begins" help to rank, and a full match may lack them. */
  required: boolean;
  expansion: Expansion;
  /** The forms of `expansion` that are sure enough for a full match. */
  proofs: Set<string>;
  /** The entity that an attribute describes, that wears a garment, or that does an action. */
  owner: Term | null;
  /** The terms that describe this entity, its clothes included. */
  traits: Term[];
  /** What an action is done to. */
  target: Term | null;
  /** The query itself says "almost". */
  isNearMiss: boolean;
  /** How many of this entity are asked for; 0 where it does not say. */
  count: number;
  /** Each further action of a query opens a clause, which the next chunk may show. */
  clause: number;
  /** "Then" puts its clause after the one before. */
  follows: boolean;
}

const PLACE_PREPOSITIONS = new Set("in on at near inside outside beside behind under".split(" "));
const SUBORDINATORS = new Set("while as who that which".split(" "));
const DIRECTIONS = new Set(["left", "right"]);

function wordOf({ form, lemma, tag }: Token): Word {
  const [likeliest] = readingsOf(form);
  if (tag === "VERB") return word("v", lemma);
  if (tag === "NUM") return word("a", form);
  // "Outdoors" is no thing.
  if ((tag === "NOUN" || tag === "PRON") && !likeliest?.word.startsWith("r")) return nounWord(lemma);
  return tag === "ADJ" || isColour(word("a", form)) ? word("a", lemma) : (likeliest?.word ?? word("a", form));
}

function isRequired(tokens: Token[], index: number): boolean {
  const token = tokens[index] as Token;
  const { form, lemma, tag } = token;
  const isManner = tag === "ADV" && form.endsWith("ly");
  if (tag === "NUM" || (tag === "ADP" && form !== "inside" && form !== "outside")) return false;
  if (isManner || PARTICLES.has(form) || (tag === "VERB" && WEARING.has(lemma))) return false;
  return DIRECTIONS.has(form) || (tag === "VERB" ? namesAction(tokens, index) : !isEmptyWord(wordOf(token)));
}

function openerOf(tokens: Token[], index: number): string {
  return tokens.slice(0, index).findLast(({ tag }) => !["DET", "ADJ", "NOUN", "NUM"].includes(tag))?.form ?? "";
}

function roleOf(tokens: Token[], index: number): Term["role"] {
  const [own, next] = [tokens[index], tokens[index + 1]].map((token) => token && wordOf(token).charAt(0));
  if (own === "v" && tokens[index]?.tag === "VERB") return "action";
  if (own === "r") return "place";
  if (own !== "n" || (next === "n" && tokens[index + 1]?.tag === "NOUN")) return "attribute";
  return PLACE_PREPOSITIONS.has(openerOf(tokens, index)) ? "place" : "entity";
}

/** "Comes in" is one verb, and "comes in a van" is not. */
function withLoneAdverb(tokens: Token[], index: number): string {
  const [verb, adverb, next] = tokens.slice(index, index + 3);
  if (verb?.tag !== "VERB" || !adverb || IN_NOUN_PHRASE.has(next?.tag ?? "")) return "";
  return compoundOf(verb.lemma, adverb.form, "v") ?? "";
}

function newTerm(tokens: Token[], index: number, vocabulary: Vocabulary): Term {
  const token = tokens[index] as Token;
  const [{ form }, own] = [token, wordOf(token)];
  const expansion = vocabulary.expand(form, own);
  // "Hard hat" is also found as one word, under both of its parts.
  for (const compound of [
    joinedForm(tokens[index - 1]?.form ?? "", form),
    joinedForm(form, tokens[index + 1]?.form ?? ""),
    withLoneAdverb(tokens, index),
  ]) {
    if (compound === "") continue;
    for (const [other, weight] of vocabulary.expand(compound))
      expansion.set(other, Math.max(weight, expansion.get(other) ?? 0));
  }
  const role = roleOf(tokens, index);
  return {
    form,
    word: own,
    role,
    required: isRequired(tokens, index),
    expansion,
    proofs: new Set([...expansion].flatMap(([other, weight]) => (weight >= PROOF ? other : []))),
    owner: null,
    traits: [],
    target: null,
    isNearMiss: NEAR_MISSES.has(tokens[index - 1]?.form ?? ""),
    count: 0,
    clause: 0,
    follows: false,
  };
}

/** Ties each word of a description to the word that it belongs to, from left to right. */
class Binder {
  private clause = 0;
  private follows = false;
  private hasActed = false;
  private modifiers: Term[] = [];
  private lastThing: Term | null = null;
  private actor: Term | null = null;
  private action: Term | null = null;

  pause(form: string, next: Token | undefined): void {
    const joins = form === "and" || form === ",";
    if (!joins) this.modifiers = [];
    const actsAgain = form === "then" ? this.hasActed : this.action !== null && joins && next?.tag === "VERB";
    if (actsAgain) [this.clause, this.hasActed, this.follows] = [this.clause + 1, false, false];
    if (form === "then") this.follows = true;
    const hasOwnSubject = SUBORDINATORS.has(form) || ((joins || form === "then") && this.action !== null);
    if (hasOwnSubject && next?.tag !== "VERB") this.actor = null;
    if (form === "who" || form === "that") this.actor = this.lastThing;
    if (actsAgain || hasOwnSubject) this.action = null;
  }

  add(term: Term, opener: string, isPassive: boolean): void {
    [term.clause, term.follows] = [this.clause, this.follows];
    if (term.role === "attribute") this.modifiers.push(term);
    else if (term.role === "action") this.addAction(term, isPassive);
    else if (term.word.startsWith("n")) this.addThing(term, opener);
    if (term.role !== "attribute") this.modifiers = [];
  }

  private addAction(action: Term, isPassive: boolean): void {
    if (!action.required) return;
    action[isPassive ? "target" : "owner"] = this.actor;
    [this.action, this.hasActed] = [action, true];
  }

  private addThing(thing: Term, opener: string): void {
    for (const modifier of this.modifiers) modifier.owner = thing;
    thing.traits = this.modifiers;
    // "Two cars", and not "a four-legged robot".
    if (thing.form !== lemmaIn(thing.word))
      thing.count = Math.max(0, ...this.modifiers.map(({ form }) => numeralValue(form)));
    const { action, lastThing } = this;
    if (lastThing && isClothing(thing.word) && ["in", "with", "wearing", "and"].includes(opener)) {
      [thing.owner, thing.role] = [lastThing, "attribute"];
      lastThing.traits.push(thing, ...thing.traits);
      return;
    }
    if (!thing.required) return;
    this.lastThing = thing;
    if (action && opener === "by" && !action.owner) action.owner = thing;
    else if (thing.role === "entity" && action) action.target ??= thing;
    else if (thing.role === "entity") this.actor ??= thing;
  }
}

/** The words of a description, each tied to the word that it belongs to. */
export function readTerms(text: string, vocabulary: Vocabulary): Term[] {
  const tokens = tagQuery(text);
  const binder = new Binder();
  const terms = tokens.flatMap(({ form }, index) => {
    if (FUNCTION_WORDS.has(form) || NEGATIONS.has(form) || !/^[\p{L}\p{N}]/u.test(form)) {
      binder.pause(
        form,
        tokens.slice(index + 1).find((next) => next.tag !== "ADV" && next.form !== "and"),
      );
      return [];
    }
    const term = newTerm(tokens, index, vocabulary);
    binder.add(term, openerOf(tokens, index), isPassive(tokens, index));
    return term;
  });
  if (!terms.some((term) => term.required)) for (const term of terms) term.required = true;
  return terms;
}

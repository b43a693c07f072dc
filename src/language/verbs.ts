import { compoundOf } from "./lemmas.ts";
import { conceptOf, sensesOf } from "./lexicon.ts";
import { implies, lemmaIn, type Word, word } from "./meaning.ts";
import type { Token } from "./tag-repair.ts";
import { isEmptyWord, PARTICLES, WEARING } from "./word-classes.ts";

// What the verb at `tokens[index]` says, given the words around it.

export const IN_NOUN_PHRASE = new Set(["DET", "PRON", "NOUN", "ADJ", "NUM"]);
const KEPT_UP = new Set<Word>(["v:stand", "v:sit", "v:lie", "v:hold"]);
/** WordNet's file of verbs of being and having. */
const STATIVE_FILE = 42;
const MOTION_FILE = 38;
const PARTICLE_REACH = 4;
const PASSIVE_AUXILIARIES = new Set(["is", "are", "was", "were", "been", "being", "gets"]);

/** "Picks up the box" and "picks the box up" both give `pick_up`. */
export function verbAt(tokens: Token[], index: number): Word {
  const lemma = tokens[index]?.lemma ?? "";
  for (const next of tokens.slice(index + 1, index + 1 + PARTICLE_REACH)) {
    if (PARTICLES.has(next.form)) return word("v", compoundOf(lemma, next.form, "v") ?? lemma);
    if (!IN_NOUN_PHRASE.has(next.tag)) break;
  }
  return word("v", lemma);
}

/** "Follows the man" and "appears at the door" are actions, unlike "followed by" and "appears to". */
export function namesAction(tokens: Token[], index: number): boolean {
  const [lemma, next] = [tokens[index]?.lemma, tokens[index + 1]];
  if (lemma === "follow") return next !== undefined && IN_NOUN_PHRASE.has(next.tag);
  if (lemma === "appear") return next === undefined || ["at", "from", ","].includes(next.form);
  return !isEmptyWord(verbAt(tokens, index));
}

/** "Is sitting", "holding a cup", "contains" and "wears" tell how things are, and not that anything happens. */
export function namesState({ form, lemma }: Token, verb: Word): boolean {
  if (WEARING.has(lemma) || (KEPT_UP.has(verb) && form.endsWith("ing"))) return true;
  const [usual] = sensesOf(lemmaIn(verb), "v");
  return usual !== undefined && conceptOf(usual.concept).category === STATIVE_FILE;
}

/** WordNet files stopping under motion, and knows reversing only as a change. */
export function namesMotion(verb: Word): boolean {
  if (!verb.startsWith("v") || implies(verb, "v:stop") > 0.7) return false;
  const [usual] = sensesOf(lemmaIn(verb), "v");
  return verb === "v:reverse" || (usual !== undefined && conceptOf(usual.concept).category === MOTION_FILE);
}

export function isPassive(tokens: Token[], index: number): boolean {
  const [before, verb, after] = [-1, 0, 1].map((offset) => tokens[index + offset]?.form ?? "");
  return !/(?:ing|s)$/.test(verb ?? "") && (PASSIVE_AUXILIARIES.has(before ?? "") || after === "by");
}

import { implies, type Word, word } from "./meaning.ts";
import { memoize } from "./memo.ts";

function set(words: string): Set<string> {
  return new Set(words.split(/\s+/));
}

export const NEGATIONS = set("no not n't never without none neither nor nobody nothing cannot");

/** Adverbs that change a verb's meaning: "pick up" is not "pick". */
export const PARTICLES = set("up down out off away over back");

/** Nouns about the footage, a position or an amount, and not about a thing that is in view. */
const EMPTY_NOUNS = set(`video clip scene footage image picture photo frame shot view camera close closeup focus
  background foreground setting atmosphere moment time sequence series end beginning front top bottom side middle left
  right center part kind type sort way lot couple pair group number bunch piece bit thing one other`);

/** Verbs that link, report or mark a phase, and name no action of their own. */
const EMPTY_VERBS = set(`be have do get seem appear see show depict feature capture display suggest indicate include
  begin start continue proceed keep remain end finish try attempt use follow lead`);

const EMPTY_ADJECTIVES = set(
  "several many few more most other same various different next own such visible first last",
);

export function isEmptyWord(text: Word): boolean {
  const lemma = text.slice(2);
  return { n: EMPTY_NOUNS, v: EMPTY_VERBS, a: EMPTY_ADJECTIVES }[text.charAt(0)]?.has(lemma) ?? false;
}

/** WordNet files these apart from "person", although captions use them for the same thing. */
const PEOPLE = set("people someone somebody anyone everyone individual human");

export function nounWord(lemma: string): Word {
  return word("n", PEOPLE.has(lemma) ? "person" : lemma);
}

export const isColour: (text: Word) => boolean = memoize((text) => {
  const noun = word("n", text.slice(2));
  return text.startsWith("a") && noun !== "n:color" && implies(noun, "n:color") > 0;
});

export const FUNCTION_WORDS = set(`a an the this that these those his her its their s and or of in on at to from with by
  for into onto toward towards near beside past through across along over under behind is are wearing`);

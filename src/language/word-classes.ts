import { implies, type Word, word } from "./meaning.ts";
import { memoize } from "./memo.ts";

function set(words: string): Set<string> {
  return new Set(words.split(/\s+/));
}

export const NEGATIONS = set("no not n't never without none neither nor nobody nothing cannot");

/** Before a verb, these say that it did not happen. */
export const NEAR_MISSES = set("almost nearly");

/** Adverbs that change a verb's meaning: "pick up" is not "pick". */
export const PARTICLES = set("up down out off away over back");

export const SUBJECT_PRONOUNS = set("he she they we who");

export const OBJECT_PRONOUNS = set("it them him her");

const NUMERALS = "two three four five six seven eight nine ten".split(" ");

/** 0 for any other word. */
export function numeralValue(form: string): number {
  return NUMERALS.includes(form) ? NUMERALS.indexOf(form) + 2 : Number(/^\d{1,2}$/.test(form) && form);
}

/** Nouns that name a direction. */
export const SIDES = set("left right top bottom front");

export const WEARING = set("wear dress");

/** What these do is camera work or editing, and no event: "the scene shifts". */
export const FOOTAGE_NOUNS = set(
  "video clip scene footage image picture photo frame shot view camera focus perspective",
);

/** Nouns about the footage, a position or an amount, and not about a thing that is in view. */
const EMPTY_NOUNS = new Set([
  ...FOOTAGE_NOUNS,
  ...set(`close closeup background foreground setting atmosphere moment time sequence series end beginning front top
    bottom side middle left right center part kind type sort way lot couple pair group number bunch piece bit thing one
    other object item stuff something anything place area action activity detail`),
]);

/** Verbs that link or mark a phase, and name no action of their own. */
export const LINKING_VERBS = set("be have do get seem begin start continue proceed keep remain end finish try attempt");

/** In prose these mostly tell of the footage: "is seen", "appears to", "followed by". */
const EMPTY_VERBS = new Set([
  ...LINKING_VERBS,
  ...set("appear see show depict feature capture display suggest indicate include use follow lead"),
]);

const EMPTY_ADJECTIVES = set(
  "several many few more most other same various different next own such visible first last",
);

export function isEmptyWord(text: Word): boolean {
  const lemma = text.slice(2);
  return { n: EMPTY_NOUNS, v: EMPTY_VERBS, a: EMPTY_ADJECTIVES }[text.charAt(0)]?.has(lemma) ?? false;
}

/** WordNet files these apart, although captions use them for the same thing. */
const PLAIN_NOUNS = new Map([
  ...[...set("people someone somebody anyone everyone individual human")].map((noun) => [noun, "person"] as const),
  ["lady", "woman"],
  ["guy", "man"],
  ["gentleman", "man"],
  ["hardhat", "helmet"],
  ["hard_hat", "helmet"],
]);

export function nounWord(lemma: string): Word {
  return word("n", PLAIN_NOUNS.get(lemma) ?? lemma);
}

export const isColour: (text: Word) => boolean = memoize((text) => {
  const noun = word("n", text.slice(2));
  return text.startsWith("a") && noun !== "n:color" && implies(noun, "n:color") > 0;
});

/** English's closed classes: articles, pronouns, prepositions, conjunctions and auxiliaries. */
export const FUNCTION_WORDS = set(`a an the this that these those some any each every all both either another
  i me my we us our you your he him his she her it its they them their himself herself itself themselves who whom whose
  which what where when why how there here s t d ll m re ve
  about above across after against along among around as at before behind below beneath beside between beyond by during
  for from in into near of on onto past since through throughout to toward towards under until upon with within
  and or but so if than then while because though although also too very just again still
  am is are was were be been being has have had having do does did doing will would could should may might must`);

/** Words that end the reach of a negation. */
export const CLAUSE_BREAKS = set("but while as when then before after until because");

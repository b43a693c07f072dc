import { type Part, usage } from "./lexicon.ts";
import { implies, type Word, word } from "./meaning.ts";
import { type Token, tagSentence } from "./tagger.ts";
import { CLAUSE_BREAKS, isEmptyWord, NEGATIONS, nounWord, PARTICLES } from "./word-classes.ts";

/** A noun phrase: "a tall warehouse worker". */
export interface Thing {
  head: Word;
  modifiers: Word[];
  /** What it wears or has: "in an orange vest". */
  details: Thing[];
  negated: boolean;
  quote: string;
}

/** A verb with the things around it. */
export interface Action {
  verb: Word;
  actor: Thing | null;
  objects: Thing[];
  negated: boolean;
  quote: string;
}

export interface Phrases {
  things: Thing[];
  actions: Action[];
  /** Adjectives that stand alone: "the floor is wet". */
  qualities: Word[];
}

const SUBJECT_PRONOUNS = new Set(["he", "she", "they", "it", "who"]);

function phraseLemma(first: string, second: string, part: Part): string | undefined {
  return [`${first}_${second}`, `${first}-${second}`].find((lemma) => usage(lemma, part) > 0);
}

function readThing(run: Token[], sentence: string, negated: boolean): Thing | null {
  const words = run.map((token) => (token.tag === "NOUN" ? nounWord(token.lemma) : word("a", token.lemma)));
  const headAt = words.findLastIndex((text) => text.startsWith("n") && !isEmptyWord(text));
  const head = words[headAt];
  if (!head) return null;
  const modifiers = words.filter((text, index) => index !== headAt && !isEmptyWord(text));
  return { head, modifiers, details: [], negated, quote: sentence.slice(run[0]?.start, run.at(-1)?.end) };
}

/** "Picks up the box" and "picks the box up" both give `pick_up`. */
function verbAt(tokens: Token[], index: number): Word {
  const lemma = tokens[index]?.lemma ?? "";
  for (const next of tokens.slice(index + 1, index + 5)) {
    if (PARTICLES.has(next.form)) return word("v", phraseLemma(lemma, next.form, "v") ?? lemma);
    if (!["DET", "PRON", "NOUN", "ADJ"].includes(next.tag)) break;
  }
  return word("v", lemma);
}

function endOfNounPhrase(tokens: Token[], start: number): number {
  let end = start;
  while (tokens[end]?.tag === "ADJ") end++;
  while (tokens[end]?.tag === "NOUN") end++;
  return end;
}

/** Reads who does what in one sentence. `earlier` is the actor that a pronoun stands for. */
export function readPhrases(sentence: string, earlier: Thing | null = null): Phrases {
  const tokens = tagSentence(sentence);
  const phrases: Phrases = { things: [], actions: [], qualities: [] };
  let subject: Thing | null = null;
  let open: { action: Action; start: number } | null = null;
  let clauseStart: number | null = null;
  let negated = false;
  for (let index = 0; index < tokens.length; index++) {
    const token = tokens[index] as Token;
    if (NEGATIONS.has(token.form)) {
      negated = true;
      clauseStart ??= token.start;
    } else if (CLAUSE_BREAKS.has(token.form) || token.form === "," || token.form === "and") {
      negated = false;
      if (CLAUSE_BREAKS.has(token.form)) [open, earlier, subject, clauseStart] = [null, subject ?? earlier, null, null];
    } else if (SUBJECT_PRONOUNS.has(token.form) && (token.form !== "it" || !open)) {
      [subject, open, clauseStart] = [subject ?? earlier, null, token.start];
    } else if (token.tag === "VERB") {
      const verb = verbAt(tokens, index);
      if (isEmptyWord(verb)) continue;
      const start: number = open ? token.start : (clauseStart ?? token.start);
      const action: Action = { verb, actor: subject, objects: [], negated, quote: sentence.slice(start, token.end) };
      phrases.actions.push(action);
      open = { action, start };
      if (subject && !subject.negated) negated = false;
    } else if (token.tag === "NOUN" || token.tag === "ADJ" || nounWord(token.form) === "n:person") {
      if (token.tag === "PRON") token.tag = "NOUN";
      const end = Math.max(index + 1, endOfNounPhrase(tokens, index));
      const run = tokens.slice(index, end);
      const thing = readThing(run, sentence, negated);
      const opener = tokens.slice(0, index).findLast(({ tag }) => tag !== "DET" && tag !== "NUM" && tag !== "ADV");
      index = end - 1;
      if (!thing) {
        const adjectives = run.filter(({ tag }) => tag === "ADJ").map(({ lemma }) => word("a", lemma));
        if (!negated) phrases.qualities.push(...adjectives.filter((text) => !isEmptyWord(text)));
        continue;
      }
      const owner = phrases.things.at(-1);
      if (owner && ["in", "wearing"].includes(opener?.form ?? "") && implies(thing.head, "n:clothing") > 0) {
        owner.details.push(thing);
      }
      phrases.things.push(thing);
      const verbFollows = tokens[end]?.tag === "VERB" || tokens[end]?.tag === "AUX";
      if ((!subject && !open) || (verbFollows && ["and", ",", "by"].includes(opener?.form ?? "") && open)) {
        [subject, open, clauseStart] = [thing, null, token.start];
      } else if (open) {
        open.action.objects.push(thing);
        open.action.quote = sentence.slice(open.start, run.at(-1)?.end);
      }
    }
  }
  return phrases;
}

/** Every word that carries meaning, apart from negated ones. */
export function affirmedWords({ things, actions, qualities }: Phrases): Word[] {
  return [
    ...things.flatMap((thing) => (thing.negated ? [] : [...thing.modifiers, thing.head])),
    ...actions.flatMap((action) => (action.negated ? [] : [action.verb])),
    ...qualities,
  ];
}

import { countAt, type Detail, readDetails } from "./details.ts";
import { implies, type Word, word } from "./meaning.ts";
import { isClothing } from "./noun-kinds.ts";
import { readThings, type Thing } from "./noun-phrases.ts";
import { readTurns, type Turn } from "./sequence.ts";
import type { Token } from "./tag-repair.ts";
import { tagSentence } from "./tagger.ts";
import { IN_NOUN_PHRASE, isPassive, namesAction, namesState, verbAt } from "./verbs.ts";
import {
  CLAUSE_BREAKS,
  FOOTAGE_NOUNS,
  isEmptyWord,
  NEAR_MISSES,
  NEGATIONS,
  nounWord,
  PARTICLES,
  SUBJECT_PRONOUNS,
  WEARING,
} from "./word-classes.ts";

/** A verb with the things around it, in the active voice. */
export interface Action {
  verb: Word;
  /** Null where the sentence does not say, or says only "they" or "it". */
  actor: Thing | null;
  objects: Thing[];
  /** Those of the objects that it is done to: the box, and not the shelf, in "puts a box on the shelf". */
  themes: Thing[];
  negated: boolean;
  /** Keeping a posture, holding or wearing something: "is sitting", and not "sits down". */
  isState: boolean;
  /** Its direction and manner. */
  details: Detail[];
  quote: string;
}

export interface Phrases {
  things: Thing[];
  actions: Action[];
  /** Adjectives that describe no thing of this sentence: "it is dark". */
  qualities: Word[];
  details: Detail[];
  /** One for each action. */
  turns: Turn[];
}

interface Clause {
  subject: Thing | null;
  /** Where its subject stands; null until it has one. */
  start: number | null;
  hasVerb: boolean;
  isAboutFootage: boolean;
  /** The action that takes the next objects, and where its quotation starts. */
  open: { action: Action; start: number; isPassive: boolean; takesThemes: boolean } | null;
}

const SEXES: Partial<Record<string, Word>> = { he: "a:male", she: "a:female" };
const WORN_AFTER = new Set(["in", "with", "wearing", "wears", "and"]);
/** "Followed by a man running" and "shots of people surfing" open a clause too. */
const SUBJECT_AFTER = new Set(["and", ",", "by", "into", "of", "with"]);
const SUBJECT_REACH = 10;

function newClause(subject: Thing | null, start: number | null): Clause {
  return { subject, start, hasVerb: false, isAboutFootage: false, open: null };
}

function someone(quote: string, modifiers: Word[], negated: boolean): Thing {
  return { head: "n:person", modifiers, details: [], negated, quote };
}

function isVerbal(token: Token | undefined): boolean {
  return token?.tag === "VERB" || token?.tag === "AUX";
}

/** Whether a verb comes next or, with a tense, after phrases such as "in a red coat". */
function leadsToVerb(ahead: Token[]): boolean {
  const next = ahead.find(
    ({ tag, form }) => !IN_NOUN_PHRASE.has(tag) && tag !== "ADV" && tag !== "ADP" && form !== "without",
  );
  return isVerbal(ahead[0]) || (isVerbal(next) && !next?.form.endsWith("ing") && ahead[0]?.form !== "to");
}

/** Walks a sentence from left to right, keeping track of its subject and of the verb that takes the next objects. */
class PhraseReader {
  readonly phrases: Phrases = { things: [], actions: [], qualities: [], details: [], turns: [] };
  /** By the position of its verb. */
  private readonly actionAt = new Map<number, Action>();
  private readonly tokens: Token[];
  private clause = newClause(null, null);
  /** The subject of the clause before, which "while talking" shares. */
  private earlierSubject: Thing | null = null;
  /** "Not" denies the next verb, and "no" the next things. */
  private denial: "verb" | "things" | null = null;

  constructor(private readonly sentence: string) {
    this.tokens = tagSentence(sentence);
    for (let index = 0; index < this.tokens.length; ) index = this.read(index);
    const verbs = new Map([...this.actionAt].map(([at, { verb }]) => [at, verb]));
    this.phrases.turns = readTurns(this.tokens, verbs);
    for (const { verbAt = -1, ...detail } of readDetails(this.tokens, verbs)) {
      this.phrases.details.push(detail);
      this.actionAt.get(verbAt)?.details.push(detail);
    }
  }

  /** Returns the index of the next token to read. */
  private read(index: number): number {
    const [token, next] = [this.tokens[index] as Token, this.tokens[index + 1]];
    const { form, tag, start } = token;
    if (form === "nobody" || form === "nothing" || (form === "no" && next?.form === "one")) {
      if (!this.clause.open || isVerbal(next)) this.clause = newClause(someone(form, [], true), start);
      return index + (form === "no" ? 2 : 1);
    }
    if (NEGATIONS.has(form) || (NEAR_MISSES.has(form) && next?.tag === "VERB")) {
      this.denial = ["no", "without", "neither", "nor"].includes(form) && next?.form !== "longer" ? "things" : "verb";
    } else if (CLAUSE_BREAKS.has(form)) {
      // "The camera then pans" is one clause.
      if (form === "then" && isVerbal(next) && !this.clause.hasVerb) return index + 1;
      this.earlierSubject = this.clause.subject ?? this.earlierSubject;
      [this.clause, this.denial] = [newClause(null, null), null];
    } else if (SUBJECT_PRONOUNS.has(form) || (form === "it" && !this.clause.hasVerb)) {
      const sex = SEXES[form];
      const subject = form === "who" ? this.lastPerson() : sex && someone(form, [sex], false);
      [this.clause, this.earlierSubject] = [newClause(subject ?? null, start), null];
    } else if (isVerbal(token)) {
      this.readVerb(index);
    } else if (tag === "NOUN" || tag === "ADJ" || nounWord(form) === "n:person") {
      return this.readNounPhrase(index);
    } else if (tag === "ADP" && form !== "of") {
      this.denial = null;
      if (this.clause.open && !PARTICLES.has(form)) this.clause.open.takesThemes = false;
    } else if (form === "," || form === "and") {
      // A list goes on being denied: "no cars, trucks or people".
      if (form === "and" || this.denial === "verb" || (next?.tag !== "NOUN" && next?.form !== "or")) this.denial = null;
    }
    return index + 1;
  }

  private lastPerson(): Thing | undefined {
    return this.phrases.things.findLast(({ head }) => implies(head, "n:person") > 0.7);
  }

  private readVerb(index: number): void {
    const { tokens, clause } = this;
    const token = tokens[index] as Token;
    const verb = verbAt(tokens, index);
    clause.hasVerb = true;
    if (token.tag === "AUX" || clause.isAboutFootage || !namesAction(tokens, index)) return;
    const subject = clause.subject ?? this.earlierSubject;
    const passive = isPassive(tokens, index);
    const start = clause.open ? token.start : (clause.start ?? token.start);
    const action: Action = {
      verb,
      actor: passive ? null : subject,
      objects: passive && subject ? [subject] : [],
      themes: passive && subject ? [subject] : [],
      negated: this.denial === "verb" || subject?.negated === true || tokens[index - 1]?.form === "without",
      isState: namesState(token, verb),
      details: [],
      quote: this.sentence.slice(start, token.end),
    };
    this.actionAt.set(index, action);
    this.phrases.actions.push(action);
    clause.open = { action, start, isPassive: passive, takesThemes: !passive };
    // "Does not lift the box" denies the lifting, and the box is there. "Does not hold a gun" denies the gun.
    const isIndefinite = ["a", "an", "any"].includes(tokens[index + 1]?.form ?? "");
    this.denial = action.negated && (isIndefinite || WEARING.has(token.lemma)) ? "things" : null;
  }

  private readNounPhrase(index: number): number {
    const { tokens, phrases } = this;
    let end = index;
    while (tokens[end]?.tag === "ADJ") end++;
    while (tokens[end]?.tag === "NOUN") end++;
    end = Math.max(end, index + 1);
    const [run, ahead] = [tokens.slice(index, end), tokens.slice(end, end + SUBJECT_REACH)];
    const things = readThings(run, this.sentence, this.denial !== null, countAt(tokens, index - 1));
    const [earlier, opener] = [undefined, undefined, ...tokens.slice(Math.max(0, index - 5), index)]
      .filter((token) => !["DET", "NUM", "ADV"].includes(token?.tag ?? ""))
      .slice(-2);
    if (things.length === 0) this.readNoThing(run, opener, ahead);
    for (const thing of things) {
      const followsSubject = earlier?.tag === "NOUN" && this.clause.subject === phrases.things.at(-1);
      if (opener?.form === "and" && followsSubject && !this.clause.hasVerb) {
        // Either of "a man and a woman" may be named first, so neither is the actor.
        [this.clause.subject, this.earlierSubject] = [null, null];
      } else if (ahead[0]?.form !== "'s" && !this.dress(thing, opener)) this.place(thing, run, opener, ahead);
      phrases.things.push(thing);
    }
    return end;
  }

  /** "The camera" as a subject, or adjectives on their own: "the car is red" describes the car. */
  private readNoThing(run: Token[], opener: Token | undefined, ahead: Token[]): void {
    const isSubject = opener?.tag !== "ADP" && (!this.clause.hasVerb || isVerbal(ahead[0]));
    if (isSubject && FOOTAGE_NOUNS.has(run.at(-1)?.lemma ?? ""))
      this.clause = { ...newClause(null, null), isAboutFootage: true };
    if (this.denial) return;
    const adjectives = run.flatMap(({ tag, lemma }) => (tag === "ADJ" ? word("a", lemma) : []));
    const described = (opener?.tag === "AUX" && this.clause.subject?.modifiers) || this.phrases.qualities;
    described.push(...adjectives.filter((adjective) => !isEmptyWord(adjective)));
  }

  /** Whether it is something that the last person wears. */
  private dress(thing: Thing, opener: Token | undefined): boolean {
    const isWorn = (thing.negated || WORN_AFTER.has(opener?.form ?? "")) && isClothing(thing.head);
    const wearer = isWorn ? this.lastPerson() : undefined;
    wearer?.details.push(thing);
    return wearer !== undefined;
  }

  private place(thing: Thing, run: Token[], opener: Token | undefined, ahead: Token[]): void {
    const { start, hasVerb, isAboutFootage, open } = this.clause;
    const form = opener?.form ?? "";
    const isAgent = form === "by" && open?.isPassive && !open.action.actor;
    const mayAct = hasVerb ? !open || SUBJECT_AFTER.has(form) : form === ",";
    const acts = mayAct && !isAgent && (form === "and" || form === "," ? leadsToVerb(ahead) : isVerbal(ahead[0]));
    if ((start === null && !hasVerb) || isAboutFootage || acts) {
      this.clause = newClause(thing, run[0]?.start ?? null);
    } else if (open) {
      if (isAgent) open.action.actor = thing;
      else open.action.objects.push(thing);
      if (open.takesThemes) open.action.themes.push(thing);
      open.action.quote = this.sentence.slice(open.start, run.at(-1)?.end);
    }
  }
}

/** Reads who does what in one sentence. No other sentence bears on it. */
export function readPhrases(sentence: string): Phrases {
  return new PhraseReader(sentence).phrases;
}

/** Every word that carries meaning, apart from negated ones. */
export function affirmedWords({ things, actions, qualities }: Phrases): Word[] {
  return [
    ...things.flatMap((thing) => (thing.negated ? [] : [...thing.modifiers, thing.head])),
    ...actions.flatMap((action) => (action.negated ? [] : [action.verb])),
    ...qualities,
  ];
}

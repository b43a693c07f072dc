import { lemmaIn, type Word, word } from "./meaning.ts";
import { countIn, countWord, directionOf, hasOpposite, isPreposition } from "./opposites.ts";
import type { Token } from "./tag-repair.ts";
import { CLAUSE_BREAKS, isEmptyWord, NEGATIONS, nounWord, SIDES, SUBJECT_PRONOUNS } from "./word-classes.ts";

/** Something said that another caption can contradict: `left`, about turning; `red`, about a car. */
export interface Detail {
  /** A thing, a verb, or a verb and the thing that it leads to. */
  about: Word[];
  value: Word;
  denied?: boolean;
}

/** The value of a detail that only says that a thing is there or an action happens. */
export const PRESENT: Word = "a:present";
const PHRASE_REACH = 8;

/** "From the left" agrees with "to the right", so a mark sets it only against other origins. */
export function originAt(forms: string[], index: number): Word[] {
  return forms.slice(Math.max(0, index - 2), index).includes("from") ? ["r:from"] : [];
}

/** "Walks away" and "walks" are one action, told with a direction and without. */
export function plainVerb(verb: Word): Word {
  return word("v", lemmaIn(verb).split("_")[0] ?? "");
}

/** The head of the noun phrase that goes on after `index`. */
function headAfter(tokens: Token[], index: number, mayOpenPhrase: boolean): Word | undefined {
  let head: Word | undefined;
  let isOpen = false;
  for (const { tag, form, lemma } of tokens.slice(index + 1, index + PHRASE_REACH)) {
    if (tag === "NOUN") head = isEmptyWord(nounWord(lemma)) ? head : nounWord(lemma);
    else if (head) break;
    else if (tag !== "ADJ" && tag !== "NUM" && form !== "and") {
      const leadsIn = tag === "DET" || tag === "PRON" || form === "of" || form === "from";
      if (!mayOpenPhrase || isOpen || !leadsIn) break;
    }
    isOpen ||= tag === "NOUN" || tag === "ADJ";
  }
  return head;
}

/** 0 for "one", which mostly picks one out of several. "Twenty one" is one number. */
export function countAt(tokens: Token[], index: number): number {
  const [before = 0, own = 0, after = 0] = [-1, 0, 1].map((offset) => countIn(tokens[index + offset]?.form ?? ""));
  return after === 0 && own > 0 && before + own > 1 ? before + own : 0;
}

function opposable({ tag, form, lemma }: Token): Word | null {
  if (SIDES.has(form) && tag !== "VERB") return word("r", form);
  if (tag === "ADJ") return hasOpposite(word("a", lemma)) && !isEmptyWord(word("a", lemma)) ? word("a", lemma) : null;
  const mayBeDirection = tag === "ADV" || tag === "ADP" || (tag === "NOUN" && form === lemma);
  return mayBeDirection && !CLAUSE_BREAKS.has(form) ? directionOf(form) : null;
}

/** The counts, colours, directions and other opposable words of a sentence. `verbs` gives its actions by position. */
export function readDetails(tokens: Token[], verbs: Map<number, Word>): (Detail & { verbAt?: number | undefined })[] {
  const details: ReturnType<typeof readDetails> = [];
  const forms = tokens.map(({ form }) => form);
  let [verbAt, thing, denied]: [number | undefined, Word | undefined, boolean] = [undefined, undefined, false];
  for (const [index, token] of tokens.entries()) {
    const { tag, form, lemma } = token;
    if (CLAUSE_BREAKS.has(form) || SUBJECT_PRONOUNS.has(form)) [verbAt, thing, denied] = [undefined, undefined, false];
    else if (NEGATIONS.has(form)) denied = true;
    else if (form === "," || form === "and") denied = false;
    else if (tag === "VERB" || tag === "AUX") verbAt = verbs.has(index) ? index : undefined;
    const count = countAt(tokens, index);
    const value = count > 0 ? countWord(count) : opposable(token);
    if (!value) {
      if (tag === "NOUN" && !isEmptyWord(nounWord(lemma))) thing = nounWord(lemma);
      continue;
    }
    const found = verbs.get(verbAt ?? -1);
    const verb = found && plainVerb(found);
    const leads = tag === "ADP" || isPreposition(value);
    const head = headAfter(tokens, index, leads);
    const origin = originAt(forms, index);
    const add = (...about: (Word | undefined)[]): void => {
      // Of a denied phrase, only "is not open" says anything sure.
      if (!about.every((one) => one !== undefined) || (denied && (head || verb))) return;
      details.push({ about, value, denied, verbAt: about[0] === verb ? verbAt : undefined });
    };
    if (head && leads) add(verb ?? thing, head);
    else if (head) {
      add(head);
      if (value.startsWith("r")) add(verb, head);
    } else if (count === 0 && !(leads && tokens[index + 1]?.tag === "DET")) {
      add(verb, ...origin);
      if (!verb || !leads) add(thing, ...origin);
    }
  }
  return details;
}

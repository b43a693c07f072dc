import type { PartOfSpeech } from "wink-nlp";
import { compoundOf, formUsage, lemmaOf } from "./lemmas.ts";
import type { Part } from "./lexicon.ts";
import { word } from "./meaning.ts";
import { isPhysical } from "./noun-kinds.ts";
import { CLAUSE_BREAKS, isColour, nounWord, SUBJECT_PRONOUNS } from "./word-classes.ts";

// The tagger learnt from news, and takes many verbs of captions ("dog rides a board") for nouns.
// These rules settle noun against verb from the sentence's shape and from how each word is usually used.

export interface Token {
  /** Lower case, as written. */
  form: string;
  lemma: string;
  tag: PartOfSpeech;
  /** Where it stands in its sentence. */
  start: number;
  end: number;
}

interface Setting {
  /** Adverbs are skipped. */
  before: Token | undefined;
  /** The next few tokens, as the library tagged them. */
  ahead: Token[];
  /** The verb that this clause already has, unless it ends in -ing. */
  verb: Token | undefined;
}

const PARTS: Partial<Record<PartOfSpeech, Part>> = { NOUN: "n", VERB: "v", ADJ: "a" };
const POSSESSIVES = new Set(["his", "her", "its", "their", "'s"]);
const STAND_ALONE = new Set(["other", "both", "each", "all", "that", "which"]);
const PREPOSITIONS = new Set(["past", "near", "next", "inside", "outside", "opposite"]);
const NEW_CLAUSE = new Set([",", "to", "as", "that", "which", "where", ...SUBJECT_PRONOUNS]);
const LOOKAHEAD = 12;

function isParticiple(form: string): boolean {
  return /(?:ing|ed|en)$/.test(form) && lemmaOf(form, "v") !== form;
}

function namesThing(form: string): boolean {
  return formUsage(form, "n") > 0 && isPhysical(nounWord(lemmaOf(form, "n")));
}

function opensPhrase(token: Token | undefined): boolean {
  if (!token || STAND_ALONE.has(token.form)) return false;
  return token.tag === "DET" || token.tag === "ADJ" || POSSESSIVES.has(token.form);
}

function opensObject(token: Token | undefined): boolean {
  return token?.tag === "DET" || (token?.tag === "PRON" && !SUBJECT_PRONOUNS.has(token.form));
}

function joins(token: Token | undefined): boolean {
  return token?.tag === "CCONJ" || token?.form === ",";
}

function hasTensedVerb(ahead: Token[]): boolean {
  for (const { tag, form } of ahead) {
    if (tag === "AUX" || (tag === "VERB" && !isParticiple(form))) return true;
    if (tag === "CCONJ" || tag === "SCONJ" || NEW_CLAUSE.has(form)) return false;
  }
  return false;
}

function participleTag(form: string, { before, ahead: [after] }: Setting): PartOfSpeech {
  const isPast = !form.endsWith("ing");
  const describesNext = after?.tag === "NOUN" || after?.tag === "ADJ";
  if (opensPhrase(before)) return describesNext || isPast ? "ADJ" : "NOUN";
  if (isPast && describesNext && !["NOUN", "PRON", "AUX"].includes(before?.tag ?? "")) return "ADJ";
  const isThing = namesThing(form) && 10 * formUsage(form, "n") > formUsage(form, "v");
  return isThing && before?.tag !== "AUX" && !opensObject(after) ? "NOUN" : "VERB";
}

/** How much likelier the form is a verb than anything else. */
function leanToVerb(form: string): number {
  return formUsage(form, "v") / (formUsage(form, "n") + formUsage(form, "a"));
}

function isVerb({ form, tag }: Token, { before, ahead, verb }: Setting): boolean {
  const [after] = ahead;
  const lean = leanToVerb(form);
  const isBase = lemmaOf(form, "v") === form;
  if (!before) return tag === "VERB";
  if (SUBJECT_PRONOUNS.has(before.form) || (before.form === "one" && !isBase)) return true;
  if (["is", "are", "was", "were"].includes(before.form)) return false;
  if (before.form === "to") return isBase && (opensObject(after) || lean > 1 || tag === "VERB");
  if (opensPhrase(before) || ["ADP", "VERB", "NUM"].includes(before.tag)) return false;
  if (joins(before)) {
    if (opensObject(after) || lean > (tag === "VERB" ? 4 : 10)) return true;
    if (!verb) return !isBase && (after?.tag === "ADV" || (after?.tag === "ADP" && !namesThing(form)));
    return isBase === (verb.lemma === verb.form) && (namesThing(form) ? lean > 1.2 : tag === "VERB" || lean > 0.5);
  }
  if (before.tag !== "NOUN" && before.tag !== "PRON") return tag === "VERB";
  const agrees = isBase === (before.lemma !== before.form || before.form === "people");
  if (opensObject(after)) return agrees || tag === "VERB";
  if (verb) return tag === "VERB" && lean > 20;
  if (tag === "VERB") return true;
  const endsPhrase = (!after || joins(after)) && namesThing(form) && lean < 1;
  const isCompound = compoundOf(before.form, lemmaOf(form, "n"), "n") !== undefined;
  return (agrees || lean > 3) && !endsPhrase && !isCompound && !hasTensedVerb(ahead);
}

/** "The subject shakes his arm", "an individual walks", "stops at the light". */
function isNounAfterAll(form: string, { before, ahead: [next, after] }: Setting): boolean {
  if (
    !before ||
    (!opensPhrase(before) && before.tag !== "NOUN") ||
    formUsage(form, "n") === 0 ||
    isColour(word("a", form))
  )
    return false;
  if (!next || next.tag === "ADP" || next.tag === "AUX" || (next.form === "," && !after))
    return opensPhrase(before) || namesThing(form);
  if (!next.form.endsWith("s")) return false;
  return formUsage(next.form, "v") > (opensObject(after) ? 0 : formUsage(next.form, "n"));
}

/** "Turns left" and "on the left", and not "left the room" or "has left". */
function isSide({ form }: Token, { before, ahead: [after] }: Setting): boolean {
  if (form !== "left") return form === "right";
  return !opensObject(after) && (!before || opensPhrase(before) || ["ADP", "PART", "VERB"].includes(before.tag));
}

function repairedTag(token: Token, setting: Setting): PartOfSpeech {
  const { form, tag } = token;
  const [after] = setting.ahead;
  if (PREPOSITIONS.has(form) && !opensPhrase(setting.before) && (opensObject(after) || after?.form === "to"))
    return "ADP";
  if (isSide(token, setting) && tag !== "ADV") return "NOUN";
  // Only a direction makes "moves left" two verbs in a row.
  if (tag === "NOUN" && setting.before?.tag === "NOUN" && after?.form === "left" && leanToVerb(form) > 1) return "VERB";
  if (form === "longer" && setting.before?.tag === "AUX") return "ADV";
  if (tag === "ADJ") return isNounAfterAll(form, setting) ? "NOUN" : tag;
  if (tag !== "NOUN" && tag !== "VERB") return tag;
  const isUsuallyColour = isColour(word("a", form)) && 2 * formUsage(form, "a") > formUsage(form, "n");
  if (isUsuallyColour && (after?.tag === "NOUN" || !opensPhrase(setting.before))) return "ADJ";
  if (formUsage(form, "v") === 0) return formUsage(form, "n") > 0 ? "NOUN" : tag;
  if (isParticiple(form)) return participleTag(form, setting);
  return formUsage(form, "n") === 0 || isVerb(token, setting) ? "VERB" : "NOUN";
}

/** Corrects the tags in place, and sets the lemmas that follow from them. */
export function repairTags(tokens: Token[]): void {
  let [before, verb]: (Token | undefined)[] = [];
  for (const [index, token] of tokens.entries()) {
    const ahead = tokens.slice(index + 1, index + LOOKAHEAD);
    token.tag = repairedTag(token, { before, ahead, verb });
    const part = PARTS[token.tag];
    if (part) token.lemma = lemmaOf(token.form, part);
    const mayOpenClause = joins(token) && (opensObject(ahead[0]) || ahead[0]?.tag === "NUM");
    if (token.tag === "AUX" || (token.tag === "VERB" && !token.form.endsWith("ing"))) verb = token;
    else if (mayOpenClause || (CLAUSE_BREAKS.has(token.form) && token.form !== "then")) verb = undefined;
    if (token.tag !== "ADV" && !(token.form === "no" && ahead[0]?.form === "longer")) before = token;
  }
}

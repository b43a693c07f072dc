import { lemmaIn } from "../language/meaning.ts";
import { joinedForm, readingsOf } from "../language/readings.ts";
import type { Token } from "../language/tag-repair.ts";
import { tagSentence } from "../language/tagger.ts";
import { FUNCTION_WORDS, isColour, isEmptyWord, NEGATIONS, PARTICLES, WEARING } from "../language/word-classes.ts";
import type { Expansion, Vocabulary } from "./vocabulary.ts";

/** A content word of the query. */
export interface Term {
  form: string;
  role: "entity" | "action" | "attribute" | "place";
  /** Words such as "video" or "begins" help to rank, and a full match may lack them. */
  required: boolean;
  expansion: Expansion;
  /** The entity that an attribute describes, or that does an action. */
  owner: Term | null;
  isColour: boolean;
  /** Each further action of a query opens a clause, which the next chunk may show. */
  clause: number;
}

const PLACE_PREPOSITIONS = new Set(["in", "on", "at", "near", "inside", "outside", "beside", "behind", "under"]);
const DIRECTIONS = new Set(["left", "right"]);

function isRequired({ form, lemma, tag }: Token): boolean {
  if (tag === "NUM" || PARTICLES.has(form) || WEARING.has(lemma) || (tag === "ADV" && form.endsWith("ly")))
    return false;
  const [likeliest] = readingsOf(form);
  return DIRECTIONS.has(form) || !likeliest || !isEmptyWord(likeliest.word);
}

function roleOf(tokens: Token[], index: number): Term["role"] {
  const tag = tokens[index]?.tag;
  if (tag === "VERB") return "action";
  if (tag !== "NOUN" && tag !== "PRON") return "attribute";
  if (tokens[index + 1]?.tag === "NOUN") return "attribute";
  const opener = tokens.slice(0, index).findLast(({ tag }) => !["DET", "ADJ", "NOUN"].includes(tag));
  return PLACE_PREPOSITIONS.has(opener?.form ?? "") ? "place" : "entity";
}

function widen(expansion: Expansion, by: Expansion): void {
  for (const [form, weight] of by) expansion.set(form, Math.max(weight, expansion.get(form) ?? 0));
}

/** The words of a description, each tied to the word that it belongs to. */
export function readTerms(text: string, vocabulary: Vocabulary): Term[] {
  const tokens = tagSentence(text);
  const terms: Term[] = [];
  let phrase: Term[] = [];
  let [actor, clause]: [Term | null, number] = [null, 0];
  let acted = false;
  for (const [index, token] of tokens.entries()) {
    const { form } = token;
    if (FUNCTION_WORDS.has(form) || NEGATIONS.has(form) || !/^[\p{L}\p{N}]/u.test(form)) {
      phrase = [];
      if (acted && ["and", "then", ","].includes(form)) {
        const next = tokens.slice(index + 1).find(({ form, tag }) => tag !== "ADV" && form !== "and");
        if (form === "then" || next?.tag === "VERB") [clause, acted] = [clause + 1, false];
        if (next?.tag !== "VERB") actor = null;
      }
      if (["while", "as", "who", "that", "which", "to"].includes(form)) actor = null;
      continue;
    }
    const role = roleOf(tokens, index);
    const term: Term = {
      form,
      role,
      required: isRequired(token),
      expansion: vocabulary.expand(form),
      owner: role === "action" ? actor : null,
      isColour: readingsOf(form).some(({ word }) => isColour(`a:${lemmaIn(word)}`)),
      clause,
    };
    const previous = phrase.at(-1);
    const compound = previous ? joinedForm(previous.form, form) : "";
    if (previous && compound !== "")
      for (const part of [previous, term]) widen(part.expansion, vocabulary.expand(compound));
    if (role === "entity" || role === "place") {
      for (const modifier of phrase) if (modifier.role === "attribute" && !modifier.owner) modifier.owner = term;
      if (role === "entity" && !acted && term.required) actor ??= term;
    }
    if (role === "action" && term.required) acted = true;
    if (role === "action") phrase = [];
    phrase.push(term);
    terms.push(term);
  }
  if (!terms.some((term) => term.required)) for (const term of terms) term.required = true;
  return terms;
}

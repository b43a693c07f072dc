import model from "wink-eng-lite-web-model";
import winkNlp, { type PartOfSpeech, type WinkMethods } from "wink-nlp";
import { formUsage, lemmaOf } from "./lemmas.ts";
import type { Part } from "./lexicon.ts";

export interface Token {
  /** Lower case, as written. */
  form: string;
  lemma: string;
  tag: PartOfSpeech;
  /** Where it stands in its sentence. */
  start: number;
  end: number;
}

const PARTS: Partial<Record<PartOfSpeech, Part>> = { NOUN: "n", VERB: "v", ADJ: "a" };

let tagger: WinkMethods | undefined;

function partOf(token: Token): Part | undefined {
  return PARTS[token.tag];
}

function isNominal(token: Token | undefined): boolean {
  return token?.tag === "NOUN" || token?.tag === "PRON";
}

/** The tagger learnt from news, and takes the verbs of terse captions ("dog rides a board", "mix well") for nouns. */
function repairedTag(
  token: Token,
  before: Token | undefined,
  after: Token | undefined,
  hasVerb: boolean,
): PartOfSpeech {
  const { form, tag } = token;
  if (tag !== "NOUN" && tag !== "VERB") return tag;
  const [asNoun, asVerb] = [formUsage(form, "n"), formUsage(form, "v")];
  if (asVerb === 0) return asNoun > 0 ? "NOUN" : tag;
  const participle = /(ing|ed)$/.test(form) && lemmaOf(form, "v") !== form;
  const inPhrase = before?.tag === "DET" || before?.tag === "ADJ";
  if (participle && after?.tag === "NOUN" && (inPhrase || (form.endsWith("ed") && !isNominal(before)))) return "ADJ";
  if (tag === "VERB") return inPhrase && asNoun > 0 && !participle && before.form !== "other" ? "NOUN" : tag;
  if (inPhrase) return tag;
  if (asNoun === 0 || (participle && asVerb > asNoun && before?.tag !== "VERB")) return "VERB";
  const takesObject = after?.tag === "DET" || after?.tag === "PRON";
  if (before === undefined || before.form === "then") {
    return after && lemmaOf(form, "v") === form && (takesObject || (!hasVerb && asVerb > asNoun)) ? "VERB" : tag;
  }
  if (before.tag === "CCONJ" || before.form === "to") return takesObject ? "VERB" : tag;
  if (!isNominal(before)) return tag;
  const agrees = form.endsWith("s") !== (before.lemma !== before.form || before.form === "people");
  return agrees && (after?.tag === "DET" || (!hasVerb && after?.tag !== "AUX")) ? "VERB" : tag;
}

/** The words and commas of one sentence, with their lemmas and parts of speech. */
export function tagSentence(sentence: string): Token[] {
  tagger ??= winkNlp(model, ["pos"]);
  // Blanked in place, so that offsets hold. What is left cannot be read as an address, a time or an emoticon.
  const plain = sentence
    .replaceAll("’", "'")
    .replace(/[;:()]/g, ",")
    .replace(/[^\p{L}\p{N},']|[\p{L}\p{N}]{40,}|İ/gu, (noise) => " ".repeat(noise.length))
    .toLowerCase();
  const read = tagger.readDoc(plain).tokens();
  const tags = read.out(tagger.its.pos) as PartOfSpeech[];
  let end = 0;
  const tokens = read.out().map((form, index): Token => {
    const start = Math.max(end, plain.indexOf(form, end));
    end = start + form.length;
    const tag = tags[index] ?? "X";
    return {
      form,
      lemma: form,
      tag: tag === "PROPN" || (tag === "X" && /\p{L}/u.test(form)) ? "NOUN" : tag,
      start,
      end,
    };
  });
  let hasVerb = tokens.some(({ tag, form }) => tag === "AUX" || (tag === "VERB" && !/(ing|ed)$/.test(form)));
  tokens.forEach((token, index) => {
    token.tag = repairedTag(token, tokens[index - 1], tokens[index + 1], hasVerb);
    hasVerb ||= token.tag === "VERB";
    const part = partOf(token);
    if (part) token.lemma = lemmaOf(token.form, part);
  });
  return tokens;
}

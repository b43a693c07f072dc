import model from "wink-eng-lite-web-model";
import winkNlp, { type PartOfSpeech, type WinkMethods } from "wink-nlp";
import { type Part, usage } from "./lexicon.ts";
import { memoize } from "./memo.ts";

export interface Token {
  /** Lower case, as written. */
  form: string;
  lemma: string;
  tag: PartOfSpeech;
  /** Where it stands in its sentence. */
  start: number;
  end: number;
}

type Lemmatize = (form: string, tag: string, words: { hasSamePOS(lemma: string): boolean }) => string;
const { lemmatize } = model.addons as unknown as { lemmatize: Lemmatize };

const TAGS: Record<Part, PartOfSpeech> = { n: "NOUN", v: "VERB", a: "ADJ" };
const PARTS: Partial<Record<PartOfSpeech, Part>> = { NOUN: "n", VERB: "v", ADJ: "a" };
const LONGEST_SENTENCE = 600;

let tagger: WinkMethods | undefined;

const lemmas = memoize((key): string => {
  const [part, form] = [key.charAt(0) as Part, key.slice(1)];
  if (form in Object.prototype) return form;
  const lemma = lemmatize(form, TAGS[part], { hasSamePOS: (base) => usage(base, part) > 0 });
  // "Bed" and "gas" only look inflected.
  return usage(form, part) > usage(lemma, part) ? form : lemma;
});

export function lemmaOf(form: string, part: Part): string {
  return lemmas(part + form);
}

export function partOf(token: Token): Part | undefined {
  return PARTS[token.tag];
}

/** Each sentence once. Text that never ends a sentence is cut into pieces, so that cost follows length. */
export function distinctSentences(text: string): string[] {
  const piece = new RegExp(`\\S.{0,${LONGEST_SENTENCE}}(?=\\s|$)|\\S{1,${LONGEST_SENTENCE}}`, "g");
  const sentences = text.split(/(?<=[.!?]["”')]?)\s+|\n/).flatMap((sentence) => sentence.match(piece) ?? []);
  return [...new Set(sentences.map((sentence) => sentence.trim()))];
}

function formUsage(form: string, part: Part): number {
  return usage(lemmaOf(form, part), part);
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

import { createRequire } from "node:module";
import type { PartOfSpeech, WinkMethods } from "wink-nlp";
import { installedPath } from "../platform/locations.ts";
import { repairTags, type Token } from "./tag-repair.ts";

let tagger: WinkMethods | undefined;

function loadTagger(): WinkMethods {
  const path = installedPath("dist", "tagger-model.cjs");
  return createRequire(path)(path).tagger;
}

/** Whether the tagger's own word list has it. Unlike WordNet, that holds words such as "unless" and "okay". */
export function isListedWord(form: string): boolean {
  tagger ??= loadTagger();
  return !tagger.readDoc("").isOOV(form);
}

/** The words and commas of one sentence, with their lemmas and parts of speech. */
export function tagSentence(sentence: string): Token[] {
  tagger ??= loadTagger();
  // Blanked in place, so that offsets hold. What is left cannot be read as an address, a time or an emoticon.
  const plain = sentence
    .replaceAll("’", "'")
    .replace(/[;:().!?]/g, ",")
    .replace(/[^\p{L}\p{M}\p{N},']|[\p{L}\p{N}]{40,}|İ/gu, (noise) => " ".repeat(noise.length))
    .toLowerCase();
  const read = tagger.readDoc(plain).tokens();
  const tags = read.out(tagger.its.pos) as PartOfSpeech[];
  let end = 0;
  const tokens = read.out().map((form, index): Token => {
    const start = Math.max(end, plain.indexOf(form, end));
    end = start + form.length;
    const tag = tags[index] ?? "X";
    const isName = tag === "PROPN" || (tag === "X" && /\p{L}/u.test(form));
    return { form, lemma: form, tag: isName ? "NOUN" : tag, start, end };
  });
  repairTags(tokens);
  return tokens;
}

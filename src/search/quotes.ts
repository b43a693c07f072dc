const APOSTROPHE = "['’‘ʼ`´]";
const APOSTROPHES = new RegExp(APOSTROPHE, "g");
const CONTRACTED = /\b(?:(do|does|did|is|are|was|were|has|have|had|could|would|should|must)nt|(can)(?:t|not)|wont)\b/g;

/** Letter case, accents, punctuation, spacing and "don't" for "do not" make no difference to a quotation. */
export function normalised(text: string): string {
  const plain = text
    .normalize("NFD")
    .toLowerCase()
    .replace(/[\u0300-\u036f]/g, "")
    .replace(APOSTROPHES, "")
    .replace(CONTRACTED, (_, verb, can) => `${verb ?? can ?? "will"} not`)
    .normalize()
    // Chinese and Japanese put no spaces between words.
    .replace(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/gu, " $& ");
  return ` ${plain} `.replace(/[^\p{L}\p{M}\p{N}]+/gu, " ");
}

/** A test of whether a text holds these words, whole and in order. */
export function quoted(quote: string): (text: string) => boolean {
  const words = normalised(quote);
  // Most texts lack its longest word, which is far cheaper to look for.
  const [longest = ""] = (words.replace(/ (?:will )?not\b/g, "").match(/[a-z\d]+/g) ?? []).sort(
    (a, b) => b.length - a.length,
  );
  const letters = new RegExp([...longest].join(`[\\u0300-\\u036f]*${APOSTROPHE}?`), "i");
  return (text) => words.trim() !== "" && letters.test(text.normalize("NFD")) && normalised(text).includes(words);
}

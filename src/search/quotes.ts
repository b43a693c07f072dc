import { isMark, splitWords } from "../language/sentences.ts";

/** Letter case, punctuation and spacing make no difference to a quotation. */
export function normalised(text: string): string {
  const words = splitWords(text.normalize().replace(/['’‘ʼ`´]/g, "")).filter((form) => !isMark(form));
  // Chinese and Japanese put no spaces between words.
  return ` ${words.join(" ").replace(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/gu, " $& ")} `.replace(/ +/g, " ");
}

/** A test of whether a text holds these words, whole and in order. */
export function quoted(quote: string): (text: string) => boolean {
  const words = normalised(quote);
  // Most texts fail on the plain letters alone, which are far cheaper to look for.
  const spellings = (words.match(/[a-z\d]+/g) ?? []).map((word) => [...word].join("['’‘ʼ`´]?"));
  const letters = new RegExp(spellings.join("[^a-z\\d]+"), "i");
  return (text) =>
    words.trim() !== "" && text !== "" && letters.test(text.normalize()) && normalised(text).includes(words);
}

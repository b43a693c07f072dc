const LONGEST_SENTENCE = 600;
const PIECE = new RegExp(`\\S.{0,${LONGEST_SENTENCE}}(?=\\s|$)|\\S{1,${LONGEST_SENTENCE}}`, "g");

/** Text that never ends a sentence is cut into pieces, so that cost follows length. */
export function splitSentences(text: string): string[] {
  return text
    .split(/(?<=[.!?]["”')]?)\s+|(?<=[a-z]{2}[.!?])(?=[A-Z])|\n/)
    .flatMap((sentence) => sentence.match(PIECE) ?? [])
    .map((sentence) => sentence.trim());
}

/** Lower-case words and, on their own, the marks that end a phrase. "Doesn't" gives "does" and "not". */
export function splitWords(text: string): string[] {
  const spelledOut = text.toLowerCase().replace(/\b(?:ca|wo)n['’]t\b|n['’]t\b/g, " not");
  return spelledOut.match(/[\p{L}\p{M}\p{N}]+|[,;:.()]/gu) ?? [];
}

export function isMark(form: string): boolean {
  return form.length === 1 && ",;:.()".includes(form);
}

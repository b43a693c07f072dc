import { QUOTE_MARK, type Quotations } from "./query-text.ts";

// How a query asks for speech.

const SAYS =
  "(?:says?|said|saying|(?:shout|yell|scream|whisper|mention|ask|warn)(?:s|ed|ing)?|announc(?:es?|ed|ing)|tells?|telling|told|(?:calls?|cries) out)";
const ANY_SPEAKER = "(?:(?:some|any)(?:one|body)|a (?:voice|person)|people|they|he|she)";
const IS = "(?:(?:is|are|was|were|does|did) )?";
const REPORTS = String.raw`\b(?:${SAYS}|(?:talks?|talking|speaks?|speaking) (?:about|of))[:,]? `;

const SPEAKING = new RegExp(
  String.raw`\b(?:${ANY_SPEAKER} )?${IS}(?:${SAYS}|(?:(?:we|you|i) )?hears?|heard|spoken|(?:talks?|talking) about)\b[:,]?|\b(?:the )?(?:line|words?|phrase)[ :,]*(?=\uE000)`,
  "gi",
);
const NOT_SPEAKING = new RegExp(
  String.raw`\b(?:(?:and|but|while) )?(?:no[ -]?one|nobody|without(?: ${ANY_SPEAKER})?|never|(?:do|does|did)(?: not|n['’]t)|not) (?:${IS}${SAYS}[:,]? )?(${QUOTE_MARK})`,
  "gi",
);
const REPORTED = new RegExp(
  String.raw`${REPORTS}(?:(?:that|to|about|for) |(?<=\b(?:tell|told|ask|warn)\w* )(?:\w+ ){1,2}to )?(\S.*)`,
  "i",
);
const SPEECH_OPENS = new RegExp(String.raw`(?:${REPORTS}|\bthe (?:words?|phrase) )(?!\uE000)`, "gi");
/** Where speech may end and the rest of the query go on. */
const QUERY_RESUMES =
  /,| (?=(?:(?:right|just|shortly) )?(?:before|after|during|between|while|and|then|or|for the|to (?:an?|the))\b)|$/gi;
const FORBIDS = new RegExp(
  String.raw`\b(${SAYS}) (?:\w+ ){0,2}not to ([^,.\uE000]+?)(?=[,.]|$| (?:before|after|while)\b)`,
  "i",
);
/** No caption describes an order. */
const ORDER = /^(?:please,? )?(?:do not|don['’]t)\b/i;

const ANY_SPEECH = new RegExp(
  String.raw`^(?:${ANY_SPEAKER} ${IS}(?:(?:speak|talk)(?:s|ing)?|${SAYS} (?:some|any)thing)|(?:any )?(?:speech|dialogue))\W*$`,
  "i",
);

export function asksForAnySpeech(text: string): boolean {
  return ANY_SPEECH.test(text);
}

/** The words that "someone says …" asks for without quotation marks. */
export function reportedWords(text: string): string | undefined {
  return REPORTED.exec(text)?.[1];
}

/** Takes out "someone says", which a quotation implies. */
export function withoutSpeaking(text: string): string {
  return text.replace(SPEAKING, " ");
}

/** Takes out each `nobody says "…"`, and gives its quotation's mark to `deny`. */
export function withoutSilences(text: string, deny: (mark: string) => void): string {
  return text.replace(NOT_SPEAKING, (_, mark: string) => {
    deny(mark);
    return "";
  });
}

/**
 * Supplies the quotation marks that a query leaves out, so that speech is not read as operators. In "someone says wait
 * before you enter", only the dialogue can tell where the speech ends.
 */
export function markSpeech(text: string, quotations: Quotations, isSaid: (words: string) => boolean): string {
  if (ORDER.test(text) && !text.includes("\uE000")) {
    const [order = "", ...rest] = isSaid(text) ? [text] : text.split(/(?= (?:before|after|during|between) )/i);
    return quotations.markFor(order) + rest.join("");
  }
  const orders = (words: string): string =>
    ["do not", "never"].map((no) => quotations.markFor(`${no} ${words}`)).join(" or ");
  let marked = text.replace(FORBIDS, (_, says: string, words: string) => `${says} ${orders(words)}`);
  for (const opening of [...marked.matchAll(SPEECH_OPENS)].reverse()) {
    const start = opening.index + opening[0].length;
    const [head, rest] = [marked.slice(0, start), marked.slice(start)];
    const ends = [...rest.matchAll(QUERY_RESUMES)].map(({ index }) => index);
    const said = ends.findLast((end) => !rest.slice(0, end).includes("\uE000") && isSaid(rest.slice(0, end)));
    const end = said ?? (ORDER.test(rest) ? ends[0] : undefined);
    if (end !== undefined) marked = head + quotations.markFor(rest.slice(0, end)) + rest.slice(end);
  }
  return marked;
}

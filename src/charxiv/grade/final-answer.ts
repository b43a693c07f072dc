const LONGEST_ANSWER = 400;
const BARE_WORDS = 8;
const MARKER = /\banswer(?: is\b[*\s]{0,9}:?|\**:)/gi;
/** "This answer is based on the bars" is about the answer, and gives none. */
const REMARK =
  /(?<=^|\n|[.!?] )[(*_]{0,3}(?:this|that|the|my|our) (?:final )?answer is (?:\w+ly )?(?:(?:\w{2,}ed|shown|drawn|taken|read|found|given|seen|evident|clear|visible|consistent) (?:on|upon|from|by|in|with|using|through|directly)|because)\b[^\n]{0,400}?(?:[.!][)*_]{0,3}(?=\s|$)|$)/gim;
const CONCLUSION = /^(?:therefore|thus|so|hence|in total|in conclusion)\b/i;
const LINK = /\b(?:is|are|be|has|have|contains|reads|total of)\b(?: (?:labell?ed(?: as)?|titled|a total of))?:? /gi;
const HEDGE = /\b(?:not|no|or|if|but|either)\b|n't|:$/i;

/** Without the emphasis, quotes and full stop around it. A lone closing asterisk is part of a name. */
export function unwrapped(text: string): string {
  let inner = text.replaceAll("**", "").trim();
  for (let before = ""; before !== inner; ) {
    before = inner;
    inner = inner
      .replace(/\.$/, "")
      .replace(/^["“'`*]([^"“”`*]*)["”'`*]$/, "$1")
      .trim();
  }
  return inner;
}

function afterLast(text: string, pattern: RegExp): string | null {
  const last = [...text.matchAll(pattern)].at(-1);
  return last ? text.slice(last.index + last[0].length) : null;
}

function boxed(text: string): string | null {
  return [...text.matchAll(/\\boxed\{((?:[^{}]|\{[^{}]{0,200}\}){1,200})\}/g)].at(-1)?.[1] ?? null;
}

/** What a sentence with one verb asserts: "The label is Time" gives "Time". */
function asserted(sentence: string): string | null {
  const masked = sentence.replace(/"[^"]*"|\*\*[^*]+\*\*|\([^()]*\)/g, (aside) => "_".repeat(aside.length));
  const [link, ...others] = masked.matchAll(LINK);
  if (!link || others.length > 0 || HEDGE.test(masked)) return null;
  return sentence.slice(link.index + link[0].length);
}

/** Whether a response is a value, not a sentence about one. */
function isBare(text: string): boolean {
  if (text.includes("\n") || /\b(?:is|are|has|have|does|do|cannot|can't)\b/i.test(text)) return false;
  return text.split(",").every((part) => part.trim().split(/\s+/).length <= BARE_WORDS);
}

function candidates(text: string, cue: RegExp | null): (string | null)[] {
  const marked = boxed(text) ?? afterLast(text, MARKER);
  if (marked !== null) return [marked];
  if (isBare(text)) return [text];
  const sentences = text
    .split(/\n|(?<=[.!?]["”*]{0,3}) (?=[A-Z])/)
    .map((sentence) => sentence.trim())
    .filter(Boolean);
  const last = sentences.at(-1) ?? "";
  if (last.length > LONGEST_ANSWER) return [];
  if (sentences.length === 1 || CONCLUSION.test(last)) return [asserted(last)];
  const restating = sentences.filter((sentence) => sentence.length <= LONGEST_ANSWER && cue?.test(sentence));
  // Only an opening or closing statement counts: one in the middle is a step on the way.
  return restating.filter((sentence) => sentence === sentences[0] || sentence === last).map(asserted);
}

/** What a response gives as its final answer. Several where it states one twice; none where that is unclear. */
export function finalAnswers(response: string, cue: RegExp | null): string[] {
  return candidates(response.replace(REMARK, "").trim(), cue).flatMap((answer) =>
    answer && answer.length <= LONGEST_ANSWER ? unwrapped(answer) || [] : [],
  );
}

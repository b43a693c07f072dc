import { areOpposites, likeness, word } from "../language/meaning.ts";
import type { Token } from "../language/tag-repair.ts";
import { IN_NOUN_PHRASE } from "../language/verbs.ts";
import { isColour, PARTICLES } from "../language/word-classes.ts";
import { tagQuery } from "./query-tags.ts";
import { QUOTE_MARK, UnreadableQuery } from "./query-text.ts";

const MOST_ALTERNATIVES = 16;
const ITEM = "[^ ,]+(?: [^ ,]+){0,2}";
const LIST_COMMA = new RegExp(`(?<!^(?:in|on|at|near) [^,]*), (?=(?:${ITEM}, ){0,9}${ITEM} or )`, "gi");
const TWO_QUOTES = new RegExp(`^(.*?)(${QUOTE_MARK}) or (${QUOTE_MARK})(.*)$`, "i");
const ENDS_CLAUSE = new Set(["or", "and", "then", "while", ","]);

/** Of the words around an "or": the first of the left choice, and how many make the right one. The rest is shared. */
type Choices = [leftStart: number, rightLength: number];

function ending({ form }: Token): string {
  return /(?:ing|ed|s)$/.exec(form)?.[0] ?? "";
}

function ofVerbs(left: Token[], right: Token[], verbAt: number): Choices {
  const [own, other] = [left[verbAt], right[0]].map((token) => word("v", token?.lemma ?? ""));
  const length = PARTICLES.has(right[1]?.form ?? "") && PARTICLES.has(left.at(-1)?.form ?? "") ? 2 : 1;
  const isBare = left.slice(verbAt + 1).every(({ form }) => PARTICLES.has(form));
  // "Opens or closes the door" shares its object, and "falls or drops a box" does not.
  const areAlike = own && other && (areOpposites(own, other) || (own !== "v:fall" && likeness(own, other) > 0));
  return [verbAt, isBare && (areAlike || right[length]?.tag === "ADP") ? length : Infinity];
}

function choicesOf(left: Token[], right: Token[]): Choices {
  const [last, first] = [left.at(-1), right[0]];
  const whole: Choices = [0, Infinity];
  if (!last || !first) return whole;
  const verbAt = left.findLastIndex(({ tag }) => tag === "VERB");
  const verb = left[verbAt];
  const mayBeVerb = first.tag === "VERB" || (first.tag === "NOUN" && last.tag !== "NOUN");
  if (verb && mayBeVerb && ending(verb) === ending(first)) return ofVerbs(left, right, verbAt);
  if (first.tag === "ADP") {
    const opening = left.findLastIndex(({ tag }) => tag === "ADP");
    return opening < 0 ? whole : [opening, opening === left.length - 1 ? 1 : Infinity];
  }
  const length = [...right, undefined].findIndex((token, at) => !token || (at > 0 && !IN_NOUN_PHRASE.has(token.tag)));
  const clause = right.slice(
    0,
    [...right, undefined].findIndex((token) => !token || ENDS_CLAUSE.has(token.form)),
  );
  const hasOwnVerb = clause
    .slice(1)
    .some((token) => token.tag === "AUX" || (token.tag === "VERB" && ending(token) !== "ing"));
  if (verb && hasOwnVerb) return whole;
  if (last.tag === "ADJ" || last.tag === "NUM" || isColour(word("a", last.form)))
    return [left.length - 1, first.tag === "DET" ? 2 : 1];
  if (last.tag === "VERB" && left.length > 1) return whole;
  const start = left.slice(0, -1).findLastIndex(({ tag }) => !IN_NOUN_PHRASE.has(tag)) + 1;
  // "A dog or a cat runs" shares its verb, and "smoke or a worker falls" does not.
  return hasOwnVerb && first.tag === "DET" && left[start]?.tag !== "DET" ? whole : [start, length];
}

function splitOnce(text: string): string[] | null {
  const [, before, one, other, after] = TWO_QUOTES.exec(text) ?? [];
  if (one) return [one, other].map((mark) => `${before}${mark}${after}`);
  const tokens = / or /i.test(text) ? tagQuery(text) : [];
  const at = tokens.findIndex(({ form }, index) => form === "or" && index > 0 && index < tokens.length - 1);
  const or = tokens[at];
  if (!or) return null;
  const [left, right] = [tokens.slice(0, at), tokens.slice(at + 1)];
  const [head, tail] = [text.slice(0, or.start), text.slice(or.end)];
  const [start, length] = text.includes("\uE000") ? [0, Infinity] : choicesOf(left, right);
  const shared = [start > 0 ? text.slice(0, left[start]?.start) : "", text.slice(right[length]?.start ?? text.length)];
  return [`${head}${shared[1]}`.trim(), `${shared[0]}${tail.trim()}`];
}

/** "A man or a woman opens the door" gives "a man opens the door" and "a woman opens the door". */
export function alternativesOf(text: string): string[] {
  if (!/ or /i.test(text)) return [text];
  const listed = text
    .replace(/\beither /gi, "")
    .replace(/, or /gi, " or ")
    .replace(LIST_COMMA, " or ");
  const [all, whole] = [new Set([listed]), [] as string[]];
  for (const wording of all) {
    const halves = splitOnce(wording);
    for (const half of halves ?? []) all.add(half);
    if (!halves) whole.push(wording);
    if (whole.length > MOST_ALTERNATIVES || all.size > MOST_ALTERNATIVES ** 2) {
      throw new UnreadableQuery(`The query has more than ${MOST_ALTERNATIVES} alternatives.`, 'Use fewer "or".');
    }
  }
  return whole;
}

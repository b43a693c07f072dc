import { conceptOf, usage } from "./lexicon.ts";
import { areOpposites, lemmaIn, likeness, meaningOf, type Word, word } from "./meaning.ts";
import { memoize } from "./memo.ts";
import { isColour } from "./word-classes.ts";

// Words that cannot both be true of one thing: left and right, red and blue, two and nine.

/** WordNet has no prepositions. Each line holds the two ends of one axis. */
const AXES = [
  "to toward towards into onto | from away off out",
  "in into inside | out outside",
  "on onto over above atop | under underneath below beneath",
  "front | behind",
].map((line) => line.split(" | ").map((end) => end.split(" ")));
const PREPOSITIONS = new Set(AXES.flat(2));
const LIKELY_SENSE = 0.75;
const SAME_COLOUR = 0.5;

const UNITS = `one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
  seventeen eighteen nineteen`.split(/\s+/);
const TENS = "twenty thirty forty fifty sixty seventy eighty ninety hundred".split(" ");

/** How many things a word counts; 0 for any other word. */
export function countIn(form: string): number {
  if (/^\d{1,3}$/.test(form)) return Number(form);
  return TENS.includes(form) ? 10 * (TENS.indexOf(form) + 2) : UNITS.indexOf(form) + 1;
}

export function countWord(count: number): Word {
  return word("a", String(count));
}

export function isCount(text: Word): boolean {
  return /^a:\d/.test(text);
}

/** WordNet opposes "tiny" to "large" only through "small", the head of its cluster. */
const clusterOf = memoize((adjective): { heads: string[]; opposed: string[] } => {
  const senses = meaningOf(adjective as Word).own.flatMap(([key, weight]) =>
    key.startsWith("a") && weight >= LIKELY_SENSE ? key : [],
  );
  const heads = senses.flatMap((sense) => {
    const { opposites, related } = conceptOf(sense);
    return opposites.length > 0 ? sense : related.filter((other) => other.startsWith("a"));
  });
  return { heads, opposed: heads.flatMap((head) => conceptOf(head).opposites) };
});

/** The word for a direction, a place or a manner that has an opposite, or else null. */
export const directionOf: (form: string) => Word | null = memoize((form) => {
  const stem = /^(left|right|up|down|back)wards?$/.exec(form)?.[1] ?? form.replace(/wards$/, "ward");
  const readings = usage(stem, "r") > 0 ? [word("r", stem), word("a", stem)] : [];
  return PREPOSITIONS.has(stem) || readings.some((one) => meaningOf(one).opposites.size > 0) ? word("r", stem) : null;
});

export function isPreposition(direction: Word): boolean {
  return PREPOSITIONS.has(lemmaIn(direction));
}

export function hasOpposite(adjective: Word): boolean {
  return isColour(adjective) || clusterOf(adjective).opposed.length > 0;
}

function onAxes(a: string, b: string, wanted: (first: number, second: number) => boolean): boolean {
  return AXES.some((ends) => {
    const [first = -1, second = -1] = [a, b].map((form) => ends.findIndex((end) => end.includes(form)));
    return first >= 0 && second >= 0 && wanted(first, second);
  });
}

type Relation = "same" | "opposed" | "unrelated";

const relations = memoize((pair): Relation => {
  const [a, b] = pair.split(" ") as [Word, Word];
  const [first, second] = [lemmaIn(a), lemmaIn(b)];
  if (first === second) return "same";
  if (isCount(a) || isCount(b)) return isCount(a) && isCount(b) ? "opposed" : "unrelated";
  if (isColour(a) && isColour(b)) {
    // Only as nouns does the lexicon know that crimson is a red and silver a grey.
    return likeness(word("n", first), word("n", second)) > SAME_COLOUR ? "same" : "opposed";
  }
  if (onAxes(first, second, (x, y) => x === y)) return "same";
  if (onAxes(first, second, (x, y) => x !== y) || areOpposites(a, b)) return "opposed";
  const [one, other] = [clusterOf(word("a", first)), clusterOf(word("a", second))];
  if (one.heads.some((head) => other.heads.includes(head)) || likeness(a, b) > LIKELY_SENSE) return "same";
  return one.opposed.some((head) => other.heads.includes(head)) ? "opposed" : "unrelated";
});

export function relationOf(a: Word, b: Word): Relation {
  return a === b ? "same" : relations(`${a} ${b}`);
}

import { areOpposites, lemmaIn, type Word } from "../../language/meaning.ts";
import { supportFrom } from "../../language/support.ts";
import type { Claims } from "./claims.ts";
import type { Contradiction } from "./contradictions.ts";

// What a record gets wrong outside its lists of entities and events, where no match is lost by it.

const SOME_SUPPORT = 0.3;
/** Scene fields are a matter of judgement, and ground truth leaves out some of what people carry. */
const SURENESS = 0.25;

function inWords(words: Word[]): string {
  return words.map(lemmaIn).join(" ");
}

function wrongFields(truth: Claims, candidate: Claims): Contradiction[] {
  return [...truth.fields].flatMap(([name, told]) => {
    const claimed = candidate.fields.get(name);
    if (!claimed || claimed.some((word) => told.includes(word))) return [];
    const text = `${inWords(claimed)} for ${inWords(told)} (${name.replace("_", " ")})`;
    if (claimed.some((word) => told.some((other) => areOpposites(word, other)))) return { text, sureness: 1 };
    const support = supportFrom(truth.scene ?? []);
    return claimed.some((word) => support(word) >= SOME_SUPPORT) ? [] : { text, sureness: SURENESS };
  });
}

/** Scene fields that have nothing in common with the truth's, and things in people's hands that it knows nothing of. */
export function misstatements(truth: Claims, candidate: Claims): Contradiction[] {
  const support = supportFrom(candidate.carried.length > 0 ? [...truth.words, ...(truth.scene ?? [])] : []);
  const invented = candidate.carried.filter((thing) => support(thing) < SOME_SUPPORT);
  return [...wrongFields(truth, candidate), ...invented.map((thing) => ({ text: lemmaIn(thing), sureness: SURENESS }))];
}

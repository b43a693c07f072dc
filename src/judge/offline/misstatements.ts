import { areOpposites, lemmaIn, type Word } from "../../language/meaning.ts";
import { supportFrom } from "../../language/support.ts";
import type { Claims, EntityClaim } from "./claims.ts";
import type { Contradiction } from "./contradictions.ts";

// What a record gets wrong without losing a match by it.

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

/** A forklift may be filed as a vehicle or an object, and people as a group. */
const NATURES: Partial<Record<string, string>> = {
  person: "person",
  animal: "animal",
  vehicle: "thing",
  object: "thing",
};

function wrongCategories(truth: Claims, candidate: Claims): Contradiction[] {
  const natureOf = ({ category }: EntityClaim): string | undefined => NATURES[category ?? ""];
  return candidate.entities.flatMap((claimed) => {
    const alike = natureOf(claimed) ? truth.entities.filter(({ kind }) => kind === claimed.kind) : [];
    const [told] = alike;
    if (!told || alike.some((other) => !natureOf(other) || natureOf(other) === natureOf(claimed))) return [];
    return { text: `${claimed.category} for ${told.category} (${lemmaIn(claimed.kind)})`, sureness: 1 };
  });
}

/** Wrong scene fields and categories, things in people's hands that the truth lacks, and items that are taken back. */
export function misstatements(truth: Claims, candidate: Claims): Contradiction[] {
  const support = supportFrom(candidate.carried.length > 0 ? [...truth.words, ...(truth.scene ?? [])] : []);
  const invented = candidate.carried.filter((thing) => support(thing) < SOME_SUPPORT);
  const doubtful = [...invented.map(lemmaIn), ...candidate.retractions.slice(truth.retractions.length)];
  return [
    ...wrongFields(truth, candidate),
    ...wrongCategories(truth, candidate),
    ...doubtful.map((text) => ({ text, sureness: SURENESS })),
  ];
}

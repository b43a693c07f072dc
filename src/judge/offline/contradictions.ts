import { type Detail, PRESENT } from "../../language/details.ts";
import { lemmaIn, likeness } from "../../language/meaning.ts";
import { isCount, relationOf } from "../../language/opposites.ts";
import { isColour } from "../../language/word-classes.ts";

const SAME_SUBJECT = 0.8;

function shareSubject(a: Detail, b: Detail): boolean {
  return (
    a.about.length === b.about.length &&
    a.about.every((word, at) => likeness(word, b.about[at] ?? word) >= SAME_SUBJECT)
  );
}

function agree(a: Detail, b: Detail): boolean {
  return !a.denied === !b.denied && relationOf(a.value, b.value) === "same" && shareSubject(a, b);
}

function clash(a: Detail, b: Detail): boolean {
  if (a.denied && b.denied) return false;
  return relationOf(a.value, b.value) === (a.denied || b.denied ? "same" : "opposed") && shareSubject(a, b);
}

function inWords({ value, denied }: Detail): string {
  return `${denied ? "not " : ""}${lemmaIn(value)}`;
}

export interface Contradiction {
  /** For a reviewer: "right for left (turn)". */
  text: string;
  /** Up to 1. Where the truth has three shirts, a fourth colour may well be of a fourth shirt. */
  sureness: number;
}

/**
 * What the candidate says against the truth, each wrong word once. A detail that the other caption also gives is not
 * in dispute: there may be a red car and a blue one.
 */
export function contradictions(truth: Detail[], candidate: Detail[]): Contradiction[] {
  const found = new Map<string, Contradiction>();
  const mayClash = (details: Detail[], others: Detail[]): Detail[] =>
    others.some(({ denied }) => denied) ? details : details.filter(({ value, denied }) => denied || value !== PRESENT);
  const facts = mayClash(truth, candidate);
  for (const claimed of mayClash(candidate, truth)) {
    const opposed = facts.filter((told) => clash(told, claimed));
    const told = opposed.find((fact) => !candidate.some((other) => agree(fact, other)));
    if (!told || found.has(inWords(claimed)) || truth.some((other) => agree(other, claimed))) continue;
    const subject = told.about.map(lemmaIn).join(", ");
    const text =
      told.value === PRESENT
        ? `${claimed.denied ? "no " : ""}${subject}`
        : `${inWords(claimed)} for ${inWords(told)} (${subject})`;
    found.set(inWords(claimed), { text, sureness: 1 / new Set(opposed.map(({ value }) => value)).size });
  }
  return [...found.values()];
}

/** How many colours and numbers the truth gives, and how many of those the candidate gives too. */
export function countParticulars(truth: Detail[], candidate: Detail[]): { told: number; kept: number } {
  const told = truth.filter(({ value, denied }) => !denied && (isColour(value) || isCount(value)));
  return { told: told.length, kept: told.filter((fact) => candidate.some((other) => agree(fact, other))).length };
}

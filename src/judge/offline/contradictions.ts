import { type Detail, PRESENT } from "../../language/details.ts";
import { lemmaIn, likeness } from "../../language/meaning.ts";
import { relationOf } from "../../language/opposites.ts";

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

/**
 * What the candidate says against the truth, each opposition once. A detail that the other caption also gives is not
 * in dispute: there may be a red car and a blue one.
 */
export function contradictions(truth: Detail[], candidate: Detail[]): string[] {
  const found = new Map<string, string>();
  const mayClash = (details: Detail[], others: Detail[]): Detail[] =>
    others.some(({ denied }) => denied) ? details : details.filter(({ value, denied }) => denied || value !== PRESENT);
  const claims = mayClash(candidate, truth);
  for (const told of mayClash(truth, candidate)) {
    for (const claimed of claims) {
      if (!clash(told, claimed)) continue;
      if (candidate.some((other) => agree(told, other)) || truth.some((other) => agree(other, claimed))) continue;
      const opposition = `${inWords(claimed)} for ${inWords(told)}`;
      if (!found.has(opposition)) found.set(opposition, `${opposition} (${told.about.map(lemmaIn).join(", ")})`);
    }
  }
  return [...found.values()];
}

import { type Candidate, candidateOf, rangeOf } from "./candidate.ts";
import { byScene } from "./occasions.ts";
import { quoted } from "./quotes.ts";
import { candidateSaying } from "./said.ts";
import type { Passage, SearchIndex } from "./search-index.ts";
import { asksForAnySpeech } from "./speech-phrases.ts";
import { readTerms, type Term } from "./terms.ts";
import { firstWhere } from "./timeline.ts";
import { partition, traceStep } from "./trace.ts";
import type { TraceStep } from "./types.ts";
import { denialOf, showsAll } from "./verify.ts";

// Quotations and negations are hard filters.

/** Words on a sign or a title rank below the same words spoken. */
const ON_SCREEN = 0.5;
const DENIAL_BONUS = 1.5;
/** Two quotations belong to one moment if they are this close. */
const ONE_EXCHANGE_MS = 10_000;

export interface Filtered {
  candidates: Candidate[];
  steps: TraceStep[];
}

/** Where the words are said, and the other passages whose captions hold them. */
function placesOf(index: SearchIndex, quote: string): Candidate[] {
  const sayings = index.dialogue.find(quote);
  const meanwhile = new Set(sayings.flat().flatMap(({ passages }) => passages));
  const holds = quoted(quote);
  const written = index.passages
    .filter((passage) => !meanwhile.has(passage) && holds(passage.caption))
    .map((passage) => {
      const line = passage.lines.find(({ text }) => holds(text)) ?? null;
      const { startMs, endMs } = line ? rangeOf(line, passage) : passage;
      return { ...candidateOf(passage, ON_SCREEN, []), line, startMs, endMs };
    });
  return [...sayings.map(candidateSaying), ...written];
}

/** Widens a candidate to the nearest of the other quotation's places in its scene; false if none is near enough. */
function takeIn(candidate: Candidate, places: Candidate[] = []): boolean {
  const gap = ({ startMs, endMs }: Candidate): number => Math.max(candidate.startMs - endMs, startMs - candidate.endMs);
  const next = firstWhere(places, ({ startMs }) => startMs >= candidate.startMs);
  const [nearest] = places
    .slice(Math.max(0, next - 1), next + 1)
    .filter((place) => gap(place) < ONE_EXCHANGE_MS)
    .sort((a, b) => gap(a) - gap(b));
  if (!nearest) return false;
  const texts = [candidate, nearest].sort((a, b) => a.startMs - b.startMs).flatMap(({ proof }) => proof?.text ?? []);
  if (nearest.proof) {
    candidate.kind = "said";
    candidate.proof = { kind: "dialogue", text: [...new Set(texts)].join(" ") };
    candidate.startMs = Math.min(candidate.startMs, nearest.startMs);
    candidate.endMs = Math.max(candidate.endMs, nearest.endMs);
  }
  return true;
}

/** The moments that hold all of the quotations. */
export function findQuotes(index: SearchIndex, [first = "", ...others]: string[]): Filtered {
  let candidates = placesOf(index, first);
  const holding = new Set(candidates.map(({ passage }) => passage));
  const silent = index.passages.flatMap((passage) => (holding.has(passage) ? [] : candidateOf(passage, 0, [])));
  const steps = [traceStep("quotes", candidates.length, silent, () => `nobody says "${first}"`)];
  for (const quote of others) {
    const places = byScene(placesOf(index, quote).sort((a, b) => a.startMs - b.startMs));
    const [kept, dropped] = partition(candidates, (candidate) =>
      takeIn(candidate, places.get(candidate.passage.footage)),
    );
    steps.push(traceStep("quotes", kept.length, dropped, () => `nobody says "${quote}"`));
    candidates = kept;
  }
  return { candidates, steps };
}

/** "Nobody ever falls on the stairs" is not true of "he falls", though that names no person and no stairs. */
function termsDenied(index: SearchIndex, text: string, isUniversal: boolean): Term[] {
  const terms = readTerms(text, index.vocabulary);
  const subject = isUniversal ? terms.find(({ role }) => role === "entity") : undefined;
  const acts = subject && terms.some(({ required, role }) => required && role === "action");
  for (const term of terms) if (acts && term.role === "place") term.required = false;
  const rest = terms.filter((term) => term.required && term !== subject);
  if (subject && (acts || (subject.form === "anyone" && rest.length > 0))) subject.required = false;
  return terms;
}

function lacksTest(index: SearchIndex, text: string): (candidate: Candidate) => boolean {
  const quote = /^"(.*)"$/.exec(text)?.[1];
  if (quote !== undefined) {
    const saying = new Set(placesOf(index, quote).flatMap(({ from, to }) => index.passages.slice(from, to + 1)));
    const holds = quoted(quote);
    return ({ passage, proof }) => (proof ? !holds(proof.text) : !saying.has(passage));
  }
  const lacked = /^anyone without (.*)/.exec(text)?.[1];
  if (lacked !== undefined) {
    const terms = readTerms(lacked, index.vocabulary);
    return ({ passage }) => !denialOf(passage, terms);
  }
  const isUniversal = /^any/i.test(text);
  const terms = termsDenied(index, text, isUniversal);
  const showsTerms = showsAll(index, terms);
  const isPerson = terms.every(({ required, word }) => !required || word === "n:person");
  const spokenIn = new Set(asksForAnySpeech(text) ? index.dialogue.utterances.flatMap(({ passages }) => passages) : []);
  const isShown = (passage: Passage): boolean =>
    spokenIn.has(passage) || showsTerms(passage) || (isPerson && /\b(?:s?he|his|her)\b/i.test(passage.caption));
  return (candidate) => {
    if (terms.length === 0) return true;
    const denial = denialOf(candidate.passage, terms);
    // One worker with no helmet is "a worker without a helmet", whatever the next one wears. They are not "no one".
    if ((isUniversal || !denial) && isShown(candidate.passage)) return false;
    if (denial) [candidate.score, candidate.line] = [candidate.score * DENIAL_BONUS, candidate.line ?? denial];
    return true;
  };
}

export function applyNegations(index: SearchIndex, without: string[], found: Filtered): Filtered {
  let { candidates } = found;
  const steps = without.map((text) => {
    const [kept, dropped] = partition(candidates, lacksTest(index, text));
    candidates = kept;
    const reason = text.startsWith('"') ? `it has ${text}` : `it shows "${text.replace(/^any(?=one|thing)/, "some")}"`;
    return traceStep("negation", kept.length, dropped, () => reason);
  });
  return { candidates, steps: [...found.steps, ...steps] };
}

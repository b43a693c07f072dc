import { type Candidate, candidateOf, rangeOf } from "./candidate.ts";
import { cuesOf } from "./cues.ts";
import { quoted } from "./quotes.ts";
import { presence, retrieve } from "./retrieve.ts";
import type { Line, Passage, SearchIndex } from "./search-index.ts";
import { readTerms, type Term } from "./terms.ts";
import { partition, traceStep } from "./trace.ts";
import type { Description, TraceStep } from "./types.ts";
import { denies, nameMissing, needsContext, shows } from "./verify.ts";
import { PROOF } from "./vocabulary.ts";

export interface Matches {
  terms: Term[];
  /** In time order. */
  candidates: Candidate[];
  steps: TraceStep[];
}

const DENIAL_BONUS = 1.5;
/** Words on a sign or a title rank below the same words spoken. */
const ON_SCREEN = 0.5;
const LONGEST_GAP_MS = 1000;
const REPORTED_SPEECH = /\b(?:says?|said|saying|shouts?|yells?)[:,]? (?:that )?(\S+ .+)/i;

/** A test of whether a passage shows all of the required terms. The index rules most passages out. */
function showsAll(index: SearchIndex, terms: Term[]): (passage: Passage) => boolean {
  const required = terms.filter((term) => term.required);
  const weights = required.map((term) => presence(index, term));
  const bound = required.filter(needsContext);
  return ({ position, lines }) =>
    weights.every((own) => (own[position] ?? 0) >= PROOF) &&
    bound.every((term) => lines.some((line) => shows(line, term)));
}

/** The lines that tell of the query's event: those with its actions that show most of its other words. */
function eventLines({ lines }: Passage, required: Term[], actions: Term[]): Line[] {
  if (actions.length === 0 && !lines.some(({ time }) => time)) return [];
  // With no verb, "a fall" is still an event if only timed lines mention it.
  const marks =
    actions.length > 0 ? actions : required.filter((term) => !lines.some((line) => !line.time && shows(line, term)));
  const found = marks.length === 0 ? [] : lines.filter((line) => marks.some((term) => shows(line, term)));
  if (found.length < 2) return found;
  const counts = found.map((line) => required.filter((term) => shows(line, term)).length);
  const most = Math.max(...counts);
  return found.filter((_, at) => counts[at] === most);
}

/** Gives a candidate back as it is, or as one full match for each time that its passage shows the terms. */
function verifier(index: SearchIndex, terms: Term[]): (candidate: Candidate) => Candidate[] {
  const required = terms.filter((term) => term.required);
  const actions = required.filter(({ role }) => role === "action");
  const [opens = () => true, ...goesOn] = [...new Set(required.map(({ clause }) => clause))].map((clause) =>
    showsAll(
      index,
      required.filter((term) => term.clause === clause),
    ),
  );
  return (candidate) => {
    const { passage } = candidate;
    if (!opens(passage)) return [candidate];
    // "Picks up a box and then leaves" may run on into the next chunks, a clause at a time.
    let last = passage;
    for (const showsClause of goesOn) {
      if (showsClause(last)) continue;
      const next = index.passages[last.position + 1];
      if (next?.footage !== passage.footage || next.startMs > last.endMs + LONGEST_GAP_MS || !showsClause(next))
        return [candidate];
      last = next;
    }
    candidate.full = true;
    if (last !== passage) return [{ ...candidate, to: last.position, endMs: last.endMs }];
    const lines = eventLines(passage, required, actions);
    const timed = lines.filter(
      (line) => line.time && (actions.length < 2 || actions.every((term) => shows(line, term))),
    );
    candidate.line = lines[0] ?? null;
    if (timed.length === 0) return [candidate];
    return timed
      .map((line) => {
        const { startMs, endMs } = rangeOf(line, passage);
        return { ...candidate, startMs, endMs, line };
      })
      .sort((a, b) => a.startMs - b.startMs);
  };
}

/** Subtitles time a line more closely than its chunk does. */
function whenSaid(candidate: Candidate, isSpeech: (text: string) => boolean): Candidate[] {
  const lines = candidate.passage.subtitles?.filter(({ text }) => isSpeech(text)) ?? [];
  if (lines.length === 0) return [{ ...candidate, full: true }];
  return lines.map(({ startMs, endMs, text }) => ({
    ...candidate,
    full: true,
    startMs,
    endMs,
    proof: { kind: "dialogue", text },
  }));
}

export function missingFrom({ passage, full, lacks }: Candidate, terms: Term[]): string[] {
  if (full) return [];
  return lacks ? [lacks] : [...new Set(nameMissing(passage, terms))];
}

/** Quotations and negations are hard filters. */
function applyFilters(index: SearchIndex, { quotes, without }: Description, matches: Matches): void {
  const filter = (name: TraceStep["name"], reason: string, factor: (passage: Passage) => number): void => {
    const [kept, dropped] = partition(matches.candidates, (candidate) => {
      const weight = factor(candidate.passage);
      candidate.score *= weight || 1;
      return weight > 0;
    });
    matches.steps.push(traceStep(name, kept.length, dropped, () => reason));
    matches.candidates = kept;
  };
  for (const quote of quotes) {
    const holds = quoted(quote);
    filter("quotes", `nobody says "${quote}"`, ({ dialogue, caption }) =>
      holds(dialogue) ? 1 : Number(holds(caption)) * ON_SCREEN,
    );
  }
  for (const text of without) {
    const terms = readTerms(text, index.vocabulary);
    const isShown = showsAll(index, terms);
    if (terms.length === 0) continue;
    filter("negation", `it shows "${text}"`, (passage) =>
      denies(passage, terms) ? DENIAL_BONUS : Number(!isShown(passage)),
    );
  }
}

/** Retrieves the passages that a description may mean, and verifies each. */
export function findMatches(index: SearchIndex, description: Description): Matches {
  const { text, quotes } = description;
  const terms = readTerms(text, index.vocabulary);
  const scores = retrieve(index, terms, cuesOf(text));
  const floor = Number(terms.length === 0 || quotes.length > 0);
  const retrieved = index.passages
    .filter(({ position }) => floor + (scores[position] ?? 0) > 0)
    .map((passage) => candidateOf(passage, floor + (scores[passage.position] ?? 0)));
  const matches: Matches = { terms, candidates: retrieved, steps: [traceStep("retrieve", retrieved.length)] };
  applyFilters(index, description, matches);

  // Two or more words that are said just so need no quotation marks.
  const unquoted = REPORTED_SPEECH.exec(text)?.[1] ?? (terms.length > 1 && text);
  const isSpeech = quoted((terms.length === 0 ? quotes[0] : unquoted) || "");
  const verify = verifier(index, terms);
  const candidates: Candidate[] = [];
  for (const candidate of matches.candidates) {
    candidates.push(...(isSpeech(candidate.passage.dialogue) ? whenSaid(candidate, isSpeech) : verify(candidate)));
  }
  const near = candidates.filter(({ full }) => !full);
  const reason = (candidate: Candidate): string => `lacks ${missingFrom(candidate, terms).join(", ")}`;
  return {
    terms,
    candidates,
    steps: [...matches.steps, traceStep("verify", candidates.length - near.length, near, reason)],
  };
}

import type { MsRange } from "../video/time-base.ts";
import { type Retrieval, retrieve } from "./retrieve.ts";
import type { Line, Passage, SearchIndex } from "./search-index.ts";
import { readTerms, type Term } from "./terms.ts";
import { partition, traceStep } from "./trace.ts";
import type { Description, Evidence, TraceStep } from "./types.ts";
import { denies, lacking, nameMissing, quotable, shows } from "./verify.ts";
import { PROOF } from "./vocabulary.ts";

/** A passage that may answer a description. Its range is the event's, where the caption gives times. */
export interface Candidate extends MsRange {
  passage: Passage;
  /** The passages that it spans, in time order. */
  passages: Passage[];
  score: number;
  full: boolean;
  /** The line that shows the action, if one is asked for. */
  line?: Line;
  /** What it lacks beyond the words of the query. */
  lacks?: string;
  /** The words that settle it: a subtitle, or a model's quotation from the caption. */
  proof?: Evidence;
}

export interface Matches {
  terms: Term[];
  /** Best first. */
  candidates: Candidate[];
  steps: TraceStep[];
}

const DENIAL_BONUS = 1.5;
const ON_SCREEN = 0.5;
const SHORTEST_MOMENT_MS = 1000;

export function byScore(a: Candidate, b: Candidate): number {
  return b.score - a.score || a.passage.position - b.passage.position || a.startMs - b.startMs;
}

const spoken = new WeakMap<Passage, { said: string; shown: string }>();

function quotableText(passage: Passage): { said: string; shown: string } {
  const known = spoken.get(passage) ?? { said: quotable(passage.dialogue), shown: quotable(passage.caption) };
  spoken.set(passage, known);
  return known;
}

/** A line's own time, where it lies inside its chunk. Models' times are not always to be trusted. */
export function rangeOf({ time }: Line, passage: Passage): MsRange {
  if (!time || time.start * 1000 >= passage.endMs || time.end * 1000 < passage.startMs) return passage;
  const startMs = Math.max(
    passage.startMs,
    Math.min(Math.round(time.start * 1000), passage.endMs - SHORTEST_MOMENT_MS),
  );
  return {
    startMs,
    endMs: Math.min(passage.endMs, Math.max(Math.round(time.end * 1000), startMs + SHORTEST_MOMENT_MS)),
  };
}

/** One candidate for each time that the passage shows the query's action. */
function occurrences(candidate: Candidate, terms: Term[]): Candidate[] {
  const { passage } = candidate;
  const required = terms.filter((term) => term.required);
  const actions = required.filter((term) => term.role === "action");
  // With no verb, "a fall" is still an event if only timed lines mention it.
  const marks =
    actions.length > 0
      ? actions
      : required.filter((term) => !passage.lines.some((line) => !line.time && shows(line, term)));
  const lines = passage.lines.filter((line) => marks.some((term) => shows(line, term)));
  const counts = lines.map((line) => required.filter((term) => shows(line, term)).length);
  const most = Math.max(...counts);
  const best = lines.filter((_, at) => counts[at] === most);
  const complete = best.filter((line) => line.time && marks.every((term) => shows(line, term)));
  if (complete.length === 0) return [{ ...candidate, line: best[0] }];
  return complete.map((line) => {
    const { startMs, endMs } = rangeOf(line, passage);
    return { ...candidate, startMs, endMs, line };
  });
}

/** "Picks up a box and then leaves" may run on into the next chunks, a clause at a time. */
function runOn(index: SearchIndex, passage: Passage, terms: Term[]): Passage[] | null {
  const passages = [passage];
  let current = passage;
  for (let clause = 0; clause <= (terms.at(-1)?.clause ?? 0); clause++) {
    const own = terms.filter((term) => term.clause === clause);
    if (lacking(current, own).length === 0) continue;
    const next = index.passages[current.position + 1];
    if (clause === 0 || next?.footage !== passage.footage || next.startMs > current.endMs + SHORTEST_MOMENT_MS)
      return null;
    if (lacking(next, own).length > 0) return null;
    passages.push(next);
    current = next;
  }
  return passages;
}

function verified(index: SearchIndex, candidate: Candidate, terms: Term[], { seen }: Retrieval): Candidate[] {
  const { passage } = candidate;
  const possible = terms.every(
    (term) => !term.required || term.clause > 0 || (seen.get(term)?.[passage.position] ?? 0) >= PROOF,
  );
  const passages = possible ? runOn(index, passage, terms) : null;
  if (!passages) return [candidate];
  if (passages.length === 1) return occurrences({ ...candidate, full: true }, terms);
  return [{ ...candidate, full: true, passages, endMs: passages.at(-1)?.endMs ?? passage.endMs }];
}

/** Subtitles time a line more closely than its chunk does. */
function whenSaid(candidate: Candidate, speech: string): Candidate[] {
  const cues = candidate.passage.cues?.filter(({ text }) => quotable(text).includes(speech)) ?? [];
  if (cues.length === 0) return [{ ...candidate, full: true }];
  return cues.map(({ startMs, endMs, text }) => ({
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

/** Retrieves the passages that a description may mean, and verifies each. */
export function findCandidates(index: SearchIndex, description: Description): Matches {
  const terms = readTerms(description.text, index.vocabulary);
  const retrieval = retrieve(index, terms);
  const unranked = terms.length === 0 || description.quotes.length > 0;
  let candidates = index.passages
    .filter(({ position }) => unranked || (retrieval.scores[position] ?? 0) > 0)
    .map((passage): Candidate => {
      const score = (retrieval.scores[passage.position] ?? 0) + Number(unranked);
      return { passage, passages: [passage], startMs: passage.startMs, endMs: passage.endMs, score, full: false };
    })
    .sort(byScore);
  const steps = [traceStep("retrieve", candidates.length, [], () => "")];
  const filter = (name: TraceStep["name"], passes: (candidate: Candidate) => boolean, reason: string): void => {
    const [kept, dropped] = partition(candidates, passes);
    steps.push(traceStep(name, kept.length, dropped, () => reason));
    candidates = kept;
  };
  for (const quote of description.quotes) {
    const words = quotable(quote);
    filter(
      "quotes",
      ({ passage }) => Object.values(quotableText(passage)).some((text) => text.includes(words)),
      `nobody says "${quote}"`,
    );
    for (const candidate of candidates)
      if (!quotableText(candidate.passage).said.includes(words)) candidate.score *= ON_SCREEN;
  }
  for (const text of description.without) {
    const unwanted = readTerms(text, index.vocabulary);
    filter(
      "negation",
      ({ passage }) => lacking(passage, unwanted).length > 0 || denies(passage, unwanted),
      `it shows "${text}"`,
    );
    for (const candidate of candidates) if (denies(candidate.passage, unwanted)) candidate.score *= DENIAL_BONUS;
  }
  // Two or more words that are said just so need no quotation marks.
  const phrase = terms.length > 1 ? quotable(description.text) : null;
  const onlyQuote = terms.length === 0 ? description.quotes[0] : undefined;
  const speech = onlyQuote === undefined ? phrase : quotable(onlyQuote);
  candidates = candidates.flatMap((candidate) =>
    speech && candidate.passage.dialogue !== "" && quotableText(candidate.passage).said.includes(speech)
      ? whenSaid(candidate, speech)
      : verified(index, candidate, terms, retrieval),
  );
  const [full, near] = partition(candidates.sort(byScore), (candidate) => candidate.full);
  const demoted = traceStep(
    "verify",
    full.length,
    near,
    (candidate) => `lacks ${missingFrom(candidate, terms).join(", ")}`,
  );
  steps.push(demoted);
  return { terms, candidates, steps };
}

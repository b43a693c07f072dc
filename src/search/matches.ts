import { type Candidate, candidateOf } from "./candidate.ts";
import { cuesOf } from "./cues.ts";
import { applyNegations, type Filtered, findQuotes } from "./filters.ts";
import { retrieve, type Scores } from "./retrieve.ts";
import { candidateSaying, findSaid, rankSaid } from "./said.ts";
import type { SearchIndex } from "./search-index.ts";
import { verifier } from "./seen.ts";
import { asksForAnySpeech, reportedWords } from "./speech-phrases.ts";
import { readTerms, type Term } from "./terms.ts";
import { traceStep } from "./trace.ts";
import type { Description, TraceStep } from "./types.ts";
import { missingFrom, showsAll } from "./verify.ts";

export interface Matches extends Filtered {
  terms: Term[];
}

/** Those who say the words may be seen at any time while they speak. */
function verifyQuoted(index: SearchIndex, found: Candidate[], terms: Term[], { seen }: Scores): Candidate[] {
  const [verify, isShown] = [verifier(index, terms), showsAll(index, terms)];
  return found.flatMap((candidate) => {
    const { kind, from, to, passage } = candidate;
    const showing = kind === "said" && [passage, ...index.passages.slice(from, to + 1)].find(isShown);
    if (showing) [candidate.passage, candidate.full] = [showing, true];
    candidate.terms = terms;
    if (!passage.isUncaptioned) candidate.score *= 1 + (seen[candidate.passage.position] ?? 0);
    return kind === "said" ? candidate : verify(candidate);
  });
}

/** Any words of a query may be said as well as seen, and "someone says …" asks for just that. */
function alsoSaid(index: SearchIndex, text: string, terms: Term[], scores: Scores, seen: Candidate[]): Candidate[] {
  if (index.dialogue.utterances.length === 0) return [];
  if (asksForAnySpeech(text))
    return index.dialogue.utterances.map((utterance) => Object.assign(candidateSaying([utterance]), { full: true }));
  const reported = reportedWords(text);
  const [words, isAsked] = [reported ?? text, reported !== undefined];
  const own = isAsked ? readTerms(words, index.vocabulary) : terms;
  const { heard } = isAsked ? retrieve(index, own, cuesOf(words)) : scores;
  const { full, near } = findSaid(index, { words, terms: own, isAsked }, heard);
  // A chunk's transcript, or a subtitle that is its caption, adds nothing to a chunk that shows the same.
  const shown = new Set(isAsked ? [] : seen.flatMap(({ full, passage }) => (full ? passage : [])));
  const isNew = ({ passage, startMs, endMs }: Candidate): boolean =>
    !shown.has(passage) || startMs !== passage.startMs || endMs !== passage.endMs;
  return [...rankSaid(words, full.filter(isNew), seen, isAsked), ...near];
}

function matchOne(index: SearchIndex, { text, quotes, without }: Description): Matches {
  const terms = readTerms(text, index.vocabulary);
  const scores = retrieve(index, terms, cuesOf(text));
  if (quotes.length > 0) {
    const { candidates, steps } = applyNegations(index, without, findQuotes(index, quotes));
    return { terms, candidates: verifyQuoted(index, candidates, terms, scores), steps };
  }
  // A bare negation may hold of any passage that has a caption.
  const floor = Number(terms.length === 0 && without.length > 0);
  const retrieved = index.passages
    .filter(({ position, lines }) => lines.length > 0 && floor + (scores.seen[position] ?? 0) > 0)
    .map((passage) => candidateOf(passage, floor + (scores.seen[passage.position] ?? 0), terms));
  const found = applyNegations(index, without, { candidates: retrieved, steps: [] });
  const verify = verifier(index, terms);
  const seen: Candidate[] = [];
  for (const candidate of found.candidates) seen.push(...verify(candidate));
  const said = without.length > 0 && !reportedWords(text) ? [] : alsoSaid(index, text, terms, scores, seen);
  const heard = applyNegations(index, without, { candidates: said, steps: [] }).candidates;
  const steps = [traceStep("retrieve", retrieved.length + heard.length), ...found.steps];
  return { terms, candidates: seen.concat(heard), steps };
}

/** A passage keeps the times at which it shows any alternative, or else the one that it comes closest to. */
function union(each: Matches[]): Matches {
  const kept = new Map<string | number, Candidate>();
  for (const candidate of each.flatMap(({ candidates }) => candidates)) {
    const { kind, full, passage, startMs, endMs, score } = candidate;
    // Most are near matches, which are whole passages.
    const key = kind === "seen" && !full ? passage.position : `${kind} ${full} ${passage.position} ${startMs} ${endMs}`;
    if (score > (kept.get(key)?.score ?? -1)) kept.set(key, candidate);
  }
  const candidates = [...kept.values()].sort((a, b) => a.from - b.from || a.startMs - b.startMs);
  const terms = new Map(each.flatMap((matches) => matches.terms.map((term) => [term.form, term])));
  return { terms: [...terms.values()], candidates, steps: each.flatMap(({ steps }) => steps) };
}

function verifyStep(candidates: Candidate[]): TraceStep {
  const near = candidates.filter(({ full }) => !full);
  return traceStep("verify", candidates.length - near.length, near, (one) => `lacks ${missingFrom(one).join(", ")}`);
}

/** Retrieves the passages and utterances that a description may mean, and verifies each. Passages stay in time order. */
export function findMatches(index: SearchIndex, description: Description): Matches {
  const each = description.alternatives?.map((wording) => matchOne(index, { ...description, ...wording }));
  const matches = each ? union(each) : matchOne(index, description);
  return { ...matches, steps: [...matches.steps, verifyStep(matches.candidates)] };
}

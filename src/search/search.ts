import { isForeign } from "../language/readings.ts";
import { UserError } from "../platform/errors.ts";
import { byScore, type Candidate, findCandidates, type Matches, missingFrom } from "./candidates.ts";
import { toHit } from "./hits.ts";
import { mergeAdjacent, nthEvents, ordinalName } from "./occasions.ts";
import { planQuery } from "./plan.ts";
import { relationFit } from "./relations.ts";
import type { SearchIndex } from "./search-index.ts";
import type { Term } from "./terms.ts";
import { partition, traceStep } from "./trace.ts";
import type { Description, Plan, SearchResult, Trace } from "./types.ts";

export interface SearchOptions {
  /** How many hits to give. */
  top?: number;
}

const DEFAULT_TOP = 3;
const LONGEST_QUERY = 1000;

/** A search whose candidates are verified and filtered, and not yet counted or ranked. */
export interface Shortlist extends Matches {
  plan: Plan;
  anchors: Trace["anchors"];
  notes: string[];
}

/** The fault is the query's own, so other queries can go on. */
export class UnreadableQuery extends UserError {}

export function checkQuery(query: string): void {
  if (query.length > LONGEST_QUERY) {
    throw new UnreadableQuery(
      `The query is longer than ${LONGEST_QUERY} characters.`,
      "Describe the moment in one sentence.",
    );
  }
  if (!/[\p{L}\p{N}]/u.test(query))
    throw new UnreadableQuery("The query is empty.", "Describe the moment in one sentence.");
}

function wordsOf({ text, quotes }: Description): string {
  return [text, ...quotes.map((quote) => `"${quote}"`)].join(" ").trim();
}

function findAnchor(index: SearchIndex, description: Description): Candidate[] {
  const full = findCandidates(index, description).candidates.filter((candidate) => candidate.full);
  return description.ordinal === null
    ? mergeAdjacent(full).map(({ event }) => event)
    : nthEvents(full, description.ordinal);
}

function applyRelation(list: Shortlist, { relation, anchors }: Plan["relations"][number], found: Candidate[][]): void {
  const inScene = new Map(
    [...new Set(found.flat().map(({ passage }) => passage.footage))].map((footage) => [
      footage,
      found.map((events) => events.filter(({ passage }) => passage.footage === footage)),
    ]),
  );
  const fitted = list.candidates.map((candidate) => {
    const fit = relationFit(candidate, relation, inScene.get(candidate.passage.footage) ?? []);
    return { ...candidate, score: fit > 0 ? candidate.score * (1 + fit) : 0 };
  });
  const [kept, dropped] = partition(fitted, ({ score }) => score > 0);
  list.steps.push(
    traceStep("time", kept.length, dropped, () => `not ${relation} ${anchors.map(wordsOf).join(" and ")}`),
  );
  list.candidates = kept.sort(byScore);
}

/** Retrieves, verifies and applies the time relations. */
export function shortlist(index: SearchIndex, plan: Plan): Shortlist {
  const found = plan.relations.map(({ anchors }) => anchors.map((anchor) => findAnchor(index, anchor)));
  const anchors = plan.relations.flatMap((relation, at) =>
    relation.anchors.map((anchor, which) => {
      const [best] = found[at]?.[which]?.toSorted(byScore) ?? [];
      const place = best && {
        id: best.passage.id,
        scene: best.passage.footage.name,
        startMs: best.startMs,
        endMs: best.endMs,
      };
      return { text: wordsOf(anchor), found: place ?? null };
    }),
  );
  const lost = anchors.filter((anchor) => !anchor.found).map(({ text }) => text);
  if (lost.length === 0) {
    const list = { ...findCandidates(index, plan), plan, anchors, notes: [] };
    for (const [at, relation] of plan.relations.entries()) applyRelation(list, relation, found[at] ?? []);
    return list;
  }
  // With no anchor there is no time to hold to, so the whole sentence is taken as a description.
  const text = [plan.text, ...plan.relations.flatMap((relation) => relation.anchors.map((anchor) => anchor.text))].join(
    ", ",
  );
  const matches = findCandidates(index, { ...plan, text });
  const lacks = plan.relations
    .map(({ relation, anchors }) => `${relation} ${anchors.map(wordsOf).join(" and ")}`)
    .join(", ");
  const candidates = matches.candidates.map((candidate) =>
    candidate.full ? { ...candidate, full: false, lacks } : candidate,
  );
  const notes = lost.map((anchor) => `No caption shows "${anchor}", so no match is full and the time is not checked.`);
  return { ...matches, candidates, plan, anchors, notes };
}

function describeTerms(terms: Term[]): Trace["terms"] {
  const forms = (role: Term["role"]): string[] =>
    terms.filter((term) => term.required && term.role === role).map(({ form }) => form);
  return {
    entities: forms("entity"),
    actions: forms("action"),
    attributes: forms("attribute"),
    places: forms("place"),
  };
}

/** Merges full matches into events, applies the ordinal to all of them, and ranks. */
export function conclude(
  query: string,
  list: Shortlist,
  plannedBy: string,
  { top = DEFAULT_TOP }: SearchOptions,
): SearchResult {
  const { plan, terms, anchors } = list;
  const [steps, notes] = [[...list.steps], [...list.notes]];
  const [matches, near] = partition(list.candidates, ({ full }) => full);
  let events = mergeAdjacent(matches).map(({ event }) => event);
  const leaders = new Set(events.map(({ passage }) => passage));
  const joined = matches.filter(({ passage }) => !leaders.has(passage));
  steps.push(traceStep("merge", events.length, joined, () => "part of the same event as its neighbour"));
  const covered = new Set(events.flatMap(({ passages }) => passages));
  let others: Candidate[] = [];
  if (plan.ordinal !== null) {
    const lacks = `the ${ordinalName(plan.ordinal)} time`;
    const chosen = nthEvents(matches, plan.ordinal);
    const isChosen = (event: Candidate): boolean =>
      chosen.some(({ passage, startMs }) => passage.footage === event.passage.footage && startMs === event.startMs);
    others = events.filter((event) => !isChosen(event)).map((event) => ({ ...event, full: false, lacks }));
    if (chosen.length === 0 && events.length > 0)
      notes.push(`It does not happen often enough to have ${lacks.replace("the", "a")}.`);
    steps.push(traceStep("ordinal", chosen.length, others, () => `not ${lacks}`));
    events = chosen;
  }
  const ranked = [
    ...events.sort(byScore),
    ...others.sort(byScore),
    ...near.filter(({ passage }) => !covered.has(passage)),
  ];
  steps.push(traceStep("rank", Math.min(top, ranked.length), ranked.slice(top), () => `ranked below the top ${top}`));
  const hits = ranked.slice(0, top).map((candidate) => toHit(candidate, plan, terms, missingFrom(candidate, terms)));
  return { query, hits, notes, trace: { plan, plannedBy, terms: describeTerms(terms), anchors, steps } };
}

/** `otherwise` is the next step for a query in another language. */
export function planOffline(index: SearchIndex, query: string, otherwise: string): Plan {
  const plan = planQuery(query);
  if (!isForeign(plan.text, 1, (form) => index.seen.has(form) || index.heard.has(form))) return plan;
  throw new UnreadableQuery(
    "The query does not seem to be in English, the only language that offline search reads.",
    otherwise,
  );
}

/** Finds moments by rules and the lexicon alone. */
export function search(index: SearchIndex, query: string, options: SearchOptions = {}): SearchResult {
  checkQuery(query);
  const plan = planOffline(index, query, "Write it in English, or choose a model judge, which reads other languages.");
  return conclude(query, shortlist(index, plan), "rules", options);
}

import { isForeign } from "../language/readings.ts";
import { UserError } from "../platform/errors.ts";
import { best, type Candidate } from "./candidate.ts";
import { toHit } from "./hits.ts";
import { countedEvents, mergeAdjacent, ordinalName } from "./occasions.ts";
import { planQuery } from "./plan.ts";
import type { SearchIndex } from "./search-index.ts";
import { type Shortlist, shortlist } from "./shortlist.ts";
import type { Term } from "./terms.ts";
import { partition, traceStep } from "./trace.ts";
import type { Plan, SearchResult, Trace } from "./types.ts";

export interface SearchOptions {
  /** How many hits to give. */
  top?: number;
}

const DEFAULT_TOP = 3;
const LONGEST_QUERY = 1000;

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
  const { index, plan, terms, anchors } = list;
  const [steps, notes] = [[...list.steps], [...list.notes]];
  const [matches, near] = partition(list.candidates, ({ full }) => full);
  const events = mergeAdjacent(index, matches, (plan.ordinal ?? 0) > 0 ? "first" : "best");
  const leads = new Uint8Array(index.passages.length);
  const covered = new Uint8Array(index.passages.length);
  for (const { passage, from, to } of events) {
    leads[passage.position] = 1;
    covered.fill(1, from, to + 1);
  }
  const joined = matches.filter(({ passage }) => !leads[passage.position]);
  steps.push(traceStep("merge", events.length, joined, () => "part of the same event as its neighbour"));

  const chosen = new Set(countedEvents(events, plan.ordinal));
  const others = events.filter((event) => !chosen.has(event));
  if (plan.ordinal !== null) {
    const nth = `${ordinalName(plan.ordinal)} time`;
    for (const event of others) [event.full, event.lacks] = [false, `the ${nth}`];
    if (chosen.size === 0 && others.length > 0) notes.push(`It does not happen often enough to have a ${nth}.`);
    steps.push(traceStep("ordinal", chosen.size, others, () => `not the ${nth}`));
  }

  const tiers = [[...chosen], others, near.filter(({ from }) => !covered[from])];
  const leaders = new Set(tiers.flatMap((tier) => best(tier, top)).slice(0, top));
  const rest = tiers.map((tier) => tier.filter((candidate) => !leaders.has(candidate)));
  steps.push(traceStep("rank", leaders.size, ([] as Candidate[]).concat(...rest), () => `ranked below the top ${top}`));
  const hits = [...leaders].map((candidate) => toHit(candidate, list));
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

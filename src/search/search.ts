import { hasContent, isForeign } from "../language/readings.ts";
import { best, type Candidate } from "./candidate.ts";
import { toHit } from "./hits.ts";
import { countedEvents, mergeAdjacent, ordinalName } from "./occasions.ts";
import { planQuery } from "./plan.ts";
import { checkQuery, UnreadableQuery } from "./query-text.ts";
import { candidateSaying, rankSaid } from "./said.ts";
import type { SearchIndex } from "./search-index.ts";
import { type Shortlist, shortlist } from "./shortlist.ts";
import { correctSpelling } from "./spelling.ts";
import type { Term } from "./terms.ts";
import { partition, traceStep } from "./trace.ts";
import type { Plan, SearchResult, Trace } from "./types.ts";

export interface SearchOptions {
  /** How many hits to give. */
  top?: number;
}

const DEFAULT_TOP = 3;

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

/** A stretch that is both seen and said, as a chunk with its transcript may be, is given once. */
function leadersOf(tiers: Candidate[][], top: number): Set<Candidate> {
  const ranked = tiers.flatMap((tier) => best(tier, 2 * top));
  const kinds = new Map<string, Candidate["kind"]>();
  const distinct = ranked.filter(({ kind, passage, startMs, endMs }) => {
    const place = `${passage.position} ${startMs} ${endMs}`;
    if (!kinds.has(place)) kinds.set(place, kind);
    return kinds.get(place) === kind;
  });
  return new Set(distinct.slice(0, top));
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
  for (const { kind, passage, from, to } of events) {
    if (kind !== "seen") continue;
    leads[passage.position] = 1;
    covered.fill(1, from, to + 1);
  }
  const joined = matches.filter(({ kind, passage }) => kind === "seen" && !leads[passage.position]);
  steps.push(traceStep("merge", events.length, joined, () => "part of the same event as its neighbour"));

  const chosen = new Set(countedEvents(events, plan.ordinal));
  const others = events.filter((event) => !chosen.has(event));
  if (plan.ordinal !== null) {
    const nth = `${ordinalName(plan.ordinal)} time`;
    for (const event of others) [event.full, event.lacks] = [false, `the ${nth}`];
    if (chosen.size === 0 && others.length > 0) notes.push(`It does not happen often enough to have a ${nth}.`);
    steps.push(traceStep("ordinal", chosen.size, others, () => `not the ${nth}`));
  }

  const tiers = [
    [...chosen, ...list.verbatim],
    others,
    near.filter(({ kind, from }) => kind !== "seen" || !covered[from]),
  ];
  const leaders = leadersOf(tiers, top);
  const rest = tiers.map((tier) => tier.filter((candidate) => !leaders.has(candidate)));
  steps.push(traceStep("rank", leaders.size, ([] as Candidate[]).concat(...rest), () => `ranked below the top ${top}`));
  const hits = [...leaders].map((candidate) => toHit(candidate, list));
  return { query, hits, notes, trace: { plan, plannedBy, terms: describeTerms(terms), anchors, steps } };
}

function inQuotes(words: string[]): string {
  return words.map((word) => `"${word}"`).join(", ");
}

/** "Wait before you enter" and "it's not safe" only look as if they had operators, if someone says just that. */
function withVerbatim(list: Shortlist, query: string): Shortlist {
  const { index, plan, candidates } = list;
  const said = plan.text === query && !plan.alternatives ? [] : index.dialogue.find(query);
  if (said.length === 0 || query.includes('"') || plan.quotes.includes(query)) return list;
  const asksForMore = hasContent(plan.text) || plan.relations.length + plan.quotes.length > 0;
  if (asksForMore && candidates.some(({ full, isAside }) => full && !isAside))
    return { ...list, verbatim: rankSaid(query, said.map(candidateSaying), candidates) };
  const quotation: Plan = { text: "", quotes: [query], without: [], ordinal: null, relations: [] };
  return shortlist(index, quotation);
}

/** Reads a query by rules. `otherwise` is the next step for one in another language. */
export function shortlistOffline(index: SearchIndex, typed: string, otherwise: string): Shortlist {
  const { forms } = index.vocabulary;
  const isSaid = (words: string): boolean => index.dialogue.find(words).length > 0;
  const { query, corrections, unknown } = correctSpelling(typed, forms, isSaid);
  const plan = planQuery(query, isSaid);
  const list = withVerbatim(shortlist(index, plan), query);
  const isFound = list.candidates.some(({ full }) => full);
  const hasAccents = unknown.length > 1 && unknown.some((form) => /[^a-z]/i.test(form));
  if (!isFound && unknown.length > 0 && (hasAccents || isForeign(plan.text, 1, (form) => forms.has(form)))) {
    const cause = `Offline search reads only English, and does not know ${inQuotes(unknown.slice(0, 3))}.`;
    throw new UnreadableQuery(cause, otherwise);
  }
  list.notes.unshift(
    ...corrections.map(([slip, meant]) => `"${slip}" is read as "${meant}".`),
    ...(isFound || unknown.length === 0 ? [] : [`No caption has ${inQuotes(unknown)}. Check the spelling.`]),
  );
  return list;
}

/** Finds moments by rules and the lexicon alone. */
export function search(index: SearchIndex, query: string, options: SearchOptions = {}): SearchResult {
  checkQuery(query);
  const list = shortlistOffline(
    index,
    query,
    "Check the spelling, or choose a model judge, which reads other languages.",
  );
  return conclude(query, list, "rules", options);
}

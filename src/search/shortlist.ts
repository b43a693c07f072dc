import { best, type Candidate } from "./candidate.ts";
import { findMatches, type Matches } from "./matches.ts";
import { byScene, countedEvents, mergeAdjacent } from "./occasions.ts";
import { relationFit } from "./relations.ts";
import type { SearchIndex } from "./search-index.ts";
import { partition, traceStep } from "./trace.ts";
import type { Description, Plan, Trace } from "./types.ts";

/** A search whose candidates are verified and filtered, and not yet counted or ranked. */
export interface Shortlist extends Matches {
  index: SearchIndex;
  plan: Plan;
  anchors: Trace["anchors"];
  notes: string[];
}

type TimeRelation = Plan["relations"][number];

function wordsOf({ text, quotes }: Description): string {
  return [text, ...quotes.map((quote) => `"${quote}"`)].join(" ").trim();
}

function relationName({ relation, anchors }: TimeRelation): string {
  return `${relation} ${anchors.map(wordsOf).join(" and ")}`;
}

/** The events that fully match, counted if an ordinal asks for it. */
export function eventsIn(index: SearchIndex, { candidates }: Matches, ordinal: number | null): Candidate[] {
  return countedEvents(
    mergeAdjacent(
      index,
      candidates.filter(({ full }) => full),
    ),
    ordinal,
  );
}

function traceAnchor(anchor: Description, events: Candidate[]): Trace["anchors"][number] {
  const [event] = best(events, 1);
  if (!event) return { text: wordsOf(anchor), found: null };
  const { passage, startMs, endMs } = event;
  return { text: wordsOf(anchor), found: { id: passage.id, scene: passage.footage.name, startMs, endMs } };
}

function applyRelation(matches: Matches, relation: TimeRelation, anchorEvents: Candidate[][]): void {
  const scenes = anchorEvents.map(byScene);
  const [kept, dropped] = partition(matches.candidates, (candidate) => {
    const fit = relationFit(
      candidate,
      relation.relation,
      scenes.map((scene) => scene.get(candidate.passage.footage) ?? []),
    );
    candidate.score *= 1 + fit;
    return fit > 0;
  });
  matches.steps.push(traceStep("time", kept.length, dropped, () => `not ${relationName(relation)}`));
  matches.candidates = kept;
}

/** With no anchor there is no time to hold to, so the whole sentence is taken as a description. */
function withoutAnchors(index: SearchIndex, plan: Plan): Matches {
  const texts = plan.relations.flatMap(({ anchors }) => anchors.map(({ text }) => text));
  const matches = findMatches(index, { ...plan, text: [plan.text, ...texts].join(" while ") });
  const lacks = plan.relations.map(relationName).join(", ");
  for (const candidate of matches.candidates) if (candidate.full) Object.assign(candidate, { full: false, lacks });
  return matches;
}

/** Retrieves, verifies and applies the time relations. */
export function shortlist(index: SearchIndex, plan: Plan): Shortlist {
  const relations = plan.relations.map((relation) => ({
    relation,
    events: relation.anchors.map((anchor) => eventsIn(index, findMatches(index, anchor), anchor.ordinal)),
  }));
  const anchors = relations.flatMap(({ relation, events }) =>
    relation.anchors.map((anchor, at) => traceAnchor(anchor, events[at] ?? [])),
  );
  const notes = anchors.flatMap(({ text, found }) =>
    found ? [] : `No caption shows "${text}", so no match is full and the time is not checked.`,
  );
  const matches = notes.length > 0 ? withoutAnchors(index, plan) : findMatches(index, plan);
  if (notes.length === 0) for (const { relation, events } of relations) applyRelation(matches, relation, events);
  return { ...matches, index, plan, anchors, notes };
}

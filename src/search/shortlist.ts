import { hasContent } from "../language/readings.ts";
import { timesBeside } from "./beside.ts";
import { best, type Candidate } from "./candidate.ts";
import { findMatches, type Matches } from "./matches.ts";
import { byScene, countedEvents, mergeAdjacent, withoutAsides } from "./occasions.ts";
import { nearness, relationFit } from "./relations.ts";
import type { SearchIndex } from "./search-index.ts";
import { partition, traceStep } from "./trace.ts";
import { type Description, type Plan, type TimeRelation, type Trace, wordsOf } from "./types.ts";

/** A search whose candidates are verified and filtered, and not yet counted or ranked. */
export interface Shortlist extends Matches {
  index: SearchIndex;
  plan: Plan;
  anchors: Trace["anchors"];
  notes: string[];
  /** Where the whole query is said, operators and all. These are full matches whatever the plan says. */
  verbatim: Candidate[];
}

function relationName({ relation, anchors }: TimeRelation): string {
  return `${relation} ${anchors.map(wordsOf).join(" and ")}`;
}

/** The events that fully match, counted if an ordinal asks for it. */
export function eventsIn(index: SearchIndex, { candidates }: Matches, ordinal: number | null): Candidate[] {
  const matches = withoutAsides(candidates.filter(({ full }) => full));
  return countedEvents(mergeAdjacent(index, matches), ordinal);
}

function traceAnchor(anchor: Description, events: Candidate[]): Trace["anchors"][number] {
  const [event] = best(events, 1);
  if (!event) return { text: wordsOf(anchor), found: null };
  const { passage, startMs, endMs } = event;
  return { text: wordsOf(anchor), found: { id: passage.id, scene: passage.footage.name, startMs, endMs } };
}

function applyRelation(matches: Matches, relation: TimeRelation, anchorEvents: Candidate[][]): void {
  const scenes = anchorEvents.map(byScene);
  const { withinMs = Infinity } = relation;
  const [least, tooFar] = [nearness(withinMs), `within ${withinMs / 1000} s ${relationName(relation)}`];
  const [kept, dropped] = partition(matches.candidates, (candidate) => {
    const fit = relationFit(
      candidate,
      relation.relation,
      scenes.map((scene) => scene.get(candidate.passage.footage) ?? []),
    );
    candidate.score *= 1 + fit;
    if (candidate.full && fit < least) Object.assign(candidate, { full: false, lacks: tooFar });
    return fit > 0;
  });
  matches.steps.push(traceStep("time", kept.length, dropped, () => `not ${relationName(relation)}`));
  matches.candidates = kept;
}

/** With no anchor there is no time to hold to, so the whole sentence is taken as a description. */
function withoutAnchors(index: SearchIndex, plan: Plan): Matches {
  const texts = plan.relations.flatMap(({ anchors }) => anchors.map(({ text }) => text));
  const matches = findMatches(index, { ...plan, alternatives: undefined, text: [plan.text, ...texts].join(" while ") });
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
    found
      ? []
      : `${text.startsWith('"') ? `Nobody says ${text}` : `No caption shows "${text}"`}, so no match is full and the time is not checked.`,
  );
  const list = { index, plan, anchors, notes, verbatim: [] };
  if (notes.length > 0) return { ...withoutAnchors(index, plan), ...list };
  const [first, ...others] = relations;
  const isOnlyTime = first && !hasContent(plan.text) && plan.quotes.length + plan.without.length === 0;
  const matches = isOnlyTime ? timesBeside(index, first.relation, first.events) : findMatches(index, plan);
  if (isOnlyTime && matches.candidates.length === 0) notes.push(`There is no footage ${relationName(first.relation)}.`);
  for (const { relation, events } of isOnlyTime ? others : relations) applyRelation(matches, relation, events);
  return { ...matches, ...list };
}

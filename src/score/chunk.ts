import type { Pair } from "../captions/matching.ts";
import type { Caption, Collapse, Span } from "../captions/types.ts";
import type { CandidateJudgement, Matching } from "../judge/judgement.ts";
import type { Axes, Axis, Counts } from "./types.ts";

/** One arm's caption of one chunk, set against GT. */
export interface MatchedCaption {
  caption: Caption;
  collapse: Collapse | null;
  /** Null when the judgement is missing. */
  judgement: CandidateJudgement | null;
  criticalPairs: Pair[];
  interactionPairs: Pair[];
  /** The reference's two axes, where they do not follow from the pairs above. An incident in prose may have several pairs. */
  axes?: Partial<Pick<Axes, "criticalEventF1" | "interactionF1">>;
  /** One arm is a record and the other prose. */
  acrossForms?: boolean;
}

/** Counts of what went wrong. Lower is better. */
export const FAULTS = [
  "falseAlarms",
  "inventedInteractions",
  "missedInteractions",
  "contradictions",
  "collapsed",
  "unreadable",
] as const;
export type Fault = (typeof FAULTS)[number];

export interface ArmScore extends Axes, Record<Fault, number> {
  entities: Counts;
  events: Counts;
  collapse: Collapse | null;
}

export interface ScoredChunk {
  id: number;
  window: Span | null;
  /** A chunk without a judgement has faults, but takes no part in any score. */
  judged: boolean;
  gtCritical: number;
  gtInteractions: number;
  ref: ArmScore;
  hyp: ArmScore;
}

export const NO_COUNTS: Counts = { tp: 0, fp: 0, fn: 0 };

export function countsOf({ truth, candidate, pairs }: Matching): Counts {
  return { tp: pairs.length, fp: candidate.length - pairs.length, fn: truth.length - pairs.length };
}

export function f1({ tp, fp, fn }: Counts): number {
  return tp + fp + fn === 0 ? 1 : (2 * tp) / (2 * tp + fp + fn);
}

function countPaired(pairs: Pair[], side: 0 | 1): number {
  return pairs.length < 2 ? pairs.length : new Set(pairs.map((pair) => pair[side])).size;
}

/** Undefined where GT has no such item. */
export function f1OfPairs(pairs: Pair[], truth: unknown[], candidate: unknown[]): number | null {
  return truth.length === 0
    ? null
    : (countPaired(pairs, 0) + countPaired(pairs, 1)) / (truth.length + candidate.length);
}

export function meanOfDefined(values: (number | null)[]): number | null {
  let total = 0;
  let defined = 0;
  for (const value of values) {
    if (value === null) continue;
    total += value;
    defined++;
  }
  return defined === 0 ? null : total / defined;
}

export function combine(axes: Record<Axis, number | null>): number | null {
  return meanOfDefined([axes.composite, axes.entityF1, axes.eventF1, axes.criticalEventF1, axes.interactionF1]);
}

export function scoreArm(
  truth: Caption,
  { caption, collapse, judgement, criticalPairs, interactionPairs, axes, acrossForms }: MatchedCaption,
): ArmScore {
  const entities = judgement ? countsOf(judgement.entities) : NO_COUNTS;
  const events = judgement ? countsOf(judgement.events) : NO_COUNTS;
  // Prose has no list of interactions, so none can be counted against it as GT, or beside it as the other arm.
  const listsInteractions = truth.sections.length > 0 && !acrossForms;
  const {
    criticalEventF1 = f1OfPairs(criticalPairs, truth.criticalEvents, caption.criticalEvents),
    interactionF1 = f1OfPairs(interactionPairs, truth.interactions, caption.interactions),
  } = axes ?? {};
  const score: ArmScore = {
    combined: null,
    composite: judgement?.composite ?? null,
    entityF1: judgement && f1(entities),
    eventF1: judgement && f1(events),
    criticalEventF1,
    interactionF1,
    entities,
    events,
    falseAlarms: caption.criticalEvents.length - countPaired(criticalPairs, 1),
    inventedInteractions: listsInteractions ? caption.interactions.length - interactionPairs.length : 0,
    missedInteractions: listsInteractions ? truth.interactions.length - interactionPairs.length : 0,
    contradictions: acrossForms ? 0 : (judgement?.contradictions ?? 0),
    collapse,
    collapsed: Number(collapse !== null),
    unreadable: Number(collapse === null && caption.unreadable.length > 0),
  };
  score.combined = combine(score);
  return score;
}

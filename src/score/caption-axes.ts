import { bestPairs, canPairAll, type Pair } from "../captions/matching.ts";
import { midpoint } from "../captions/times.ts";
import type { Caption, CriticalEvent, Interaction, Span } from "../captions/types.ts";
import type { Matching } from "../judge/judgement.ts";
import { once } from "../platform/once.ts";
import { EntityIdentity, type Party } from "./entity-identity.ts";

// Critical events and interactions are compared straight from the captions, with no judge.

const TOLERANCE_SECONDS = 5;
const ROUNDING = 1e-9;

/** 0 past the tolerance, and higher the nearer the two are. A missing time matches any, least well. */
function timeFit(a: number | null, b: number | null): number {
  if (a === null || b === null) return 0.1;
  const gap = Math.abs(a - b);
  return gap > TOLERANCE_SECONDS + ROUNDING ? 0 : 1 - gap / (2 * TOLERANCE_SECONDS);
}

function middle(time: Span | null): number | null {
  return time && midpoint(time);
}

type IncidentTest = (truth: CriticalEvent, candidate: CriticalEvent) => boolean;

/** By type and time, as the reference does, unless `differ` tells two apart. */
export function matchCriticalEvents(truth: Caption, candidate: Caption, differ?: IncidentTest): Pair[] {
  return bestPairs(truth.criticalEvents, candidate.criticalEvents, (a, b) =>
    a.type === b.type && !differ?.(a, b) ? timeFit(middle(a.time), middle(b.time)) : 0,
  );
}

interface Resolved extends Pick<Interaction, "relation"> {
  start: number | null;
  parties: Party[];
}

/** Direction is ignored. */
export function matchInteractions(truth: Caption, candidate: Caption, judged: Matching | null): Pair[] {
  if (truth.interactions.length === 0 || candidate.interactions.length === 0) return [];
  const { inTruth, inCandidate, same } = new EntityIdentity(truth, candidate, judged);
  const resolved = ({ interactions }: Caption, partyOf: (id: string) => Party): Resolved[] =>
    interactions.map(({ relation, time, participants }) => ({
      relation,
      start: time?.start ?? null,
      parties: participants.map(partyOf),
    }));
  return bestPairs(resolved(truth, inTruth), resolved(candidate, inCandidate), (a, b) => {
    const fit = a.relation === b.relation && a.parties.length === b.parties.length ? timeFit(a.start, b.start) : 0;
    return fit > 0 && canPairAll(a.parties, b.parties, same) ? fit : 0;
  });
}

const IS_ALIVE: Partial<Record<string, boolean>> = { person: true, animal: true, vehicle: false, object: false };

/**
 * Whether the candidate has put somebody or something else in the place of one of a true incident's participants.
 * Naming fewer or more of them is no such fault, and neither is calling one by another word.
 */
export function swapsParticipant(truth: Caption, candidate: Caption, judged: Matching | null): IncidentTest {
  const { inTruth, inCandidate, same } = new EntityIdentity(truth, candidate, judged);
  const isAlsoTold = once((a: Party) => candidate.entities.some(({ id }) => same(a, inCandidate(id))));
  const isAlsoTrue = once((b: Party) => truth.entities.some(({ id }) => same(inTruth(id), b)));
  const areTwo = (a: Party, b: Party): boolean => {
    if (!a.entity || !b.entity || same(a, b)) return false;
    const lives = IS_ALIVE[a.entity.category];
    const otherLives = IS_ALIVE[b.entity.category];
    if (lives !== undefined && otherLives !== undefined && lives !== otherLives) return true;
    return isAlsoTold(a) && isAlsoTrue(b);
  };
  const trueParties = once(({ participants }: CriticalEvent) => participants.map(inTruth));
  const toldParties = once(({ participants }: CriticalEvent) => participants.map(inCandidate));
  return (known, told) => {
    const theirs = trueParties(known);
    const ours = toldParties(told);
    return theirs.some((a) => ours.every((b) => areTwo(a, b))) && ours.some((b) => theirs.every((a) => areTwo(a, b)));
  };
}

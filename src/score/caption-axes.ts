import { bestPairs, type Pair } from "../captions/matching.ts";
import { midpoint } from "../captions/times.ts";
import type { Caption, Entity, Interaction, Span } from "../captions/types.ts";
import type { Matching } from "../judge/judgement.ts";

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

export function matchCriticalEvents(truth: Caption, candidate: Caption): Pair[] {
  return bestPairs(truth.criticalEvents, candidate.criticalEvents, (a, b) =>
    a.type === b.type ? timeFit(middle(a.time), middle(b.time)) : 0,
  );
}

/** An entity apart from its id. Entities that share a signature cannot be told apart, so each stands for the other. */
interface Identity {
  kind: string;
  attributes: string[];
  signature: string;
}

function identify({ category, subtype, attributes }: Entity): Identity {
  const plain = (text: string): string =>
    text
      .toLowerCase()
      .replace(/[\s_.-]+/g, " ")
      .trim();
  const kind = `${category}\n${plain(subtype)}`;
  const sorted = attributes.map(plain).sort();
  return { kind, attributes: sorted, signature: [kind, ...sorted].join("\n") };
}

function identities(caption: Caption): Map<string, Identity> {
  return new Map(caption.entities.map((entity) => [entity.id, identify(entity)]));
}

function link(truth: Identity | undefined, candidate: Identity | undefined): string {
  return `${truth?.signature}\0${candidate?.signature}`;
}

function linksByKind(truth: Iterable<Identity>, candidate: Iterable<Identity>): string[] {
  // Sorted, so that the written order cannot settle a tie.
  const sorted = (all: Iterable<Identity>): Identity[] => [...all].sort((a, b) => (a.signature < b.signature ? -1 : 1));
  const [left, right] = [sorted(truth), sorted(candidate)];
  const pairs = bestPairs(left, right, (a, b) => {
    if (a.kind !== b.kind) return 0;
    const shared = a.attributes.filter((attribute) => b.attributes.includes(attribute)).length;
    return (1 + shared) / (1 + a.attributes.length + b.attributes.length - shared + 1);
  });
  return pairs.map(([a, b]) => link(left[a], right[b]));
}

/**
 * Ids are local to a caption, so interactions compare the entities themselves: as the judge paired them or, where
 * `judged` is null, by category and subtype. Direction is ignored.
 */
export function matchInteractions(truth: Caption, candidate: Caption, judged: Matching | null): Pair[] {
  if (truth.interactions.length === 0 || candidate.interactions.length === 0) return [];
  const [truthIds, candidateIds] = [identities(truth), identities(candidate)];
  const links = new Set(
    judged
      ? judged.pairs.map(([a, b]) =>
          link(truthIds.get(judged.truth[a]?.entityId ?? ""), candidateIds.get(judged.candidate[b]?.entityId ?? "")),
        )
      : linksByKind(truthIds.values(), candidateIds.values()),
  );
  const sameEntity = (a: string, b: string): number => {
    const [left, right] = [truthIds.get(a), candidateIds.get(b)];
    // An id that neither caption describes has only its name to go by.
    return Number(left || right ? links.has(link(left, right)) : a === b);
  };
  const sameParticipants = (a: Interaction, b: Interaction): boolean =>
    a.participants.length === b.participants.length &&
    bestPairs(a.participants, b.participants, sameEntity).length === a.participants.length;

  return bestPairs(truth.interactions, candidate.interactions, (a, b) => {
    const fit = a.relation === b.relation ? timeFit(a.time?.start ?? null, b.time?.start ?? null) : 0;
    return fit > 0 && sameParticipants(a, b) ? fit : 0;
  });
}

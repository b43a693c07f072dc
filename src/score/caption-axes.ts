import { bestPairs, type Pair } from "../captions/matching.ts";
import { midpoint } from "../captions/times.ts";
import type { Caption, CriticalEvent, Entity, Interaction, Span } from "../captions/types.ts";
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

type IncidentTest = (truth: CriticalEvent, candidate: CriticalEvent) => boolean;

/** By type and time, as the reference does, unless `differ` tells two apart. */
export function matchCriticalEvents(truth: Caption, candidate: Caption, differ?: IncidentTest): Pair[] {
  return bestPairs(truth.criticalEvents, candidate.criticalEvents, (a, b) =>
    a.type === b.type && !differ?.(a, b) ? timeFit(middle(a.time), middle(b.time)) : 0,
  );
}

function plain(text: string): string {
  return text
    .toLowerCase()
    .replace(/[\s_.-]+/g, " ")
    .trim();
}

function sameKind(a: Entity, b: Entity): boolean {
  return a.category === b.category && (a.subtype === b.subtype || plain(a.subtype) === plain(b.subtype));
}

/** An entity apart from its id. Entities that share a signature cannot be told apart, so each stands for the other. */
function signature({ category, subtype, attributes }: Entity): string {
  return [category, plain(subtype), ...attributes.map(plain).sort()].join("\n");
}

function attributeFit(a: Entity, b: Entity): number {
  const theirs = b.attributes.map(plain);
  const shared = a.attributes.filter((attribute) => theirs.includes(plain(attribute))).length;
  return (1 + shared) / (2 + a.attributes.length + b.attributes.length - shared);
}

type EntityPair = [truth: Entity | undefined, candidate: Entity | undefined];

/** Pairs the entities of one kind; attributes only break ties. */
function pairsOfKind(kind: Entity, truth: Caption, candidate: Caption): EntityPair[] {
  const [left, right] = [truth, candidate].map(({ entities }) =>
    // Sorted, so that the written order cannot settle a tie.
    entities.filter((entity) => sameKind(entity, kind)).sort((a, b) => (signature(a) < signature(b) ? -1 : 1)),
  ) as [Entity[], Entity[]];
  return bestPairs(left, right, attributeFit).map(([a, b]) => [left[a], right[b]]);
}

function byId({ entities }: Caption, id: string | undefined): Entity | undefined {
  return entities.find((entity) => entity.id === id);
}

/**
 * Ids are local to a caption, so this compares the entities themselves: as the judge paired them or, where `judged` is
 * null, by category and subtype. It gives 1 or 0.
 */
function sameEntityIn(truth: Caption, candidate: Caption, judged: Matching | null): (a: string, b: string) => number {
  const judgedPairs = judged?.pairs.map(
    ([a, b]): EntityPair => [byId(truth, judged.truth[a]?.entityId), byId(candidate, judged.candidate[b]?.entityId)],
  );
  const isSame = (left: Entity | undefined, right: Entity | undefined): boolean => {
    if (!left || !right || !(judgedPairs || sameKind(left, right))) return false;
    if (!judgedPairs && left.attributes.join() === right.attributes.join()) return true;
    const pairs = judgedPairs ?? pairsOfKind(left, truth, candidate);
    if (pairs.some(([a, b]) => a === left && b === right)) return true;
    return pairs.some(([a, b]) => a && b && signature(a) === signature(left) && signature(b) === signature(right));
  };
  const known = new Map<string, number>();
  return (a: string, b: string): number => {
    const [left, right] = [byId(truth, a), byId(candidate, b)];
    // An id that neither caption describes has only its name to go by.
    const same = known.get(`${a} ${b}`) ?? Number(left || right ? isSame(left, right) : a === b);
    known.set(`${a} ${b}`, same);
    return same;
  };
}

/** Direction is ignored. */
export function matchInteractions(truth: Caption, candidate: Caption, judged: Matching | null): Pair[] {
  if (truth.interactions.length === 0 || candidate.interactions.length === 0) return [];
  const sameEntity = sameEntityIn(truth, candidate, judged);
  const sameParticipants = (a: Interaction, b: Interaction): boolean =>
    a.participants.length === b.participants.length &&
    (a.participants.every((id, index) => sameEntity(id, b.participants[index] ?? "")) ||
      bestPairs(a.participants, b.participants, sameEntity).length === a.participants.length);

  return bestPairs(truth.interactions, candidate.interactions, (a, b) => {
    const fit = a.relation === b.relation ? timeFit(a.time?.start ?? null, b.time?.start ?? null) : 0;
    return fit > 0 && sameParticipants(a, b) ? fit : 0;
  });
}

const IS_ALIVE: Partial<Record<string, boolean>> = { person: true, animal: true, vehicle: false, object: false };

/**
 * Whether the candidate has put somebody or something else in the place of one of a true incident's participants.
 * Naming fewer or more of them is no such fault, and neither is calling one by another word.
 */
export function swapsParticipant(truth: Caption, candidate: Caption, judged: Matching | null): IncidentTest {
  let sameEntity: ReturnType<typeof sameEntityIn> | undefined;
  const areTwo = (a: string, b: string): boolean => {
    sameEntity ??= sameEntityIn(truth, candidate, judged);
    const [left, right, same] = [byId(truth, a), byId(candidate, b), sameEntity];
    if (!left || !right || same(a, b)) return false;
    const [lives, otherLives] = [IS_ALIVE[left.category], IS_ALIVE[right.category]];
    if (lives !== undefined && otherLives !== undefined && lives !== otherLives) return true;
    return candidate.entities.some(({ id }) => same(a, id)) && truth.entities.some(({ id }) => same(id, b));
  };
  return ({ participants: theirs }, { participants: ours }) =>
    theirs.some((a) => ours.every((b) => areTwo(a, b))) && ours.some((b) => theirs.every((a) => areTwo(a, b)));
}

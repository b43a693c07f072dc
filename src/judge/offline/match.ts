import { bestPairs, type Pair } from "../../captions/matching.ts";
import type { Turn } from "../../language/sequence.ts";
import { once } from "../../platform/once.ts";
import type { Item, Matching } from "../judgement.ts";
import { endsBefore, inOrder, type Precedes } from "../timing.ts";
import {
  type Claims,
  canonicalOrder,
  type EntityClaim,
  type EventClaim,
  entitySignature,
  eventSignature,
} from "./claims.ts";
import { eventFit, looksFit, type PartyFit, roleFit, sameActor, sameKind, shareNoTrait } from "./fit.ts";

const ROLE_WEIGHT = 0.15;
const PLACE_WEIGHT = 0.001;

type Fit = (truth: number, candidate: number) => number;

/** Each fit pairs what those before it left. Ties are settled in canonical order. */
function match<T extends Pick<EventClaim, "item" | "toldAt">>(
  truth: T[],
  candidate: T[],
  signature: (claim: T) => string,
  ...fits: Fit[]
): Matching {
  const [rows, columns] = [new Set(canonicalOrder(truth, signature)), new Set(canonicalOrder(candidate, signature))];
  const pairs = fits.flatMap((fit) => {
    const [left, right] = [[...rows], [...columns]];
    return bestPairs(left, right, fit).map(([a, b]): Pair => {
      const [row = 0, column = 0] = [left[a], right[b]];
      rows.delete(row);
      columns.delete(column);
      return [row, column];
    });
  });
  const items = (claims: T[]): Item[] =>
    claims.map(({ item, toldAt: [time] = [] }) => (time ? { ...item, time } : item));
  return { truth: items(truth), candidate: items(candidate), pairs: pairs.sort((a, b) => a[0] - b[0]) };
}

/**
 * Two listed entities are the same party if they are paired, both left over, or as alike as any. So an event
 * given to the wrong worker is missed, while a wrong colour costs the entity and not also its events.
 */
function partyFitOf(truth: EntityClaim[], candidate: EntityClaim[], looks: number[][], { pairs }: Matching): PartyFit {
  const positions = new Map([...truth.entries(), ...candidate.entries()].map(([at, entity]) => [entity, at]));
  const partners = new Map(pairs);
  const taken = new Set(partners.values());
  const bestOfTruth = looks.map((row) => Math.max(0, ...row));
  const bestOfCandidate = candidate.map((_, column) => Math.max(0, ...looks.map((row) => row[column] ?? 0)));
  return (a, b) => {
    if (!a || !b || a.category === null || b.category === null) return sameActor(a, b);
    const [row = 0, column = 0] = [positions.get(a), positions.get(b)];
    if (partners.get(row) === column) return 1;
    const isBest = (looks[row]?.[column] ?? 0) >= Math.max(bestOfTruth[row] ?? 0, bestOfCandidate[column] ?? 0);
    const areLeftOver = !partners.has(row) && !taken.has(column);
    return (isBest || areLeftOver) && sameKind(a, b) ? 0.5 : 0;
  };
}

/** By their times, or else by their places. An order is stated by a word such as "then", or by one actor's deeds. */
function orderOf(events: EventClaim[], mustBeStated: boolean): Precedes {
  const times = events.map(({ item, toldAt = [] }) => (item.time ? [item.time] : toldAt));
  return (first, second) => {
    const [a, b, early = [], late = []] = [events[first], events[second], times[first], times[second]];
    if (!a || !b) return false;
    if (early.length > 0 && late.length > 0) return early.every((x) => late.every((y) => endsBefore(x, y)));
    const always = (holds: (x: Turn, y: Turn) => boolean): boolean =>
      a.places.every((x) => b.places.every((y) => holds(x, y)));
    if (always((x, y) => x.rank < y.rank && y.follows)) return true;
    if (!always((x, y) => x.rank < y.rank && !x.ongoing && !y.ongoing)) return false;
    return !mustBeStated || sameActor(a.actor, b.actor) > 0;
  };
}

export function matchClaims(truth: Claims, candidate: Claims): { entities: Matching; events: Matching } {
  const looks = truth.entities.map((a) => candidate.entities.map((b) => looksFit(a, b)));
  const rolesOf = ({ entities }: Claims): Set<string>[] => entities.map(({ role }) => new Set(role));
  const [trueRoles, toldRoles] = [rolesOf(truth), rolesOf(candidate)];
  const signEntity = once(entitySignature);
  const signEvent = (event: EventClaim): string => eventSignature(event, signEntity);
  const entityFit =
    (lastResort: boolean): Fit =>
    (row, column) => {
      const fit = looks[row]?.[column];
      if (!fit) return 0;
      const [a, b, roles, otherRoles] = [
        truth.entities[row],
        candidate.entities[column],
        trueRoles[row],
        toldRoles[column],
      ];
      if (!a || !b || !roles || !otherRoles || (!lastResort && shareNoTrait(a, b))) return 0;
      return (1 - ROLE_WEIGHT) * fit + ROLE_WEIGHT * roleFit(roles, otherRoles);
    };
  // A worker in a vest may be the one in a shirt, but never at the cost of a pair that looks alike.
  const entities = match(truth.entities, candidate.entities, signEntity, entityFit(false), entityFit(true));
  const partyFit = partyFitOf(truth.entities, candidate.entities, looks, entities);
  // An actor that the candidate does not list can only be one of those that it missed.
  const found = new Set(entities.pairs.map(([row]) => truth.entities[row]));
  const events = match(truth.events, candidate.events, signEvent, (row, column) => {
    const [a, b] = [truth.events[row], candidate.events[column]];
    if (b?.byStranger && a?.actor && found.has(a.actor)) return 0;
    if (!a || !b) return 0;
    // Without times, of two events that fit alike the one at the same point of the story is meant.
    const apart =
      a.item.time && b.item.time ? 0 : Math.abs(row / truth.events.length - column / candidate.events.length);
    return eventFit(a, b, partyFit) * (1 - PLACE_WEIGHT * apart);
  });
  return {
    entities,
    events: { ...events, pairs: inOrder(events.pairs, orderOf(truth.events, true), orderOf(candidate.events, false)) },
  };
}

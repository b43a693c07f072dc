import type { Span } from "../../captions/types.ts";
import { lemmaIn, likeness } from "../../language/meaning.ts";
import { personKind } from "../../language/noun-kinds.ts";
import { areNear } from "../timing.ts";
import type { EntityClaim, EventClaim } from "./claims.ts";
import { contradictions } from "./contradictions.ts";
import { contradict, PLAUSIBLE, SAME_VERB, sharedTraits, wordFit } from "./traits.ts";

// How well two claims fit: 0 when they cannot be the same, else up to 1.

/** With these, another target is another event. After "walk" or "fall", the target is only a place. */
const NEED_SAME_TARGET = new Set("pick_up put_down open close push pull collide hand interact speak".split(" "));

/** The share of both lists that has a counterpart in the other. */
function shared<T>(a: T[], b: T[], same: (a: T, b: T) => boolean): number {
  if (a.length === 1 && b.length === 1) return Number(same(a[0] as T, b[0] as T));
  const found = a.filter((x) => b.some((y) => same(x, y))).length + b.filter((y) => a.some((x) => same(x, y))).length;
  return a.length + b.length === 0 ? 1 : found / (a.length + b.length);
}

/** Two workers are not nine, and neither are they the one worker of another caption. */
export function differInNumber(a: EntityClaim, b: EntityClaim): boolean {
  if (a.count && b.count) return a.count !== b.count;
  const exceeds = ({ count = 0 }: EntityClaim, { atMost = Infinity }: EntityClaim): boolean => count > atMost;
  return a.kind === b.kind && (exceeds(a, b) || exceeds(b, a));
}

/** A "man" may be the "worker". A "customer" is not. */
function mayBeOnePerson(a: EntityClaim, b: EntityClaim): boolean {
  const kinds = [personKind(a.kind), personKind(b.kind)];
  return kinds.includes("by looks") && kinds.includes("by role");
}

function kindFit(a: EntityClaim, b: EntityClaim): number {
  if (a.category && b.category && a.category !== b.category) return a.kind === b.kind ? PLAUSIBLE : 0;
  const fit = wordFit(a.kind, b.kind);
  if (fit > 0) return fit;
  // A "forklift truck" is a "forklift".
  const names = (x: EntityClaim, y: EntityClaim): boolean =>
    x.traits.some(({ word, of }) => of === null && word === y.kind);
  const isVouchedFor = a.category || b.category || (a.traits.length > 0 && sharedTraits(a, b) > 0);
  return names(a, b) || (b.category !== null && names(b, a)) || (isVouchedFor && mayBeOnePerson(a, b)) ? PLAUSIBLE : 0;
}

/** By kind and attributes alone. */
export function looksFit(a: EntityClaim, b: EntityClaim): number {
  const kind = kindFit(a, b);
  return kind === 0 || differInNumber(a, b) || contradict(a, b) ? 0 : (kind + sharedTraits(a, b)) / 2;
}

/** Both are listed entities with attributes, and have none in common. */
export function shareNoTrait(a: EntityClaim, b: EntityClaim): boolean {
  return Boolean(a.category && b.category) && a.traits.length > 0 && b.traits.length > 0 && sharedTraits(a, b) === 0;
}

export function keepsSomeTrait(truth: EntityClaim | undefined, candidate: EntityClaim | undefined): boolean {
  return !truth?.traits.length || (candidate !== undefined && sharedTraits(truth, candidate) > 0);
}

export function keepsTarget(truth: EventClaim | undefined, candidate: EventClaim | undefined): boolean {
  if (!truth?.objects.length || truth.verb === "v:collide") return true;
  const named = candidate?.objects ?? [];
  return truth.objects.some((target) =>
    named.some((other) => sameKind(target, other) || mayBeOnePerson(target, other)),
  );
}

export function roleFit(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  let both = 0;
  for (const role of a) if (b.has(role)) both++;
  return a.size + b.size === 0 ? 1 : (2 * both) / (a.size + b.size);
}

/** Doing the same thing vouches for two people being one. */
export function sameActor(a: EntityClaim | null, b: EntityClaim | null): number {
  if (!a || !b) return PLAUSIBLE;
  return looksFit(a, b) || ((mayBeOnePerson(a, b) || sameKind(a, b)) && !contradict(a, b) ? PLAUSIBLE / 2 : 0);
}

export function sameKind(a: EntityClaim, b: EntityClaim): boolean {
  return kindFit(a, b) > 0;
}

/** 1 for the same span, falling to 0 as the edges move a chunk's length apart. */
export function timeFit(a: Span | undefined, b: Span | undefined): number {
  return a && b ? Math.max(0, 1 - (Math.abs(a.start - b.start) + Math.abs(a.end - b.end)) / 20) : 1;
}

/** Chopping a lemon is not chopping potatoes, even if both go into one bowl. */
export function doneToOtherThings(a: EventClaim, b: EventClaim): boolean {
  return a.themes.length > 0 && b.themes.length > 0 && !a.themes.some((x) => b.themes.some((y) => sameKind(x, y)));
}

export function goOtherWays(a: EventClaim, b: EventClaim): boolean {
  return a.details.length > 0 && b.details.length > 0 && contradictions(a.details, b.details).length > 0;
}

function verbFit(a: EventClaim, b: EventClaim): number {
  const fit = likeness(a.verb, b.verb);
  if (fit > 0 && (a.verb === b.verb || a.verb.split("_")[0] === b.verb.split("_")[0])) return fit;
  if (a.item.time && b.item.time) return fit >= SAME_VERB ? fit : 0;
  // With no times to go by, the objects decide whether two related verbs tell of one event.
  const agree = a.objects.length > 0 && b.objects.length > 0 ? shared(a.objects, b.objects, sameKind) > 0 : null;
  if (fit > 0 && (agree ?? fit >= SAME_VERB)) return fit;
  // "Skis" is "rides skis", and "jumps" is "performs a jump".
  const isObjectOf = (x: EventClaim, y: EventClaim): boolean => y.objects.some(({ kind }) => wordFit(x.verb, kind) > 0);
  return isObjectOf(a, b) || isObjectOf(b, a) ? PLAUSIBLE : 0;
}

/** How well two entities, one of each caption, fit as parties to an event. */
export type PartyFit = (a: EntityClaim | null, b: EntityClaim | null) => number;

/** An event with no time may have happened at any. */
function areFarApart(a: EventClaim, b: EventClaim): boolean {
  if (a.item.time && b.item.time) return !areNear(a.item.time, b.item.time);
  const [first = [], second = []] = [a, b].map(({ item, toldAt }) => (item.time ? [item.time] : toldAt));
  return first.length > 0 && second.length > 0 && !first.some((x) => second.some((y) => areNear(x, y)));
}

/** In prose a boy may pass for a man, but not where each has taken the other's part. */
function swapRoles({ actor: doer, objects }: EventClaim, { actor, objects: others }: EventClaim): boolean {
  if (!doer || !actor || doer.category || actor.category) return false;
  const straight = sameActor(doer, actor);
  const takesPart = (one: EntityClaim, among: EntityClaim[]): boolean =>
    among.some((other) => looksFit(one, other) > straight);
  return takesPart(doer, others) && takesPart(actor, objects);
}

export function eventFit(a: EventClaim, b: EventClaim, partyFit: PartyFit): number {
  if (areFarApart(a, b)) return 0;
  const [when, otherWhen] = [a.item.time, b.item.time];
  const verb = verbFit(a, b);
  if (verb === 0 || doneToOtherThings(a, b) || goOtherWays(a, b)) return 0;
  const straight = {
    actor: partyFit(a.actor, b.actor),
    objects: shared(a.objects, b.objects, (x, y) => partyFit(x, y) > 0),
  };
  // It makes no difference which of two collides with the other.
  const isMutual = a.verb === "v:collide" && straight.actor === 0;
  const crossed = isMutual
    ? Math.min(partyFit(a.actor, b.objects[0] ?? b.actor), partyFit(a.objects[0] ?? a.actor, b.actor))
    : 0;
  if (a.verb !== "v:collide" && swapRoles(a, b)) return 0;
  const { actor, objects } = crossed > 0 ? { actor: crossed, objects: 1 } : straight;
  const hasTargets = when && otherWhen && a.objects.length > 0 && b.objects.length > 0;
  const namesTargets = [a, b].every((event) => event.objects.some(({ category }) => category));
  const otherTarget = hasTargets && objects === 0 && (namesTargets || NEED_SAME_TARGET.has(lemmaIn(a.verb)));
  return actor === 0 || otherTarget ? 0 : (verb + actor + objects + timeFit(when, otherWhen)) / 4;
}

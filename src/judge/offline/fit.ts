import type { Span } from "../../captions/types.ts";
import { areOpposites, likeness, type Word } from "../../language/meaning.ts";
import { isColour } from "../../language/word-classes.ts";
import type { EntityClaim, EventClaim, Trait } from "./claims.ts";

// How well two claims fit: 0 when they cannot be the same, else up to 1.

const SAME_MEANING = 0.55;
const MOST_SECONDS_APART = 3;

/** The caption format offers several verbs for coming into view, and for leaving it. */
const SAME_VERBS: Partial<Record<Word, Word>> = {
  "v:appear": "v:enter",
  "v:disappear": "v:exit",
  "v:depart": "v:exit",
};

export function wordFit(a: Word, b: Word): number {
  const fit = likeness(a, b);
  return fit >= SAME_MEANING ? fit : 0;
}

function shared<T>(a: T[], b: T[], same: (a: T, b: T) => boolean): number {
  const found = a.filter((x) => b.some((y) => same(x, y))).length + b.filter((y) => a.some((x) => same(x, y))).length;
  return a.length + b.length === 0 ? 1 : found / (a.length + b.length);
}

function samePart(a: Trait, b: Trait): boolean {
  return a.of === null || b.of === null ? a.of === b.of : wordFit(a.of, b.of) > 0;
}

function sameTrait(a: Trait, b: Trait): boolean {
  return wordFit(a.word, b.word) > 0;
}

/** An orange vest is not a blue vest, unless one caption also calls it the other's colour. */
function contradict(a: Trait[], b: Trait[]): boolean {
  const unsupported = (trait: Trait, others: Trait[]): boolean =>
    !others.some((other) => samePart(trait, other) && sameTrait(trait, other));
  return a.some((x) =>
    b.some(
      (y) =>
        ((isColour(x.word) && isColour(y.word)) || areOpposites(x.word, y.word)) &&
        samePart(x, y) &&
        unsupported(x, b) &&
        unsupported(y, a),
    ),
  );
}

export function kindFit(a: EntityClaim, b: EntityClaim): number {
  const fit = wordFit(a.kind, b.kind);
  if (fit > 0) return fit;
  const namedIn = (x: EntityClaim, y: EntityClaim): boolean =>
    y.traits.some(({ word, of }) => of === null && word === x.kind);
  return namedIn(a, b) || namedIn(b, a) ? SAME_MEANING : 0;
}

export function entityFit(a: EntityClaim, b: EntityClaim): number {
  const kind = kindFit(a, b);
  if (kind === 0 || contradict(a.traits, b.traits)) return 0;
  return 0.5 * kind + 0.4 * shared(a.traits, b.traits, sameTrait) + 0.1 * shared(a.role, b.role, Object.is);
}

/** 1 for the same span, falling to 0 as the edges move a chunk's length apart. */
export function timeFit(a: Span, b: Span): number {
  return Math.max(0, 1 - (Math.abs(a.start - b.start) + Math.abs(a.end - b.end)) / 20);
}

export function eventFit(a: EventClaim, b: EventClaim): number {
  const verb = wordFit(SAME_VERBS[a.verb] ?? a.verb, SAME_VERBS[b.verb] ?? b.verb);
  if (verb === 0) return 0;
  const [when, otherWhen] = [a.item.time, b.item.time];
  if (when && otherWhen && Math.max(when.start - otherWhen.end, otherWhen.start - when.end) > MOST_SECONDS_APART)
    return 0;
  const actor = a.actor && b.actor ? entityFit(a.actor, b.actor) : 0.5;
  if (actor === 0) return 0;
  const objects = shared(a.objects, b.objects, (x, y) => kindFit(x, y) > 0);
  return (verb + actor + objects + (when && otherWhen ? timeFit(when, otherWhen) : 1)) / 4;
}

import type { TimedText } from "../../captions/reply/stamps.ts";
import type { Span } from "../../captions/types.ts";
import { type Detail, PRESENT, plainVerb } from "../../language/details.ts";
import { implies, type Word } from "../../language/meaning.ts";
import { mayBeEntity } from "../../language/noun-kinds.ts";
import type { Thing } from "../../language/noun-phrases.ts";
import { type Action, affirmedWords, type Phrases, readPhrases } from "../../language/phrases.ts";
import { movesOn, type Turn } from "../../language/sequence.ts";
import {
  type Claims,
  canonicalOrder,
  distinct,
  type EntityClaim,
  type EventClaim,
  entitySignature,
  eventSignature,
} from "./claims.ts";
import { differInNumber, doneToOtherThings, goOtherWays, sameActor } from "./fit.ts";
import { storylineOf } from "./storyline.ts";
import { contradict, SAME_NOUN } from "./traits.ts";

/** About 7,000 words that do not repeat. Matching grows faster than length, so the rest is not read. */
const MOST_CHARACTERS = 40_000;
/** That someone "moves", with nothing more, is true of any footage. */
const VAGUE_VERBS: Word[] = ["v:move", "v:go"];

function thingClaim({ head, modifiers, details, count, quote }: Thing): EntityClaim {
  const traits = [
    ...modifiers.map((word) => ({ word, of: null })),
    ...details
      .filter(({ negated }) => !negated)
      .flatMap((worn) => [worn.head, ...worn.modifiers].map((word) => ({ word, of: worn.head }))),
  ];
  const lacks = details.flatMap((worn) => (worn.negated ? worn.head : []));
  return {
    item: { label: quote },
    kind: head,
    category: null,
    traits,
    lacks,
    role: [],
    count: count === "singular" ? undefined : count,
  };
}

export function actionClaim({ verb, actor, objects, themes, details, quote }: Action): EventClaim {
  const present = (things: Thing[]): EntityClaim[] => things.filter((thing) => !thing.negated).map(thingClaim);
  return {
    item: { label: quote },
    verb,
    actor: actor && thingClaim(actor),
    objects: present(objects),
    themes: present(themes),
    details: [...details],
    places: [],
  };
}

/**
 * Prose has no ids, so a mention joins an earlier one that it could refer to: "the vehicle" joins "a red car", and
 * "a blue car" does not. Saying a thing again, in any words, therefore adds nothing. `join` says whether it did join.
 */
function mergeMentions<T>(
  mentions: T[],
  head: (mention: T) => Word,
  signature: (mention: T) => string,
  join: (host: T, mention: T) => boolean,
): T[] {
  const heads = [...new Set(mentions.map(head))];
  const narrower = new Map(
    heads.map((word) => [word, heads.filter((other) => implies(other, word) >= SAME_NOUN).sort()]),
  );
  const narrowerThan = (mention: T): Word[] => narrower.get(head(mention)) ?? [];
  const hosts = new Map<Word, T[]>();
  const kept = new Set<T>();
  const ordered = canonicalOrder(mentions, signature).map((at) => mentions[at] as T);
  for (const mention of ordered.sort((a, b) => narrowerThan(a).length - narrowerThan(b).length)) {
    if (narrowerThan(mention).some((word) => hosts.get(word)?.some((host) => join(host, mention)))) continue;
    hosts.set(head(mention), [...(hosts.get(head(mention)) ?? []), mention]);
    kept.add(mention);
  }
  return mentions.filter((mention) => kept.has(mention));
}

function joinEntity(host: EntityClaim, mention: EntityClaim): boolean {
  if (differInNumber(host, mention) || contradict(host, mention)) return false;
  if (mention.kind === host.kind) host.count ??= mention.count;
  if (host.traits.length === 0 && mention.kind === host.kind) host.item = mention.item;
  const isNew = ({ word, of }: EntityClaim["traits"][number]): boolean =>
    !host.traits.some((known) => known.word === word && known.of === of);
  const added = mention.traits.filter(isNew);
  if (added.length > 0) host.traits = [...host.traits, ...added];
  host.lacks = [...new Set([...host.lacks, ...mention.lacks])];
  return true;
}

function joinEvent(host: EventClaim, mention: EventClaim): boolean {
  if (sameActor(host.actor, mention.actor) === 0 || doneToOtherThings(host, mention) || goOtherWays(host, mention))
    return false;
  host.details.push(...mention.details);
  host.places.push(...mention.places);
  host.actor ??= mention.actor;
  host.toldAt = [...(host.toldAt ?? []), ...(mention.toldAt ?? [])];
  for (const list of ["objects", "themes"] as const) {
    host[list].push(...mention[list].filter(({ kind }) => !host[list].some((known) => known.kind === kind)));
  }
  return true;
}

function isEvent({ verb, objects, details, negated, isState }: Action): boolean {
  return !negated && !isState && (objects.length + details.length > 0 || !VAGUE_VERBS.includes(verb));
}

/** Each sentence once, with all the times at which it stands. */
function distinctSentences(sentences: TimedText[]): Map<string, Span[]> {
  const times = new Map<string, Span[]>();
  let room = MOST_CHARACTERS;
  for (const { text, time } of sentences) {
    if (!times.has(text)) {
      room -= text.length;
      if (room < 0) break;
      times.set(text, []);
    }
    if (time) times.get(text)?.push(time);
  }
  return times;
}

/** The place of each action in the story. */
function placesOf(sentences: Phrases[]): Map<Action, Turn> {
  const places = new Map<Action, Turn>();
  for (const { actions, turns } of sentences) {
    for (const [at, turn] of [...turns.entries()].sort(([, a], [, b]) => a.rank - b.rank)) {
      places.set(actions[at] as Action, { ...turn, rank: places.size });
    }
  }
  return places;
}

/** With its other details, what a sentence says is there or happens, and what it denies. */
function detailsOf({ things, actions, details }: Phrases): Detail[] {
  return [
    ...details,
    ...things.map(({ head, negated }) => ({ about: [head], value: PRESENT, denied: negated })),
    ...actions.map(({ verb, negated }) => ({ about: [plainVerb(verb)], value: PRESENT, denied: negated })),
  ];
}

export function proseClaims(sentences: TimedText[]): Claims {
  const phrases = [...distinctSentences(sentences)].map(([text, times]) => ({ ...readPhrases(text), text, times }));
  const things = phrases
    .flatMap((sentence) => sentence.things)
    .filter(({ head, negated }) => !negated && mayBeEntity(head));
  const named = things.map(thingClaim);
  const places = placesOf(phrases);
  const told = phrases.flatMap(({ actions, times }) =>
    actions
      .filter(isEvent)
      .map((action): EventClaim => ({ ...actionClaim(action), toldAt: times, places: [places.get(action) as Turn] })),
  );
  const entities = mergeMentions(named, ({ kind }) => kind, entitySignature, joinEntity);
  for (const entity of entities) {
    const mentions = things.filter(({ head }) => head === entity.kind);
    if (mentions.every(({ count }) => count === "singular")) entity.atMost = mentions.length;
  }
  const events = mergeMentions(told, ({ verb }) => verb, eventSignature, joinEvent);
  // A word that only says again, or more vaguely, what another has said earns nothing.
  const spent = new Set([...VAGUE_VERBS, ...named.map(({ kind }) => kind), ...told.map(({ verb }) => verb)]);
  for (const word of [...entities.map(({ kind }) => kind), ...events.map(({ verb }) => verb)]) spent.delete(word);
  const used = phrases.map((sentence) => [...new Set(affirmedWords(sentence))]);
  const words = used.flat().filter((word) => !spent.has(word));
  const isNarrative = phrases.filter(({ text }) => movesOn(text)).length > 1;
  return {
    entities,
    events,
    scene: null,
    fields: new Map(),
    carried: [],
    retractions: [],
    words,
    storyline: storylineOf(used),
    isNarrative,
    details: distinct(phrases.flatMap(detailsOf)),
  };
}

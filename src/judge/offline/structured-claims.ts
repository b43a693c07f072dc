import { idPattern } from "../../captions/items.ts";
import { entityLabel, eventLabel } from "../../captions/labels.ts";
import { readContent } from "../../captions/reply/content.ts";
import type { Caption, Entity, TimelineEvent } from "../../captions/types.ts";
import { isRetraction } from "../../incidents/denial.ts";
import { plainVerb } from "../../language/details.ts";
import { deniedThings, fieldCount, fieldDirections, fieldVerb, fieldWords } from "../../language/fields.ts";
import type { Word } from "../../language/meaning.ts";
import { readPhrases } from "../../language/phrases.ts";
import { supportFrom } from "../../language/support.ts";
import { type Claims, distinct, type EntityClaim, type EventClaim, type Trait } from "./claims.ts";
import { actionClaim, proseClaims } from "./prose-claims.ts";

/** Longer fields are a model looping, and only their start is read. */
const LONGEST_FIELD = 300;
const MOST_ATTRIBUTES = 20;
const NEW_THINGS_TOLERATED = 3;
const FIELDS = ["setting", "location_type", "lighting", "weather"];
const UNDECIDED = /^(?:unclear|unknown|mixed|other|none|n\/a)/i;
const CARRIES = /\b(?:hold|carr[yi]|wield|grip|clutch)(?:ing|e?s) (.+)/i;
const NEGATED = /^(?:do(?:es)?|did|is|was|can)?(?:n|_?not|never|no)$/;

function wordsOf(field: string): Word[] {
  return fieldWords(field.slice(0, LONGEST_FIELD));
}

/** In "orange vest and white helmet", each adjective describes the noun after it. */
function attributeTraits(attribute: string): Trait[] {
  return attribute
    .slice(0, LONGEST_FIELD)
    .split(/ (?:and|with|over) (?=\S+ \S)/)
    .flatMap((phrase) => {
      const words = wordsOf(phrase);
      const last = words.at(-1);
      return words.map((word) => ({ word, of: last?.startsWith("n") ? last : null }));
    });
}

/** "Man in a red coat" is a man. */
function phraseClaim(phrase: string): EntityClaim | null {
  const [name = "", ...rest] = phrase.slice(0, LONGEST_FIELD).split(/(?<=\w)[ _](?:in|with|wearing|on|at)[ _]/);
  const words = wordsOf(name);
  const kind = words.findLast((word) => word.startsWith("n")) ?? words.at(-1);
  const traits = [
    ...words.filter((word) => word !== kind).map((word) => ({ word, of: null })),
    ...rest.flatMap(attributeTraits),
  ];
  return kind ? { item: { label: phrase }, kind, category: null, traits, lacks: [], role: [] } : null;
}

function isSeveral({ category, subtype }: Entity): boolean {
  return category === "group" || /(?:[^s]s|people|men|children)$/i.test(subtype);
}

function entityClaim(entity: Entity): EntityClaim {
  const named = phraseClaim(/^(?:unknown|unclear|other|none|n\/a)$/i.test(entity.subtype) ? "" : entity.subtype);
  const attributes = [...new Set(entity.attributes)].slice(0, MOST_ATTRIBUTES);
  const countedBy = [entity.subtype, ...(entity.category === "group" ? attributes : [])];
  return {
    item: { label: entityLabel(entity), entityId: entity.id },
    kind: named?.kind ?? phraseClaim(entity.category)?.kind ?? "n:object",
    category: entity.category,
    traits: [...(named?.traits ?? []), ...attributes.flatMap(attributeTraits)],
    lacks: [entity.subtype, ...attributes].flatMap((field) => deniedThings(field.slice(0, LONGEST_FIELD))),
    count: isSeveral(entity) ? countedBy.map(fieldCount).find(Boolean) : undefined,
    role: [],
  };
}

function eventClaims(
  event: TimelineEvent,
  ids: RegExp,
  entities: Map<string, EntityClaim>,
  rank: number,
): EventClaim[] {
  const item = { label: eventLabel(event), ...(event.time && { time: event.time }) };
  // Splitting on a captured id leaves the ids at the odd places.
  const parts = event.target.slice(0, LONGEST_FIELD).split(ids);
  const named = parts.flatMap((part, at) => (at % 2 ? (entities.get(part.toUpperCase()) ?? []) : []));
  const described = parts.filter((_, at) => at % 2 === 0).join(" ");
  const actor = entities.get(event.actor ?? "") ?? null;
  const verb = NEGATED.test(event.verb) ? null : fieldVerb(event.verb);
  const byStranger = event.actor !== null && actor === null;
  const line = { item, byStranger, themes: [], places: [{ rank, follows: true, ongoing: false }] };
  if (verb) {
    const details = fieldDirections(
      plainVerb(verb),
      `${event.verb.replace(/^[^_]*/, "")} ${described}`,
      named.map(({ kind }) => kind),
    );
    return [{ ...line, verb, actor, objects: [...named, phraseClaim(described) ?? []].flat(), details }];
  }
  // A line in free words, such as "E1 is running" or "the door opens".
  const [action] = readPhrases(`${event.actor ? "they" : ""} ${event.verb} ${described}`).actions;
  if (action?.negated) return [];
  const read = action
    ? actionClaim(action)
    : { verb: wordsOf(`${event.verb} ${described}`).at(-1) ?? "v:be", actor, objects: [], details: [] };
  return [
    {
      ...line,
      verb: read.verb,
      actor: actor ?? read.actor,
      objects: [...named, ...read.objects],
      details: read.details,
    },
  ];
}

function describingWords({ kind, traits }: EntityClaim): Word[] {
  return [kind, ...traits.map(({ word }) => word)];
}

function fieldsOf({ scene }: Caption): Claims["fields"] {
  const given = FIELDS.filter((name) => !UNDECIDED.test(scene[name] ?? ""));
  return new Map(
    given.map((name): [string, Word[]] => [name, wordsOf(scene[name] ?? "")]).filter(([, words]) => words.length > 0),
  );
}

function carriedIn({ entities }: Caption): Word[] {
  const phrases = entities.flatMap(({ attributes }) => attributes.flatMap((text) => CARRIES.exec(text)?.[1] ?? []));
  return [...new Set(phrases.flatMap((phrase) => phraseClaim(phrase)?.kind ?? []))];
}

function retractionsIn({ entities, events }: Caption): string[] {
  const clauses = events.flatMap(({ target }) => target.slice(0, LONGEST_FIELD).split(/[(),;]| - /));
  return [...entities.flatMap(({ attributes }) => attributes), ...clauses].filter(isRetraction);
}

/** The things that only the text around a record names, if there are more than a greeting or a summary would have. */
function newThingsAside({ aside }: Caption, recorded: Word[]): Word[] {
  if (!aside) return [];
  const support = supportFrom(recorded);
  const things = proseClaims(readContent(aside, null).sentences).entities.filter(({ kind }) => support(kind) === 0);
  return things.length > NEW_THINGS_TOLERATED ? things.flatMap(describingWords) : [];
}

/** A listed entity that is no group is one thing, so there are as many as are listed. */
function limitNumbers(claims: EntityClaim[], entities: Entity[]): void {
  const isOne = (at: number): boolean => !isSeveral(entities[at] as Entity);
  for (const claim of claims) {
    const alike = claims.flatMap(({ kind }, at) => (kind === claim.kind ? at : []));
    if (alike.every(isOne)) claim.atMost = alike.length;
  }
}

/** A line that repeats an earlier one word for word adds nothing. */
export function structuredClaims(caption: Caption): Claims {
  const listed = distinct(caption.entities);
  const entities = listed.map(entityClaim);
  limitNumbers(entities, listed);
  const byId = new Map(entities.map((entity) => [entity.item.entityId ?? "", entity]));
  const ids = idPattern(caption.entities);
  const events = distinct(caption.events).flatMap((event, rank) => eventClaims(event, ids, byId, rank));
  for (const { actor, objects, verb, item } of events) {
    actor?.role.push(verb, `${verb} at ${item.time?.start}`);
    for (const object of objects) object.role.push(`object of ${verb}`, `object of ${verb} at ${item.time?.start}`);
  }
  for (const { participants, relation, time } of distinct(caption.interactions)) {
    for (const id of participants) byId.get(id)?.role.push(relation, `${relation} at ${time?.start}`);
  }
  const scene = Object.values(caption.scene).flatMap(wordsOf);
  const words = [
    ...entities.flatMap(describingWords),
    ...events.flatMap(({ verb, objects }) => [
      verb,
      ...objects.filter(({ category }) => category === null).flatMap(describingWords),
    ]),
    ...new Set(caption.criticalEvents.flatMap(({ type }) => wordsOf(type))),
  ];
  return {
    entities,
    events,
    scene,
    fields: fieldsOf(caption),
    carried: carriedIn(caption),
    retractions: retractionsIn(caption),
    words: [...words, ...newThingsAside(caption, [...words, ...scene])],
    storyline: new Map(),
    isNarrative: false,
    details: events.flatMap(({ details }) => details),
  };
}

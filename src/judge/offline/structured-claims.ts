import { entityLabel, eventLabel } from "../../captions/labels.ts";
import type { Caption, Entity, TimelineEvent } from "../../captions/types.ts";
import { fieldVerb, fieldWords } from "../../language/fields.ts";
import type { Word } from "../../language/meaning.ts";
import type { Claims, EntityClaim, EventClaim, Trait } from "./claims.ts";

const ENTITY_ID = /\bE\d+\b/gi;

function attributeTraits(attribute: string): Trait[] {
  const words = fieldWords(attribute);
  const last = words.at(-1);
  return words.map((word) => ({ word, of: last?.startsWith("n") ? last : null }));
}

function phraseClaim(words: Word[], label: string): EntityClaim | null {
  const kind = words.findLast((word) => word.startsWith("n")) ?? words.at(-1);
  const traits = words.filter((word) => word !== kind).map((word) => ({ word, of: null }));
  return kind ? { item: { label }, kind, category: null, traits, role: [] } : null;
}

function entityClaim(entity: Entity): EntityClaim {
  const category = fieldWords(entity.category).at(-1) ?? null;
  const named = phraseClaim(fieldWords(entity.subtype), "");
  return {
    item: { label: entityLabel(entity), entityId: entity.id },
    kind: named?.kind ?? category ?? "n:object",
    category,
    traits: [...(named?.traits ?? []), ...entity.attributes.flatMap(attributeTraits)],
    role: [],
  };
}

function eventClaim(event: TimelineEvent, entities: Map<string, EntityClaim>): EventClaim {
  const named = (event.target.match(ENTITY_ID) ?? []).flatMap((id) => entities.get(id.toUpperCase()) ?? []);
  const described = phraseClaim(fieldWords(event.target.replace(ENTITY_ID, "")), event.target);
  return {
    item: { label: eventLabel(event), ...(event.time && { time: event.time }) },
    verb: fieldVerb(event.verb),
    actor: entities.get(event.actor ?? "") ?? null,
    objects: described ? [...named, described] : named,
    negated: false,
  };
}

function distinct<T>(items: T[]): T[] {
  return [...new Map(items.map((item) => [JSON.stringify(item), item])).values()];
}

/** A line that repeats an earlier one word for word adds nothing. */
export function structuredClaims(caption: Caption): Claims {
  const entities = distinct(caption.entities).map(entityClaim);
  const byId = new Map(entities.map((entity) => [entity.item.entityId ?? "", entity]));
  const events = distinct(caption.events).map((event) => eventClaim(event, byId));
  for (const { actor, objects, verb, item } of events) {
    actor?.role.push(verb, `${verb} at ${item.time?.start}`);
    for (const object of objects) object.role.push(`object of ${verb}`, `object of ${verb} at ${item.time?.start}`);
  }
  for (const { participants, relation, time } of caption.interactions) {
    for (const id of participants) byId.get(id)?.role.push(relation, `${relation} at ${time?.start}`);
  }
  const scene = new Map(Object.entries(caption.scene).map(([field, value]) => [field, fieldWords(value)]));
  const words = [
    ...[...scene.values()].flat(),
    ...[...entities, ...events.flatMap((event) => event.objects)].flatMap(({ kind, traits }) => [
      kind,
      ...traits.map((trait) => trait.word),
    ]),
    ...events.map((event) => event.verb),
  ];
  return { entities, events, scene, words: [...new Set(words)] };
}

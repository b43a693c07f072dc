import type { CriticalEvent, Entity, Interaction, TimelineEvent } from "./types.ts";

/** `fire_or_smoke` as people write it. */
export function inWords(term: string): string {
  return term.replaceAll("_", " ");
}

export function entityLabel({ id, category, subtype, attributes }: Entity): string {
  return `${id} ${subtype || category}${attributes.length > 0 ? ` (${attributes.join(", ")})` : ""}`.trim();
}

export function eventLabel({ actor, verb, target }: TimelineEvent): string {
  return [actor, inWords(verb), target].filter(Boolean).join(" ");
}

export function interactionLabel({ participants: [first, ...others], relation }: Interaction): string {
  return `${first} ${inWords(relation)} ${others.join(", ")}`;
}

export function criticalEventLabel({ type, description }: Pick<CriticalEvent, "type" | "description">): string {
  return description ? `${inWords(type)}: ${description}` : inWords(type);
}

/** Spells out each entity id in a text. */
export function withNames(text: string, entities: Entity[]): string {
  const names = new Map(entities.map((entity) => [entity.id, entityLabel({ ...entity, id: "" })]));
  return text.replace(/\w+/g, (word) => names.get(word) ?? word);
}

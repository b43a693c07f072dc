import type { Word } from "../../language/meaning.ts";
import { affirmedWords, readPhrases, type Thing } from "../../language/phrases.ts";
import { distinctSentences } from "../../language/sentences.ts";
import type { Claims, EntityClaim, EventClaim, Trait } from "./claims.ts";

export function traitsOf(thing: Thing): Trait[] {
  return [
    ...thing.modifiers.map((word) => ({ word, of: null })),
    ...thing.details.flatMap(({ head, modifiers }) => [head, ...modifiers].map((word) => ({ word, of: head }))),
  ];
}

/** Prose has no ids, so all mentions of one kind of thing are one entity, and an action told twice is one event. */
export function proseClaims(text: string): Claims {
  const entities = new Map<Word, EntityClaim>();
  const events = new Map<string, EventClaim>();
  const words = new Set<Word>();
  const entityOf = (thing: Thing): EntityClaim => {
    const entity = entities.get(thing.head) ?? {
      item: { label: thing.quote },
      kind: thing.head,
      category: null,
      traits: [],
      role: [],
    };
    entities.set(thing.head, entity);
    return entity;
  };
  let lastActor: Thing | null = null;
  for (const sentence of distinctSentences(text)) {
    const phrases = readPhrases(sentence, lastActor);
    for (const word of affirmedWords(phrases)) words.add(word);
    for (const thing of phrases.things) if (!thing.negated) entityOf(thing).traits.push(...traitsOf(thing));
    for (const { verb, actor, objects, negated, quote } of phrases.actions) {
      if (negated) continue;
      lastActor = actor ?? lastActor;
      const key = verb;
      const event = events.get(key) ?? {
        item: { label: quote },
        verb,
        actor: actor && entityOf(actor),
        objects: [],
        negated,
      };
      event.objects.push(...objects.filter((thing) => !thing.negated).map(entityOf));
      events.set(key, event);
    }
  }
  return { entities: [...entities.values()], events: [...events.values()], scene: new Map(), words: [...words] };
}

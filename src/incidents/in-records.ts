// What a record says of incidents beyond the types and times under CRITICAL_EVENTS.
import { eventLabel, interactionLabel } from "../captions/labels.ts";
import { readContent } from "../captions/reply/content.ts";
import type { TimedText } from "../captions/reply/stamps.ts";
import type { Caption, CriticalEvent, Entity, TimelineEvent } from "../captions/types.ts";
import { memoize } from "../language/memo.ts";
import { splitSentences } from "../language/sentences.ts";
import { deniesKind, kindsIn, tellsFallOfThing } from "./kinds.ts";

export const MOST_SENTENCES = 1000;
const LONGEST_LINE = 600;
/** These are read from how someone looks, and a record describes everyone's looks. */
const NO_ALARM = new Set(["rule_violation", "emergency_response"]);

const kindsOfLine = memoize((line) => kindsIn(line.slice(0, LONGEST_LINE)), 20_000);

function entityOf({ entities }: Caption, id: string | null): Entity | undefined {
  for (const entity of entities) if (entity.id === id) return entity;
  return undefined;
}

function named(line: string, caption: Caption): string {
  return line.replace(/\b\w*\d\b/g, (id) => {
    const entity = entityOf(caption, id);
    return entity ? `the ${entity.subtype || entity.category}` : id;
  });
}

type Told = Pick<Caption, "events" | "interactions" | "entities" | "scene" | "aside">;

function linesOf({ events, interactions, entities, scene, aside }: Told, caption: Caption): TimedText[] {
  const lines = events.map((event): TimedText => ({ text: named(eventLabel(event), caption), time: event.time }));
  for (const { relation, participants, time } of interactions) {
    const label = interactionLabel({ participants, time, relation: relation === "conflict" ? "fight" : relation });
    lines.push({ text: named(label, caption), time });
  }
  for (const { subtype, attributes } of entities) lines.push({ text: [subtype, ...attributes].join(", "), time: null });
  for (const text of [scene.environment_notes, scene.description])
    if (text !== undefined) lines.push({ text, time: null });
  return aside ? [...lines, ...readContent(aside, null).sentences.slice(0, MOST_SENTENCES)] : lines;
}

function looksAlike(a: Entity, b: Entity): boolean {
  return (
    a.subtype === b.subtype &&
    a.attributes.length === b.attributes.length &&
    a.attributes.every((attribute, at) => attribute === b.attributes[at])
  );
}

const DIGIT = /\d/;

/** What a record says that GT's does not say in the same words. The rest can tell no incident that GT lacks. */
function beyond(gt: Caption, arm: Caption): Told {
  const isInGt = ({ actor, verb, target }: TimelineEvent): boolean => {
    if (!gt.events.some((event) => event.verb === verb && event.actor === actor && event.target === target))
      return false;
    const ours = entityOf(arm, actor);
    const theirs = entityOf(gt, actor);
    // A digit may be part of an id, which each caption gives its own meaning.
    const hasOneId = !DIGIT.test(target) && !DIGIT.test(verb);
    return hasOneId && ours?.subtype === theirs?.subtype && ours?.category === theirs?.category;
  };
  const { environment_notes: notes, description } = arm.scene;
  return {
    events: arm.events.filter((event) => !isInGt(event)),
    interactions: [],
    entities: arm.entities.filter((entity) => !gt.entities.some((other) => looksAlike(entity, other))),
    scene: notes === gt.scene.environment_notes && description === gt.scene.description ? {} : arm.scene,
    ...(arm.aside && { aside: arm.aside }),
  };
}

function kindsListed(incidents: CriticalEvent[]): string[] {
  return incidents.flatMap(({ type, description }) => [
    type,
    ...kindsOfLine(type.replaceAll("_", " ")),
    ...kindsOfLine(description),
  ]);
}

/**
 * The incidents that an arm's record tells elsewhere, of kinds that neither `truth`, GT nor its own list
 * has. Against a record, INTERACTIONS are left to the count of invented interactions.
 */
export function unlistedAlarms(truth: CriticalEvent[], gt: Caption, arm: Caption): CriticalEvent[] {
  if (arm.form !== "structured") return [];
  const told = linesOf(gt.form === "structured" ? beyond(gt, arm) : arm, arm).flatMap(({ text, time }) =>
    kindsOfLine(text).flatMap((type) =>
      NO_ALARM.has(type) ? [] : { type, description: text, time, participants: [], isUnlisted: true as const },
    ),
  );
  if (told.length === 0) return [];
  const known = new Set([
    ...kindsListed([...truth, ...gt.criticalEvents, ...arm.criticalEvents]),
    ...(gt.form === "structured" ? linesOf(gt, gt).map(({ text }) => text) : splitSentences(gt.text)).flatMap(
      kindsOfLine,
    ),
  ]);
  return told.filter(({ type }) => !known.has(type) && known.add(type));
}

/** Whether an entry takes back its own type: its description denies it, or the fall is a thing's. */
export function beliesItsType({ type, participants, description }: CriticalEvent, caption: Caption): boolean {
  const told = named(description, caption).slice(0, LONGEST_LINE);
  if (!kindsOfLine(told).includes(type) && deniesKind(told, type)) return true;
  if (type !== "fall") return false;
  const parties = caption.entities.filter(({ id }) => participants.includes(id));
  const areThings = parties.length === participants.length && parties.every(({ category }) => category === "object");
  return (parties.length > 0 && areThings) || tellsFallOfThing(told);
}

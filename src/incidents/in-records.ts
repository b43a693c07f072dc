// What a record says of incidents beyond the types and times under CRITICAL_EVENTS.
import { eventLabel, interactionLabel } from "../captions/labels.ts";
import type { TimedText } from "../captions/reply/stamps.ts";
import type { Caption, CriticalEvent } from "../captions/types.ts";
import { memoize } from "../language/memo.ts";
import { splitSentences } from "../language/sentences.ts";
import { kindsIn, tellsFallOfThing } from "./kinds.ts";

const LONGEST_LINE = 600;
/** These are read from how someone looks, and a record describes everyone's looks. */
const NO_ALARM = new Set(["rule_violation", "emergency_response"]);

const kindsOfLine = memoize((line) => kindsIn(line.slice(0, LONGEST_LINE)), 20_000);

function named(line: string, { entities }: Caption): string {
  return line.replace(/\b\w*\d\b/g, (id) => {
    const entity = entities.find((one) => one.id === id);
    return entity ? `the ${entity.subtype || entity.category}` : id;
  });
}

function linesOf(caption: Caption, withInteractions: boolean): TimedText[] {
  const interactions = withInteractions ? caption.interactions : [];
  return [
    ...caption.events.map((event) => ({ text: named(eventLabel(event), caption), time: event.time })),
    ...interactions.map(({ relation, ...rest }) => ({
      text: named(interactionLabel({ ...rest, relation: relation === "conflict" ? "fight" : relation }), caption),
      time: rest.time,
    })),
    ...caption.entities.map(({ subtype, attributes }) => ({ text: [subtype, ...attributes].join(", "), time: null })),
    ...[caption.scene.environment_notes ?? [], caption.scene.description ?? []]
      .flat()
      .map((text) => ({ text, time: null })),
  ];
}

function kindsListed(incidents: CriticalEvent[]): string[] {
  return incidents.flatMap(({ type, description }) => [
    type,
    ...kindsOfLine(type.replaceAll("_", " ")),
    ...kindsOfLine(description),
  ]);
}

/**
 * The incidents that an arm's record tells in its other sections, of kinds that neither `truth`, GT nor its own list
 * has. Against a record, INTERACTIONS are left to the count of invented interactions.
 */
export function unlistedAlarms(truth: CriticalEvent[], gt: Caption, arm: Caption): CriticalEvent[] {
  if (arm.form !== "structured") return [];
  const told = linesOf(arm, gt.form !== "structured").flatMap(({ text, time }) =>
    kindsOfLine(text).flatMap((type) =>
      NO_ALARM.has(type) ? [] : { type, description: text, time, participants: [], isUnlisted: true as const },
    ),
  );
  if (told.length === 0) return [];
  const known = new Set([
    ...kindsListed([...truth, ...gt.criticalEvents, ...arm.criticalEvents]),
    ...(gt.form === "structured" ? linesOf(gt, true).map(({ text }) => text) : splitSentences(gt.text)).flatMap(
      kindsOfLine,
    ),
  ]);
  return told.filter(({ type }) => !known.has(type) && known.add(type));
}

/** Whether a listed fall is a thing's, by its participants or by its description. */
export function isFallOfThing({ type, participants, description }: CriticalEvent, caption: Caption): boolean {
  if (type !== "fall") return false;
  const parties = caption.entities.filter(({ id }) => participants.includes(id));
  const areThings = parties.length === participants.length && parties.every(({ category }) => category === "object");
  return (parties.length > 0 && areThings) || tellsFallOfThing(named(description, caption).slice(0, LONGEST_LINE));
}

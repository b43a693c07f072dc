import { readRecords, recordShape } from "./records.ts";
import { saysNothing } from "./sections.ts";
import { readSpan } from "./times.ts";
import type { CriticalEvent, Entity, Interaction, Span, TimelineEvent } from "./types.ts";

type Unreadable = (line: string) => void;

/** The schema's spelling of a term: `Fire or smoke.` is `fire_or_smoke`. */
export function term(written: string): string {
  return (written.toLowerCase().match(/[\p{L}\d]+/gu) ?? []).join("_");
}

export function splitList(text: string | undefined): string[] {
  if (!text || saysNothing(text)) return [];
  if (!/[,;]/.test(text)) return [text.trim()].filter(Boolean);
  return text
    .split(/[,;]/)
    .map((part) => part.replaceAll('"', "").trim())
    .filter(Boolean);
}

export const SCENE_KEYS = ["setting", "location_type", "camera_view", "lighting", "weather", "environment_notes"];
const SCENE = recordShape(SCENE_KEYS);

/** Lines in free words are kept as `description`. */
export function readScene(lines: string[]): Record<string, string> {
  const free: string[] = [];
  const fields = readRecords(lines, SCENE, (line) => free.push(line))[0] as Record<string, string> | undefined;
  return { ...fields, ...(free.length > 0 && { description: free.join(" ") }) };
}

const CATEGORY = /^(?:person|vehicle|animal|object|group|other)$/i;

const ENTITY = recordShape(["id", "category", "subtype", "attributes", "first_seen", "last_seen"], (text) => {
  if (/^entity ?#?\d*:?$/i.test(text)) return [];
  const bare = /^(?:entity )?(E\d+)\b(.*)$/i.exec(text);
  if (!bare?.[1]) return null;
  const parts = splitList(bare[2]?.replace(/[:()|/]| [-–—] /g, ","));
  const [category, subtype, ...attributes] = CATEGORY.test(parts[0] ?? "") ? parts : ["", ...parts];
  const fields = Object.entries({ id: bare[1], category, subtype, attributes: attributes.join(", ") });
  return fields.filter((field): field is [string, string] => Boolean(field[1]));
});

export function readEntities(lines: string[], unreadable: Unreadable): Entity[] {
  const entities: Entity[] = [];
  for (const fields of readRecords(lines, ENTITY, unreadable)) {
    if (!fields.category && !fields.subtype) {
      const written = Object.values(fields).join(", ");
      if (!saysNothing(written)) unreadable(`an entry with no category: ${written}`);
      continue;
    }
    const id = fields.id?.match(/[\p{L}\d_]+/u)?.[0].toUpperCase() ?? "";
    entities.push({
      id: /^\d+$/.test(id) ? `E${id}` : id,
      category: term(fields.category ?? ""),
      subtype: fields.subtype ?? "",
      attributes: splitList(fields.attributes),
    });
  }
  return entities;
}

const LEADING_TIME =
  /^(?:[[(]([^\])]{0,80})[\])]|((?:at |from |t ?= ?|time: )?\d[\d:.,\s\p{Pd}−~→]{0,40}(?:(?:s|secs?|seconds|to)\b[\d:.,\s\p{Pd}−~→]{0,40}){0,3}))[\s:,\p{Pd}]*/iu;

function splitTime(line: string): { time: Span | null; rest: string } {
  const text = (line.startsWith("|") ? line.replaceAll("|", " ").trim() : line)
    // `[72]-[74]` and `<72> <74>` are one range, and `<fall>` is the prompt's placeholder, filled in.
    .replace(/^[[<]([\d:. s]{1,20})[\]>][ \p{Pd}]{0,3}(?:to )?[[<]([\d:. s]{1,20})[\]>]/u, "[$1-$2]")
    .replace(/<([\w .:]{1,80})>/g, "$1");
  const leading = LEADING_TIME.exec(text);
  if (leading) return { time: readSpan(leading[1] ?? leading[2] ?? ""), rest: text.slice(leading[0].length) };
  const trailing = /[[(]([^[\]()]{0,80})[\])]\.?$/.exec(text);
  const time = trailing?.[1] ? readSpan(trailing[1]) : null;
  return { time, rest: time && trailing ? text.slice(0, trailing.index).trim() : text };
}

/** Finds the entity ids in a text: `E1` and the like, and whatever else the caption's entities are called. */
export function idPattern(entities: Entity[]): RegExp {
  const others = entities.map(({ id }) => id).filter((id) => id && !/^E\d+$/.test(id));
  return others.length === 0 ? STANDARD_ID : new RegExp(`\\b(E\\d+|${others.slice(0, 100).join("|")})\\b`, "i");
}
const STANDARD_ID = /\b(E\d+)\b/i;

const IDLE =
  /^[([]?(?:no[_ -]significant[_ -]action|(?:remain|stand|stay)(?:s|ed|ing)?[_ -](?:stationary|still\b|motionless))/i;
/** `E1`, `(E1)` or `Worker E1`: all that stands before the id. */
const BEFORE_ACTOR = /^(?:(?:[Tt]he )?\p{L}+ )?[([]?$/u;
const COMPANIONS = /^(?:(?:,|and|&)\s*E\d+\s*)+/i;
const PARTICLE =
  /^(?:(pick|put|collide|interact|hand|look|speak|change|start) (up|down|with|to|at|direction|moving)\b|([\p{L}_-]+))[\s:,.]*/iu;
const TABLE_HEADER = /^\|[^\d]*$/;

export function isIdle(action: string): boolean {
  return IDLE.test(action);
}

export function readTimeline(lines: string[], ids: RegExp, unreadable: Unreadable): TimelineEvent[] {
  const events: TimelineEvent[] = [];
  for (const line of lines) {
    const { time, rest } = splitTime(line);
    if (isIdle(rest) || saysNothing(rest) || TABLE_HEADER.test(line)) continue;
    const id = ids.exec(rest);
    const afterId = id ? rest.slice(id.index + id[0].length).replace(/^[)\]]?(?: ?\([^)]*\))?[\s:]*/, "") : "";
    const actor = id && (id.index === 0 || (afterId && BEFORE_ACTOR.test(rest.slice(0, id.index)))) ? id[0] : null;
    let action = actor ? afterId : rest;
    if (isIdle(action.replace(COMPANIONS, ""))) {
      action = /\bthen (.+)/i.exec(action)?.[1] ?? "";
      if (action === "") continue;
    }
    if (action === "" || (!time && !id)) unreadable(line);
    else events.push(timelineEvent(time, actor, action));
  }
  return events;
}

function timelineEvent(time: Span | null, actor: string | null, action: string): TimelineEvent {
  if (actor === null) return { time, actor, verb: "", target: action };
  // In `E1 and E2 walk`, the companions follow the verb like any other id.
  const companions = COMPANIONS.exec(action)?.[0] ?? "";
  const words = PARTICLE.exec(action.slice(companions.length));
  const verb = term(words?.[3] ?? (words ? `${words[1]}_${words[2]}` : ""));
  const target = action.slice(companions.length + (words?.[0].length ?? 0)).replace(/\be(?=\d+\b)/g, "E");
  return { time, actor: actor.toUpperCase(), verb, target: companions ? `${target} ${companions}`.trim() : target };
}

export function readInteractions(lines: string[], ids: RegExp, unreadable: Unreadable): Interaction[] {
  const interactions: Interaction[] = [];
  for (const line of lines) {
    if (saysNothing(line) || TABLE_HEADER.test(line)) continue;
    const { time, rest } = splitTime(line);
    // Splitting on a captured id leaves the ids at the odd places, and the words around them at the even ones.
    const parts = rest.split(ids);
    const participants = [...new Set(parts.filter((_, index) => index % 2).map((id) => id.toUpperCase()))];
    const relation = parts
      .filter((_, index) => index > 0 && index % 2 === 0)
      .map((words) => term(words.replace(/\([^()]*\)/g, "")).replace(/_with$/, ""))
      .find((words) => words !== "" && words !== "and");
    if (participants.length >= 2 && relation) interactions.push({ time, relation, participants });
    else if (!saysNothing(rest)) unreadable(line);
  }
  return interactions;
}

/** The kinds that the caption prompt lists, apart from `other`. */
export const INCIDENT_KINDS =
  "collision fall fight theft fire_or_smoke medical_event unauthorized_access crowd_surge unattended_object emergency_response rule_violation".split(
    " ",
  );
const CRITICAL_TYPES = new RegExp(
  `^(${INCIDENT_KINDS.join("|").replaceAll("_", "[_ ]")})(?:$| ?[:,(]| at | [-–—] )`,
  "i",
);

const CRITICAL = recordShape(["type", "time", "participants", "description"], (text) => {
  if (/^(?:critical )?event ?#?\d*:?$/i.test(text)) return [];
  const { time, rest } = splitTime(text);
  const type = CRITICAL_TYPES.exec(rest)?.[1];
  if (!type) return null;
  const span = time ?? readSpan(rest);
  const fields: [string, string][] = [["type", type]];
  if (span) fields.push(["time", `${span.start}-${span.end}`]);
  return fields;
});

export function readCriticalEvents(lines: string[], ids: RegExp, unreadable: Unreadable): CriticalEvent[] {
  const events: CriticalEvent[] = [];
  for (const fields of readRecords(lines, CRITICAL, unreadable)) {
    const { type, time = "", participants = "", description = "" } = fields;
    if (!type) unreadable(`an entry with no type: ${Object.values(fields).join(", ")}`);
    else if (!saysNothing(type)) {
      events.push({
        type: term(type.replace(/\([^()]*\)/g, "").replace("/", " or ")),
        time: readSpan(time),
        participants: participants.split(ids).flatMap((id, index) => (index % 2 ? id.toUpperCase() : [])),
        description,
      });
    }
  }
  return events;
}

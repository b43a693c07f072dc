import { findCollapse } from "./collapse.ts";
import { idPattern } from "./items.ts";
import { bestPairs } from "./matching.ts";
import { parseCaption } from "./parse.ts";
import { readContent } from "./reply/content.ts";
import type { Caption, CaptionChunk, Entity, Span } from "./types.ts";

// One caption of a stretch of video, from the captions of its chunks. What runs on across a cut is told once.

/** The frames on the two sides of a cut can be this far apart. */
const CUT_SECONDS = 3;

type Items = Pick<Caption, "entities" | "events" | "interactions" | "criticalEvents">;

function likeness(a: Entity, b: Entity): number {
  if (a.category !== b.category || a.subtype.toLowerCase() !== b.subtype.toLowerCase()) return 0;
  const shared = a.attributes.filter((attribute) => b.attributes.includes(attribute)).length;
  if (shared === 0 && a.attributes.length > 0 && b.attributes.length > 0) return 0;
  return (1 + shared) / (1 + a.attributes.length + b.attributes.length - shared);
}

/** Adds a caption's entities to those known, and gives a way to rewrite its ids as theirs. */
function adopt(known: Entity[], { entities }: Caption): (text: string) => string {
  const hosts = new Map(bestPairs(entities, known, likeness).map(([own, other]) => [own, known[other]]));
  const ids = new Map<string, string>();
  for (const [at, entity] of entities.entries()) {
    const host = hosts.get(at) ?? { ...entity, id: `E${known.length + 1}` };
    if (!hosts.has(at)) known.push(host);
    host.attributes = [...new Set([...host.attributes, ...entity.attributes])];
    ids.set(entity.id, host.id);
  }
  const pattern = new RegExp(idPattern(entities), "gi");
  // An id that its caption does not list must not become another's.
  return (text) => text.replace(pattern, (id) => ids.get(id.toUpperCase()) ?? "E0");
}

/** Each added item lengthens at most one that an earlier chunk left open. */
function extend<T extends { time: Span | null }>(
  known: T[],
  added: T[],
  key: (item: T) => string,
  reach: number,
): void {
  const open = new Set(known);
  for (const item of added) {
    const gapAfter = ({ time }: T): number => (time && item.time ? item.time.start - time.end : 0);
    const host = [...open].findLast((other) => key(other) === key(item) && gapAfter(other) <= reach);
    if (!host) known.push(item);
    else if (host.time && item.time)
      host.time = { start: host.time.start, end: Math.max(host.time.end, item.time.end) };
    if (host) open.delete(host);
  }
}

function mergeItems(captions: Caption[]): Items {
  const all: Items = { entities: [], events: [], interactions: [], criticalEvents: [] };
  for (const caption of captions) {
    const renamed = adopt(all.entities, caption);
    const withIds = <T extends { participants: string[] }>(item: T): T => ({
      ...item,
      participants: item.participants.map(renamed),
    });
    const events = caption.events.map((event) => ({
      ...event,
      actor: event.actor && renamed(event.actor),
      target: renamed(event.target),
    }));
    extend(all.events, events, ({ actor, verb, target }) => `${actor} ${verb} ${target}`, CUT_SECONDS);
    // These have a start and often no end, so they stay open.
    extend(
      all.interactions,
      caption.interactions.map(withIds),
      (item) => `${item.relation} ${item.participants}`,
      Infinity,
    );
    extend(
      all.criticalEvents,
      caption.criticalEvents.map(withIds),
      (item) => `${item.type} ${item.participants}`,
      Infinity,
    );
  }
  return all;
}

function stamp(time: Span | null): string {
  return time ? `[${time.start}-${time.end} s] ` : "";
}

function mergeRecords(captions: Caption[]): string {
  const { entities, events, interactions, criticalEvents } = mergeItems(captions);
  const fields = (record: object): string[] =>
    Object.entries(record).flatMap(([key, value]) => (`${value}` ? `${key}: ${[value].flat().join(", ")}` : []));
  const unread = captions.flatMap(({ unreadable }) => unreadable);
  const sections = {
    scene: fields(captions[0]?.scene ?? {}),
    entities: entities.flatMap(fields),
    timeline: events.map(
      ({ time, actor, verb, target }) => `${stamp(time)}${[actor, verb, target].filter(Boolean).join(" ")}`,
    ),
    interactions: interactions.map(
      ({ time, relation, participants: [first, ...others] }) =>
        `${stamp(time)}${first} ${relation} ${others.join(", ")}`,
    ),
    critical_events: criticalEvents.flatMap(({ type, time, participants, description }) =>
      fields({ type, time: time ? `${time.start}-${time.end}` : "", participants, description }),
    ),
    uncertain: [],
  };
  const record = Object.entries(sections)
    .filter(([name]) => captions.some((caption) => (caption.sections as string[]).includes(name)))
    .map(([name, own]) => {
      const lines = [...unread.flatMap(({ section, line }) => (section === name ? line : [])), ...own];
      return `## ${name.toUpperCase()}\n${lines.map((line) => `- ${line}`).join("\n") || "none"}`;
    });
  return [...new Set(captions.flatMap(({ aside }) => aside ?? [])), ...record].join("\n\n");
}

function mergeProse(parts: { caption: Caption; window: Span | null }[]): string {
  const contents = parts.map(({ caption, window }) => readContent(caption.text, window));
  const bare = contents.flatMap(({ answers }) => answers).filter(({ name }) => name === "");
  const answer = bare.length === 0 ? [] : [bare.some(({ yes }) => yes) ? "Yes" : "No"];
  // A stamp reaches to the next one, so sentences that have none go first.
  const sentences = contents.flatMap(({ sentences }) => sentences).sort((a, b) => Number(!b.time) - Number(!a.time));
  const lines = new Set([...answer, ...sentences.map(({ text, time }) => stamp(time) + text)]);
  return lines.size > 0 ? [...lines].join("\n") : (parts[0]?.caption.text ?? "");
}

export function mergeCaptions(chunks: CaptionChunk[]): string {
  const parts = chunks
    .map(({ text, window }) => ({ caption: parseCaption(text, window), window }))
    .filter(({ caption }) => !["empty", "error text"].includes(findCollapse(caption) ?? ""));
  const records = parts.flatMap(({ caption }) => (caption.form === "structured" ? caption : []));
  if (parts.length === 0) return chunks[0]?.text ?? "";
  if (records.length === 0) return mergeProse(parts);
  const strays = parts.filter(({ caption }) => caption.form === "prose");
  // Prose among records has no section of its own, and stays in view as a line that could not be read.
  const unreadable = strays.map(({ caption }) => ({
    section: "timeline" as const,
    line: caption.text.replace(/\s+/g, " "),
  }));
  return mergeRecords(
    records.map((record, at) => (at === 0 ? { ...record, unreadable: [...record.unreadable, ...unreadable] } : record)),
  );
}

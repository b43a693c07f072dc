import { criticalEventLabel, entityLabel, eventLabel, interactionLabel } from "../captions/labels.ts";
import { parseCaption } from "../captions/parse.ts";
import { readContent } from "../captions/reply/content.ts";
import { saysNothing, splitSections } from "../captions/sections.ts";
import type { Caption, Span } from "../captions/types.ts";
import type { Item } from "./judgement.ts";

/** Items past this number are not shown to the judge, so they stay unmatched. Only a looping caption has so many. */
export const SHOWN_ITEMS = 200;
const SHOWN_REPEATS = 2;
const SHOWN_WHOLE_CHARACTERS = 8000;
const SHOWN_LINE_CHARACTERS = 500;

export type Section = "entities" | "events";
export type Items = Record<Section, Item[]>;

/** A caption as it is put before the judge. Prose has no items until the judge lists them. */
export type ShownCaption = { items: Items; shown: object } | { items: null; shown: { prose: string } };

function shortened(line: string): string {
  return line.length > SHOWN_LINE_CHARACTERS ? `${line.slice(0, SHOWN_LINE_CHARACTERS)}…` : line;
}

function timed(time: Span | null, label: string): string {
  if (!time) return label;
  return `[${time.start === time.end ? time.start : `${time.start}-${time.end}`} s] ${label}`;
}

function listed(lines: string[]): string[] {
  return lines.slice(0, SHOWN_ITEMS).map(shortened);
}

function numbered(lines: string[]): Record<string, string> {
  return Object.fromEntries(listed(lines).map((line, index) => [index + 1, line]));
}

function showStructured(caption: Caption): object {
  const optional = {
    scene: Object.entries(caption.scene).map(([key, value]) => `${key}: ${value}`),
    interactions: caption.interactions.map((item) => timed(item.time, interactionLabel(item))),
    critical_events: caption.criticalEvents.map((item) => timed(item.time, criticalEventLabel(item))),
    uncertain: (splitSections(caption.text).sections.get("uncertain") ?? []).filter((line) => !saysNothing(line)),
    other_lines: [...caption.unreadable.map(({ line }) => line), ...(caption.aside?.split("\n") ?? [])],
  };
  return {
    entities: numbered(caption.entities.map((entity) => `${entity.category}: ${entityLabel(entity)}`)),
    events: numbered(caption.events.map((event) => timed(event.time, eventLabel(event)))),
    ...Object.fromEntries(
      Object.entries(optional).flatMap(([name, lines]) => (lines.length > 0 ? [[name, listed(lines)]] : [])),
    ),
  };
}

/** A looping caption still shows as one, without costing a token for every turn of the loop. */
function withoutLoops(text: string): string {
  if (text.length <= SHOWN_WHOLE_CHARACTERS) return text;
  const seen = new Map<string, number>();
  const isFresh = (sentence: string): boolean => {
    const count = (seen.get(sentence) ?? 0) + 1;
    seen.set(sentence, count);
    return count <= SHOWN_REPEATS || !/\p{L}/u.test(sentence);
  };
  return text
    .split(/(?<=[.!?\n。])/)
    .filter(isFresh)
    .join("")
    .replace(/(\P{N}{4,80}?)\1{8,}/gu, "$1$1$1…");
}

/** Its sentences alone, so that the wrapper cannot sway a judge. */
function showProse(text: string, window: Span | null, withTimes: boolean): string {
  const sentences = readContent(text, window).sentences.map(({ text, time }) =>
    timed(withTimes ? time : null, /[\p{L}\d]$/u.test(text) ? `${text}.` : text),
  );
  return withoutLoops(sentences.join(" "));
}

/** Whether a caption says when things happen. Times in a candidate can be checked only against such a truth. */
export function givesTimes(text: string, window: Span | null): boolean {
  const caption = parseCaption(text, window);
  return caption.form === "structured" || readContent(caption.text, window).sentences.some(({ time }) => time);
}

export function showCaption(text: string, window: Span | null, withTimes = true): ShownCaption {
  const caption = parseCaption(text, window);
  if (caption.form === "prose") return { items: null, shown: { prose: showProse(caption.text, window, withTimes) } };
  const items = {
    entities: caption.entities.map((entity) => ({ label: entityLabel(entity), entityId: entity.id })),
    events: caption.events.map((event) => ({ label: eventLabel(event), ...(event.time ? { time: event.time } : {}) })),
  };
  return { items, shown: showStructured(caption) };
}

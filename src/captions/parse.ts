import { LIMITS } from "../platform/limits.ts";
import { idPattern, readCriticalEvents, readEntities, readInteractions, readScene, readTimeline } from "./items.ts";
import { unwrap } from "./reply/unwrap.ts";
import { type Sections, splitSections } from "./sections.ts";
import { readStandardForm } from "./standard-form.ts";
import { moveToVideoTime } from "./times.ts";
import type { Caption, SectionName, Span } from "./types.ts";

/** Prose may hold stray headings such as "Scene:" and "Interactions:", so those have to prove themselves. */
function followsSchema(sections: Sections, caption: Caption): boolean {
  if (countItems(caption) > 0 || Object.keys(caption.scene).length > 1) return true;
  const hasLists = sections.has("entities") || sections.has("timeline") || sections.has("critical_events");
  return sections.size > 1 && hasLists;
}

/** The sections in a form that has no headings, or with their line ends lost. */
const BURIED_SECTION = /critical_events.{0,60}/i;

function countItems({ entities, events, interactions, criticalEvents }: Caption): number {
  return entities.length + events.length + interactions.length + criticalEvents.length;
}

function prose(text: string): Caption {
  const items = { entities: [], events: [], interactions: [], criticalEvents: [] };
  const buried = BURIED_SECTION.exec(text);
  const unreadable = buried ? [{ section: "critical_events" as const, line: buried[0] }] : [];
  return { form: "prose", text, scene: {}, ...items, sections: [], unreadable };
}

/** Reads a caption however its model styled it. */
export function readAnyForm(text: string): Caption {
  const { sections, asides } = splitSections(text);
  if (sections.size === 0) return prose(text);

  const unreadable: Caption["unreadable"] = [];
  function read<T>(section: SectionName, reader: (lines: string[], report: (line: string) => void) => T[]): T[] {
    const report = (line: string): void => void unreadable.push({ section, line });
    const items = reader(sections.get(section) ?? [], report);
    if (items.length <= LIMITS.itemsPerSection) return items;
    report(`all after the first ${LIMITS.itemsPerSection} of ${items.length} entries`);
    return items.slice(0, LIMITS.itemsPerSection);
  }
  const entities = read("entities", readEntities);
  const ids = idPattern(entities);
  const caption: Caption = {
    form: "structured",
    text,
    scene: readScene(sections.get("scene") ?? []),
    entities,
    events: read("timeline", (lines, report) => readTimeline(lines, ids, report)),
    interactions: read("interactions", (lines, report) => readInteractions(lines, ids, report)),
    criticalEvents: read("critical_events", (lines, report) => readCriticalEvents(lines, ids, report)),
    sections: [...sections.keys()],
    unreadable,
    ...(asides.length > 0 && { aside: asides.join("\n") }),
  };
  if (!followsSchema(sections, caption)) return prose(text);
  // Judged as prose, what it does say still counts; as a structure it would claim that nothing happened.
  const isUnread = unreadable.length > 0 && countItems(caption) === 0;
  const namesEntitiesInScene = !sections.has("entities") && caption.scene.description !== undefined;
  return isUnread || namesEntitiesInScene ? { ...caption, form: "prose" } : caption;
}

function readWrapped(raw: string): Caption {
  const { text, json } = unwrap(raw);
  return json ? { ...readAnyForm(text), json } : readAnyForm(text);
}

/** Reads one chunk's caption. `window` lets times counted from the chunk's start become video times. */
export function parseCaption(raw: string, window: Span | null = null): Caption {
  const standard = readStandardForm(raw);
  const caption = standard && countItems(standard) <= LIMITS.itemsPerSection ? standard : readWrapped(raw);
  if (window) moveToVideoTime([...caption.events, ...caption.interactions, ...caption.criticalEvents], window);
  return caption;
}

import { inWords } from "../captions/labels.ts";
import { parseCaption } from "../captions/parse.ts";
import { readContent } from "../captions/reply/content.ts";
import type { Caption, Entity, Span } from "../captions/types.ts";
import type { Segment } from "./types.ts";

/** One statement of a caption: a sentence, an entity or an event. */
export interface Statement {
  /** Shown as evidence. */
  text: string;
  /** What is searched, where that is more than `text`. */
  searched?: string;
  time: Span | null;
}

const SAYS_NOTHING = /^(?:unclear|other|mixed|n\/a.*)$/i;

/** A way to write a caption's text with each entity id spelled out, with or without the entity's category. */
export function entityNamer(entities: Entity[], withCategory: boolean): (text: string) => string {
  const names = new Map(
    entities.map(({ id, category, subtype, attributes }) => {
      const kinds = withCategory && !SAYS_NOTHING.test(category) ? [category, subtype] : [subtype || category];
      return [id, `${kinds.join(" ")}${attributes.length > 0 ? ` (${attributes.join(", ")})` : ""}`];
    }),
  );
  return (text) => inWords(text.replace(/[\p{L}\d_]+/gu, (word) => names.get(word.toUpperCase()) ?? word)).trim();
}

function structuredStatements(caption: Caption): Statement[] {
  const [shown, searched] = [entityNamer(caption.entities, false), entityNamer(caption.entities, true)];
  const statement = (text: string, time: Span | null, lead = ""): Statement => ({
    text: shown(text),
    searched: searched(`${lead} ${text}`),
    time,
  });
  return [
    ...caption.events.map(({ actor, verb, target, time }) => statement(`${actor ?? ""} ${verb} ${target}`, time)),
    ...caption.criticalEvents.map(({ type, participants, description, time }) =>
      statement(description ? `${type}: ${description}` : type, time, participants.join(", ")),
    ),
    ...caption.interactions.map(({ participants: [first, ...others], relation, time }) =>
      statement(`${first} ${relation} ${others.join(", ")}`, time),
    ),
    ...caption.entities.map(({ id, category, subtype, attributes }) =>
      statement(id || `${subtype || category} ${attributes.join(", ")}`, null),
    ),
    ...Object.values(caption.scene).flatMap((value) => (SAYS_NOTHING.test(value) ? [] : statement(value, null))),
    ...caption.unreadable.map(({ line }) => statement(line, null)),
  ];
}

export function statementsOf({ caption: text, startMs, endMs }: Segment): Statement[] {
  const window = { start: startMs / 1000, end: endMs / 1000 };
  const caption = parseCaption(text, window);
  if (caption.form === "structured") return structuredStatements(caption);
  const { sentences } = readContent(caption.text, window);
  return [...new Map(sentences.map((sentence) => [`${sentence.time?.start} ${sentence.text}`, sentence])).values()];
}

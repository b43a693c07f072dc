import { type Section, SHOWN_ITEMS, type ShownCaption } from "./shown-caption.ts";

const MOST_INCIDENTS = 12;
const QUOTE = { type: "string", maxLength: 200 };
const REASON = { type: "string", maxLength: 120 };
const CHARACTERS_PER_ITEM = 4;
const SCORES = Array.from({ length: 21 }, (_, step) => step / 20);

function object(properties: Record<string, object>): object {
  return { type: "object", properties, required: Object.keys(properties), additionalProperties: false };
}

/** Without a bound, a small model lists items until its tokens run out. */
function mostItems(caption: ShownCaption, section: Section): number {
  if (caption.items) return Math.min(SHOWN_ITEMS, caption.items[section].length);
  return Math.min(SHOWN_ITEMS, Math.ceil(caption.shown.prose.length / CHARACTERS_PER_ITEM));
}

/** Strict schemas have no maps, so each quote carries its number. */
function listsFor(caption: ShownCaption): Record<string, object> {
  const items = object({ number: { type: "integer" }, quote: QUOTE });
  const quotes = (section: Section): object => ({ type: "array", items, maxItems: mostItems(caption, section) });
  return caption.items ? {} : { entities: quotes("entities"), events: quotes("events") };
}

function pairsFor(section: Section, captions: ShownCaption[]): object {
  const counts = captions.map((caption) => mostItems(caption, section));
  const number = { type: "integer", minimum: 1, maximum: Math.max(1, ...counts) };
  const pair = { type: "array", items: number, minItems: 2, maxItems: 2 };
  return { type: "array", items: pair, maxItems: Math.min(...counts) };
}

/** The JSON schema of a valid reply about these captions, for servers that can hold a model to one. */
export function replySchemaFor(truth: ShownCaption, candidates: ShownCaption[], incidentKinds?: string[]): object {
  const grades = candidates.map((candidate, index) => [
    index === 0 ? "A" : "B",
    object({
      ...listsFor(candidate),
      entity_pairs: pairsFor("entities", [truth, candidate]),
      event_pairs: pairsFor("events", [truth, candidate]),
      reason: REASON,
      // llama.cpp applies bounds only to integers.
      score: { type: "number", enum: SCORES },
    }),
  ]);
  const incident = object({ kind: { type: "string", enum: incidentKinds }, quote: QUOTE });
  return object({
    ...(truth.items ? {} : { truth: object(listsFor(truth)) }),
    ...Object.fromEntries(grades),
    ...(incidentKinds && { incidents: { type: "array", items: incident, maxItems: MOST_INCIDENTS } }),
  });
}

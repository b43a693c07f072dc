// Damages one of REF's captions in a known way.
import type { Caption, Span } from "../../captions/types.ts";
import type { Damage } from "../../results/records.ts";

/** Far from what cameras watch, and from each other. */
const INVENTED = [
  { kind: "animal", noun: "walrus", verb: "juggle", what: "turnips" },
  { kind: "animal", noun: "peacock", verb: "knit", what: "mittens" },
  { kind: "animal", noun: "octopus", verb: "bake", what: "pretzels" },
  { kind: "animal", noun: "armadillo", verb: "polish", what: "trombones" },
];
const SAYS_NOTHING = "This is a recording.";

function stamp(time: Span | null): string {
  return time ? `[${time.start}–${time.end} s] ` : "";
}

function record({ scene }: Caption, entities: string[], events: string[]): string {
  const sections = {
    SCENE: Object.entries(scene).map(([key, value]) => `- ${key}: ${value}`),
    ...{ ENTITIES: entities, TIMELINE: events, INTERACTIONS: [], CRITICAL_EVENTS: [], UNCERTAIN: [] },
  };
  return Object.entries(sections)
    .map(([name, lines]) => `## ${name}\n${lines.join("\n") || "none"}`)
    .join("\n\n");
}

/** Both kinds remove every incident. `replaced` keeps the form full, for a judge that pairs whatever it is shown. */
export function damaged(caption: Caption, damage: Damage): string {
  const isRecord = caption.form === "structured";
  if (damage === "dropped") return isRecord ? record(caption, [], []) : SAYS_NOTHING;
  if (!isRecord) return INVENTED.map(({ noun, verb, what }) => `The ${noun} ${verb}s ${what}.`).join(" ");
  const invented = (at: number): (typeof INVENTED)[number] =>
    INVENTED[at % INVENTED.length] as (typeof INVENTED)[number];
  return record(
    caption,
    caption.entities.map(
      (_, at) => `- id: E${at + 1}\n  - category: ${invented(at).kind}\n  - subtype: ${invented(at).noun}`,
    ),
    caption.events.map(({ time }, at) => `- ${stamp(time)}E1 ${invented(at).verb} ${invented(at).what}`),
  );
}

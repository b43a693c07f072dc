import type { Place } from "./places.ts";
import type { Random } from "./random.ts";
import type { Action, Actor, Block } from "./timeline.ts";

/** What the model took in from one chunk's frames. */
export interface Observation {
  actors: Actor[];
  actions: Action[];
}

/** How well a model sees. The ground-truth model has none of these flaws. */
export interface Eyesight {
  random: Random;
  /** The chance of overlooking an ordinary action that was in view. */
  oversight: number;
  /** The chance of overlooking a small object. */
  blur: number;
  /** The chance of noticing an incident that was in view. */
  incidentRecall: number;
  erratic: boolean;
}

/** Only what falls on a frame can be seen, and its times are those of the frames. */
export function observe(blocks: Block[], times: number[], eyesight: Eyesight | null): Observation {
  const inView = <T extends { start: number; end: number }>(things: T[]): [T, { start: number; end: number }][] =>
    things.flatMap((thing) => {
      const seen = times.filter(
        (time) => time >= thing.start && time <= thing.end && !(time === thing.end && time % 10 === 0),
      );
      return seen.length > 0 ? [[thing, { start: Math.min(...seen), end: Math.max(...seen) }]] : [];
    });
  const actors = new Map<string, Actor>();
  for (const [actor, span] of inView(blocks.flatMap((block) => block.actors))) {
    if (actor.attributes.includes("small") && eyesight?.random.chance(eyesight.blur)) continue;
    const attributes = eyesight?.random.chance(0.25) ? actor.attributes.slice(0, 1) : actor.attributes;
    actors.set(actor.subtype, { ...actor, ...span, start: actors.get(actor.subtype)?.start ?? span.start, attributes });
  }
  const actions = inView(blocks.flatMap((block) => block.actions)).flatMap(([action, span]): Action[] => {
    const actor = actors.get(action.actor.subtype);
    const target = typeof action.target === "object" ? actors.get(action.target.subtype) : action.target;
    const mayOverlook = !action.critical || eyesight?.erratic;
    if (!actor || (action.target && !target) || (mayOverlook && eyesight?.random.chance(eyesight.oversight))) return [];
    if (action.critical && eyesight && eyesight.incidentRecall < 1 && !eyesight.random.chance(eyesight.incidentRecall))
      return [];
    return [{ ...action, ...span, actor, target }];
  });
  const [first] = actors.values();
  if (first && eyesight?.erratic && eyesight.random.chance(0.1)) {
    const time = eyesight.random.pick(times);
    const critical = { type: "fall" as const, description: `The ${first.subtype} falls over.` };
    actions.push({ actor: first, verb: "fall", start: time, end: time, motion: 0, critical });
  }
  return { actors: [...actors.values()], actions: actions.sort((a, b) => a.start - b.start) };
}

export function structuredCaption(place: Place, { actors, actions }: Observation, times: number[]): string {
  const name = (thing: Actor | string): string => (typeof thing === "string" ? thing : `E${actors.indexOf(thing) + 1}`);
  const span = (start = 0, end = 0): string => `[${start.toFixed(1)}–${end.toFixed(1)} s]`;
  const sections: Record<string, string[]> = {
    SCENE: Object.entries(place.scene).map(([key, value]) => `- ${key}: ${value}`),
    ENTITIES: actors.flatMap((actor) => [
      `- id: ${name(actor)}`,
      `  - category: ${actor.category}`,
      `  - subtype: ${actor.subtype}`,
      `  - attributes: ${actor.attributes.join(", ")}`,
      `  - first_seen: ${actor.start.toFixed(1)}`,
      `  - last_seen: ${actor.end === times.at(-1) ? "still_present" : actor.end.toFixed(1)}`,
    ]),
    TIMELINE:
      actions.length === 0
        ? [`- ${span(times[0], times.at(-1))} no_significant_action`]
        : actions.map(({ start, end, actor, verb, target = "" }) =>
            `- ${span(start, end)} ${name(actor)} ${verb} ${name(target)}`.trimEnd(),
          ),
    INTERACTIONS: actions.flatMap(({ start, actor, relation, target }) =>
      relation && target ? [`- [${start.toFixed(1)} s] ${name(actor)} ${relation} ${name(target)}`] : [],
    ),
    CRITICAL_EVENTS: actions.flatMap(({ start, end, actor, critical }) =>
      critical
        ? [
            `- type: ${critical.type}`,
            `  - time: ${start.toFixed(1)}–${end.toFixed(1)}`,
            `  - participants: ${name(actor)}`,
            `  - description: ${critical.description}`,
          ]
        : [],
    ),
    UNCERTAIN: [],
  };
  return Object.entries(sections)
    .map(([title, lines]) => `## ${title}\n${lines.join("\n") || "none"}`)
    .join("\n\n");
}

const PHRASES: Record<string, string> = {
  pick_up: "picks up",
  put_down: "puts down",
  walk: "walks to",
  approach: "approaches",
  speak_to: "speaks to",
  hand_to: "hands something to",
};

export function sentenceOf({ actor, verb, target = "", critical }: Action): string {
  const object = typeof target === "string" ? target : `the ${target.subtype}`;
  return critical?.description ?? `${`The ${actor.subtype} ${PHRASES[verb] ?? `${verb}s`} ${object}`.trimEnd()}.`;
}

export function proseCaption(place: Place, { actors, actions }: Observation): string {
  const cast = actors.map((actor) => `a ${actor.subtype} (${actor.attributes.join(", ")})`).join(", ");
  return [`The video shows a ${place.scene.location_type} with ${cast}.`, ...actions.map(sentenceOf)].join(" ");
}

import * as z from "zod";
import { PLACE_NAMES, PLACES, type Place, type Role } from "./places.ts";
import { type Random, seededRandom } from "./random.ts";

const incidentSchema = z.object({ type: z.enum(["fall", "fire_or_smoke"]), start: z.number(), end: z.number() });

const recipeSchema = z.object({
  seconds: z.number().positive(),
  seed: z.union([z.string(), z.number()]).default(1),
  place: z.enum(PLACE_NAMES).optional(),
  /** The critical events, each within one 10 s block. Without this list, every eighth block has one. */
  incidents: z.array(incidentSchema).optional(),
});

/** All that it takes to rebuild a video's timeline. */
export type Recipe = z.input<typeof recipeSchema>;
type Incident = z.infer<typeof incidentSchema>;

export interface Actor extends Role {
  start: number;
  end: number;
}

export interface Action {
  actor: Actor;
  verb: string;
  target?: Actor | string;
  start: number;
  end: number;
  /** Moving cells, as the frame selector counts them. */
  motion: number;
  relation?: string;
  critical?: { type: Incident["type"]; description: string };
}

/** What happens in ten seconds of video. */
export interface Block {
  actors: Actor[];
  actions: Action[];
  speech: { time: number; text: string } | null;
}

export interface Timeline {
  key: string;
  seconds: number;
  place: Place;
  block(index: number): Block;
}

export const BLOCK_SECONDS = 10;
export const FRAME_RATE = 30;

const SPEECH = ["Mind the walkway.", "That one goes on the next load.", "Can you sign for this?", "All clear here."];

function incidentAction({ type, start, end }: Incident, person: Actor, fixture: Actor, place: Place): Action {
  const [actor, verb, description] =
    type === "fall"
      ? [person, "fall", `The ${person.subtype} falls to the ground near ${place.landmark}.`]
      : [fixture, "emit_smoke", `Smoke rises from the ${fixture.subtype}.`];
  // Far from the camera, so that a selector sees almost no motion in it.
  return { actor, verb, start, end, motion: 90, critical: { type, description } };
}

function generateBlock(place: Place, from: number, incidents: Incident[], random: Random): Block {
  const cast = (role: Role, start = 0, end = BLOCK_SECONDS): Actor => ({
    ...role,
    start: from + start,
    end: from + end,
  });
  const act = (
    actor: Actor,
    verb: string,
    at: number,
    length: number,
    motion: number,
    target?: Actor | string,
  ): Action => ({
    actor,
    verb,
    target,
    start: Number((from + at).toFixed(1)),
    end: Number((from + at + length).toFixed(1)),
    motion,
  });
  const lead = cast(random.pick(place.people));
  const [fixture, item] = [cast(place.fixture), cast(place.item)];
  const actors = [lead, fixture, item];
  const brief = (): number => random.between(0.7, 1.3);
  const story = incidents.length > 0 ? "incident" : random.pick(["carry", "carry", "meet", "traffic", "wait"]);
  const actions = incidents.map((incident) => incidentAction(incident, lead, fixture, place));

  if (story === "carry") {
    actions.push(
      act(lead, "pick_up", random.between(0.3, 1.2), brief(), 120, item),
      act(lead, "walk", 2.8, random.between(3, 4.5), random.between(900, 2400), place.landmark),
      act(lead, "put_down", random.between(7.6, 8.5), brief(), 120, item),
    );
  } else if (story === "meet") {
    const other = cast(random.pick(place.people.filter((role) => role.subtype !== lead.subtype)));
    actors.push(other);
    actions.push(
      act(other, "approach", 0.2, random.between(2.5, 3.5), random.between(900, 2000), lead),
      { ...act(other, "speak_to", 4, random.between(2, 3), 40, lead), relation: "conversation" },
      { ...act(lead, "hand_to", random.between(7.3, 8.5), brief(), 110, other), relation: "hand_off" },
    );
  } else if (story === "traffic") {
    const vehicle = cast(place.vehicle, 1, 9.5);
    actors.push(vehicle);
    actions.push(
      act(vehicle, "enter", 1, 2.5, random.between(2500, 5000)),
      act(lead, "gesture", random.between(4, 5.5), brief(), 70, vehicle),
      act(vehicle, "exit", 7, 2.5, random.between(2500, 5000)),
    );
  } else if (story === "wait" && random.chance(0.7)) {
    actions.push(act(lead, "gesture", random.between(1, 8), brief(), 70));
  }
  const speech = story === "meet" ? { time: from + 5, text: random.pick(SPEECH) } : null;
  return { actors, actions, speech };
}

/** Blocks are made on demand, so a video of any length is cheap. */
export function buildTimeline(input: Recipe): Timeline {
  const recipe = recipeSchema.parse(input);
  const key = JSON.stringify(recipe);
  const place = PLACES[recipe.place ?? seededRandom(recipe.seed).pick(PLACE_NAMES)];
  const block = (index: number): Block => {
    const random = seededRandom(recipe.seed, index);
    const from = index * BLOCK_SECONDS;
    const usual: Incident[] = index % 8 === 4 ? [{ type: "fall", start: from + 2, end: from + 3.2 }] : [];
    const incidents = (recipe.incidents ?? usual).filter(({ start }) => start >= from && start < from + BLOCK_SECONDS);
    return generateBlock(place, from, incidents, random);
  };
  return { key, seconds: recipe.seconds, place, block };
}

export function blocksBetween(timeline: Timeline, start: number, end: number): Block[] {
  const first = Math.floor(start / BLOCK_SECONDS);
  return Array.from({ length: Math.ceil(end / BLOCK_SECONDS) - first }, (_, offset) => timeline.block(first + offset));
}

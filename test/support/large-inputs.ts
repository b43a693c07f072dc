// Captions as full as a real model writes them, and as full as the limits allow.
import { captionOf, type Script, seeded } from "./runs.ts";

const words = (text: string) => text.split(" ");
const COLOURS = words("red blue green yellow orange white black grey brown purple");
const CLOTHES = words("vest jacket shirt cap coat helmet apron backpack");
const KINDS = {
  person: words("worker driver courier guard supervisor visitor cleaner mechanic"),
  vehicle: words("forklift truck van cart car bicycle"),
  object: words("pallet box crate barrel ladder bag cone trolley"),
};
const VERBS = words("walk enter exit stop run sit open close push pull pick_up put_down turn wave climb");
const PLACES = words("aisle door ramp bench gate rack dock stairs shelf counter yard window");

function picker(random: () => number) {
  return <T>(items: T[]) => items[Math.floor(random() * items.length)]!;
}

function scriptOf(random: () => number, start: number, counts: Record<keyof Script, number>): Script {
  const pick = picker(random);
  const times = <T>(count: number, make: (index: number) => T) => Array.from({ length: count }, (_, at) => make(at));
  const entities = times(counts.entities, (index): Script["entities"][0] => {
    const category = index === 0 ? "person" : pick(["person", "person", "vehicle", "object"] as const);
    const worn = () => `${pick(COLOURS)} ${pick(CLOTHES)}`;
    const looks = category === "person" ? times(1 + Number(random() < 0.5), worn).join(", ") : pick(COLOURS);
    return [`E${index + 1}`, category, pick(KINDS[category]), looks];
  });
  const when = () => start + Math.round(random() * 80) / 10;
  return {
    entities,
    events: times(counts.events, when)
      .sort((a, b) => a - b)
      .map((time) => [time, time + 2, `${pick(entities)[0]} ${pick(VERBS)} the ${pick(PLACES)}`]),
    interactions: times(counts.interactions, () => {
      const first = Math.floor(random() * (entities.length - 1));
      return [when(), `E${first + 1} ${pick(["contact", "follow"])} ${pick(entities.slice(first + 1))[0]}`];
    }),
    critical: times(counts.critical, () => [
      pick(["fall", "collision"]),
      when(),
      pick(entities.slice(0, counts.critical))[0],
    ]),
  };
}

/** 3 to 8 entities and 2 to 6 events, from a vocabulary in which few lines recur. */
export function busyScript(random: () => number, start: number): Script {
  const between = (least: number, most: number) => least + Math.floor(random() * (most - least + 1));
  const counts = { interactions: between(0, 2), critical: Number(random() < 0.05) };
  return scriptOf(random, start, { entities: between(3, 8), events: between(2, 6), ...counts });
}

export const CROWDS = ["all different", "all alike", "one kind", "long items", "large groups"] as const;

/** GT, REF and HYP of one chunk, with `count` items in each section of each. */
export function crowdedCaptions(crowd: (typeof CROWDS)[number], count = 300): [string, string, string] {
  const caption = (seed: number) => {
    const random = seeded(seed);
    const pick = picker(random);
    const script = scriptOf(random, 0, { entities: count, events: count, interactions: count, critical: count });
    const phrase = (length: number) =>
      Array.from({ length }, () => pick([...COLOURS, ...CLOTHES, ...PLACES])).join(" ");
    if (crowd === "all alike") {
      script.entities = script.entities.map(([id]) => [id, "person", "worker", "orange vest"]);
      script.events = script.entities.map(([id]) => [1, 3, `${id} walk the aisle`]);
      script.interactions = script.entities.map(([id], at) => [2, `${id} contact E${((at + seed) % count) + 1}`]);
      script.critical = script.entities.map(([id]) => ["fall", 2, id]);
    } else if (crowd !== "all different") {
      const looks = (own: string) =>
        crowd === "long items"
          ? Array.from({ length: 20 }, () => `${pick(COLOURS)} ${phrase(3)}`).join(", ")
          : `${own}, ${pick(COLOURS)} ${pick(CLOTHES)}`;
      script.entities = script.entities.map(([id, , , own]) => [id, "person", "worker", looks(own)]);
    }
    if (crowd === "long items")
      script.events = script.events.map(([start, end, line]) => [start, end, `${line} by the ${phrase(40)}`]);
    if (crowd === "large groups") {
      const group = () => [...new Set(Array.from({ length: 20 }, () => pick(script.entities)[0]))].join(", ");
      script.interactions = script.interactions.map(([time]) => [time, `E1 contact ${group()}`]);
      script.critical = script.critical.map(([type, time]) => [type, time, group()]);
    }
    return captionOf(script);
  };
  return [caption(1), caption(2), caption(3)];
}

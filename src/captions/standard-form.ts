import { isIdle, SCENE_KEYS, splitList } from "./items.ts";
import { saysNothing } from "./sections.ts";
import type { Caption, Span } from "./types.ts";

// Most captions follow the prompt to the letter, and reading those by whole entries is three times as fast as line
// by line. Anything else, however slight, goes to the forgiving reader; a property test holds the two to one result.

/** Text that the forgiving reader would leave as it is: no styling, no further keys, no stray spaces. */
const VALUE = String.raw`(?![nN](?:on|ot|il|ull|\/|o ))[A-Za-z][A-Za-z\d ,.'/-]*(?<![ ,])`;
const TERM = "(?!no|nil|null)[a-z]+(?:_[a-z]+)*";
const TIME = String.raw`\d{1,6}(?:\.\d+)?`;
const SHORTEST_IDLE = "stay_still".length;
const LINE_END = String.raw`\n+`;

function pattern(source: string): RegExp {
  return new RegExp(source, "y");
}

function field(key: string, value: string): string {
  return ` *- ${key}: ${value}${LINE_END}`;
}

const SCENE = pattern(
  String.raw`## SCENE\n${SCENE_KEYS.map((key) => field(key, `(${VALUE}|(?:n/)?[a-z]+(?:_[a-z]+)+)`)).join("")}`,
);
const SEEN = `(?:${TIME}|still_present)`;
const ENTITY = pattern(
  `${field("id", String.raw`(E\d+)`)}${field("category", `(${TERM})`)}${field("subtype", `(${VALUE})`)}` +
    `(?:${field("attributes", `(${VALUE})`)})?${field("first_seen", SEEN)}${field("last_seen", SEEN)}`,
);
const SPAN = `(${TIME})(?:[–-](${TIME}))?`;
const EVENT = pattern(
  String.raw`- \[${SPAN} s\] (?:no_significant_action|(E\d+) (?!and)(${TERM})(?: (?!up|down|with|to|at|direction|moving|[Ss]t(?:ill|ationary)|[Mm]otionless|.*\be\d)(?!.*[Tt]hen )(${VALUE}))?)${LINE_END}`,
);
const INTERACTION = pattern(String.raw`- \[(${TIME}) s\] (E\d+) (?!and)(${TERM})(?<!_with) (?!\2\n)(E\d+)${LINE_END}`);
const CRITICAL = pattern(
  `${field("type", `(${TERM})`)}${field("time", `${SPAN}(?: s)?`)}` +
    `${field("participants", String.raw`(E\d+(?:, E\d+)*)`)}${field("description", `(${VALUE})`)}`,
);
const [ENTITIES, TIMELINE, INTERACTIONS, CRITICAL_EVENTS] = [
  "ENTITIES",
  "TIMELINE",
  "INTERACTIONS",
  "CRITICAL_EVENTS",
].map((name) => pattern(`## ${name}${LINE_END}(?:none${LINE_END})?`)) as [RegExp, RegExp, RegExp, RegExp];
const UNCERTAIN = pattern(String.raw`## UNCERTAIN(?:\nnone|(?:\n- (?![A-Z]{5})${VALUE})+)$`);

const ODD_LIST = / ,|,(?! [^ ,])/;

function span(from = "", to?: string): Span {
  const first = Number(from);
  const second = to === undefined ? first : Number(to);
  return first <= second ? { start: first, end: second } : { start: second, end: first };
}

/** A `VALUE` has no quotes or semicolons, so a list with one space after each comma needs no more than a split. */
function attributesIn(list: string | undefined): string[] {
  if (!list || ODD_LIST.test(list) || saysNothing(list)) return splitList(list);
  // For so few parts, `split` takes several times as long.
  const attributes: string[] = [];
  let start = 0;
  for (let comma = list.indexOf(","); comma >= 0; comma = list.indexOf(",", start)) {
    attributes.push(list.slice(start, comma));
    start = comma + 2;
  }
  attributes.push(list.slice(start));
  return attributes;
}

/** Null unless the whole caption is in the form that the prompt asks for. */
export function readStandardForm(text: string): Caption | null {
  let position = 0;
  const take = (expected: RegExp): RegExpExecArray | null => {
    expected.lastIndex = position;
    const match = expected.exec(text);
    if (match) position = expected.lastIndex;
    return match;
  };
  const scene = take(SCENE);
  if (!scene || !take(ENTITIES)) return null;
  const caption: Caption = {
    form: "structured",
    text,
    scene: {},
    entities: [],
    events: [],
    interactions: [],
    criticalEvents: [],
    sections: ["scene", "entities", "timeline", "interactions", "critical_events", "uncertain"],
    unreadable: [],
  };
  const [, setting = "", location_type = "", camera_view = "", lighting = "", weather = "", environment_notes = ""] =
    scene;
  caption.scene = { setting, location_type, camera_view, lighting, weather, environment_notes };

  for (let entry = take(ENTITY); entry; entry = take(ENTITY)) {
    caption.entities.push({
      id: entry[1] ?? "",
      category: entry[2] ?? "",
      subtype: entry[3] ?? "",
      attributes: attributesIn(entry[4]),
    });
  }
  if (!take(TIMELINE)) return null;
  for (let entry = take(EVENT); entry; entry = take(EVENT)) {
    const verb = entry[4];
    if (!verb || (verb.length >= SHORTEST_IDLE && isIdle(verb))) continue;
    caption.events.push({ time: span(entry[1], entry[2]), actor: entry[3] ?? null, verb, target: entry[5] ?? "" });
  }
  if (!take(INTERACTIONS)) return null;
  for (let entry = take(INTERACTION); entry; entry = take(INTERACTION)) {
    caption.interactions.push({
      time: span(entry[1]),
      relation: entry[3] ?? "",
      participants: [entry[2] ?? "", entry[4] ?? ""],
    });
  }
  if (!take(CRITICAL_EVENTS)) return null;
  for (let entry = take(CRITICAL); entry; entry = take(CRITICAL)) {
    const participants = entry[4]?.split(", ") ?? [];
    caption.criticalEvents.push({
      type: entry[1] ?? "",
      time: span(entry[2], entry[3]),
      participants,
      description: entry[5] ?? "",
    });
  }
  return take(UNCERTAIN) && caption;
}

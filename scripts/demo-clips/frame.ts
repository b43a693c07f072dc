import type { Role } from "../../src/simulator/places.ts";
import { type Action, type Actor, BLOCK_SECONDS, type Timeline } from "../../src/simulator/timeline.ts";
import { background, circle, HEIGHT, rect, WIDTH } from "./scenery.ts";

const GROUND = 180;
const LEAD_X = 120;
const LANDMARK_X = 290;
const FIXTURE_X = 24;
const COLOURS: Record<string, string> = {
  orange: "#f07f13",
  blue: "#2563c9",
  red: "#cf2f2f",
  yellow: "#f2cb1d",
  green: "#2f8f4e",
  brown: "#7d5631",
  white: "#f7f7f5",
};
const [SKIN, DARK] = ["#d9a57c", "#2b2f36"];

function colourOf({ attributes }: Role): string {
  return COLOURS[attributes[0]?.split(" ")[0] ?? ""] ?? DARK;
}

function limb(y: number, length: number, degrees: number, colour: string): string {
  return `<g transform="translate(0 ${y}) rotate(${-degrees})">${rect(-2.5, -2, 5, length, colour, 2)}</g>`;
}

/** Angles are degrees. The figure stands at the origin and faces right. */
function person(role: Role, pose: { stride: number; arm: number; bend: number }): string {
  const { attributes } = role;
  const hat = attributes.includes("hard hat")
    ? rect(-8, -40, 16, 7, "#fff", 4)
    : attributes.includes("cap")
      ? rect(-6, -39, 17, 5, DARK, 2)
      : "";
  const upper =
    rect(-7, -24, 14, 26, colourOf(role), 3) + circle(0, -31, 6.5, SKIN) + hat + limb(-20, 22, pose.arm, SKIN);
  return `${limb(-24, 26, pose.stride, DARK)}${limb(-24, 26, -pose.stride, DARK)}<g transform="translate(0 -24) rotate(${pose.bend})">${upper}</g>`;
}

function vehicle(role: Role): string {
  const colour = colourOf(role);
  const bodies: Record<string, string> = {
    forklift:
      rect(20, -34, 62, 26, colour, 4) +
      rect(30, -62, 4, 30, DARK) +
      rect(62, -62, 4, 30, DARK) +
      rect(28, -64, 40, 4, DARK) +
      rect(14, -70, 5, 66, DARK) +
      rect(-12, -6, 28, 3, DARK),
    truck: rect(34, -74, 84, 64, colour, 2) + rect(0, -52, 32, 42, colour, 5) + rect(4, -46, 18, 16, "#7fb0cc"),
    car: rect(0, -28, 100, 20, colour, 6) + rect(26, -46, 68, 22, colour, 8) + rect(32, -42, 54, 13, "#bcd8e6", 3),
  };
  return `${bodies[role.subtype]}${circle(28, -8, 9, DARK)}${circle(76, -8, 9, DARK)}`;
}

function fixture(role: Role): string {
  const colour = colourOf(role);
  if (role.subtype === "crate") return rect(0, -38, 46, 38, colour, 2) + rect(0, -22, 46, 3, DARK);
  const legs = (height: number): string => [2, 24, 46].map((x) => rect(x, -height, 6, height, colour)).join("");
  return role.subtype === "bench"
    ? legs(16) + rect(0, -19, 54, 5, colour) + rect(0, -34, 54, 9, colour)
    : legs(9) + rect(0, -12, 54, 4, colour);
}

function at(x: number, y: number, drawing: string, transform = ""): string {
  return `<g transform="translate(${x.toFixed(1)} ${y.toFixed(1)}) ${transform}">${drawing}</g>`;
}

/** The picture at one moment, as SVG. An action shows only between its start and its end. */
export function drawFrame(timeline: Timeline, time: number): string {
  const { actors, actions } = timeline.block(Math.floor(time / BLOCK_SECONDS));
  const find = (verb: string): Action | undefined => actions.find((action) => action.verb === verb);
  /** 0 before the action, 1 after it. */
  const progress = (verb: string): number => {
    const action = find(verb);
    return action ? Math.min(1, Math.max(0, (time - action.start) / (action.end - action.start))) : 0;
  };
  /** Rises to 1 early in the action, and is back to 0 at its end. */
  const effort = (verb: string, actor: Actor): number =>
    find(verb)?.actor === actor ? Math.min(1, 2 * Math.sin(Math.PI * progress(verb))) : 0;
  const leadX = LEAD_X + (LANDMARK_X - LEAD_X) * progress("walk");
  const carrying = progress("pick_up") >= 0.5 && progress("put_down") < 0.5;

  const draw = (actor: Actor, index: number): string => {
    if (time < actor.start || time > actor.end) return "";
    if (actor.category === "vehicle")
      return at(WIDTH + 14 - 170 * (progress("enter") - progress("exit")), GROUND + 26, vehicle(actor));
    if (actor.attributes.includes("small")) {
      return at(leadX + 14, GROUND - (carrying ? 24 : 0), rect(0, -13, 16, 13, colourOf(actor), 1));
    }
    if (actor.category === "object") {
      const rise = (puff: number): number => (time * 18 + puff * 22) % 66;
      const smoke = [0, 1, 2].map((puff) =>
        circle(24 + rise(puff) / 5, -42 - rise(puff), effort("emit_smoke", actor) * (7 + rise(puff) / 6), "#4d4f54"),
      );
      return at(FIXTURE_X, GROUND - 8, fixture(actor) + smoke.join(""));
    }
    const isLead = index === 0;
    const walking = effort("walk", actor) + effort("approach", actor);
    const handing = effort("hand_to", actor);
    const figure = person(actor, {
      stride: 6 + 20 * walking * Math.sin(time * 8),
      arm:
        10 + (isLead && carrying ? 45 : 0) + 75 * handing + effort("gesture", actor) * (140 + 20 * Math.sin(time * 14)),
      bend: 70 * (effort("pick_up", actor) + effort("put_down", actor)),
    });
    const paper = handing > 0.5 ? rect(18, -50, 11, 8, "#fff") : "";
    const bubble =
      effort("speak_to", actor) > 0.1
        ? rect(-26, -86, 30, 16, "#fff", 7) + [-19, -11, -3].map((x) => circle(x, -78, 2, DARK)).join("")
        : "";
    return isLead
      ? at(leadX, GROUND, figure + paper, `rotate(${-86 * effort("fall", actor)})`)
      : at(340 - (300 - LEAD_X) * progress("approach"), GROUND, figure + bubble, "scale(-1 1)");
  };
  const [lead, ...others] = actors.map(draw);
  const clock = `<text x="6" y="14" font-family="monospace" font-size="12" fill="${DARK}">${Math.floor(time)} s</text>`;
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${HEIGHT}">${background(timeline.place)}${others.join("")}${lead}${clock}</svg>`;
}

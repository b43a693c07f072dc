import type { VNode } from "preact";
import { ARMS, type ArmName, type Span } from "../../../src/captions/types.ts";
import type { AlertState } from "../../../src/report/alert-states.ts";
import { AGES } from "../../../src/report/arm-names.ts";
import { capitalised } from "../../../src/score/wording.ts";
import type { ChunkMark } from "../messages.ts";

export const ROW_HEIGHT = 20;
/** A narrower window is widened, so that one alert in hours of footage still shows. */
const NARROWEST = 3;

/** Each state has its own shape as well as its colour: the share of the row at its top, and its height. */
const SHAPES: Record<Exclude<AlertState, "quiet">, { name: string; top: number; height: number }> = {
  unanswered: { name: "no answer", top: 0.42, height: 0.16 },
  false: { name: "false alert", top: 0.5, height: 0.35 },
  caught: { name: "caught", top: 0.15, height: 0.7 },
  missed: { name: "missed", top: 0.15, height: 0.7 },
};
const STATES = Object.keys(SHAPES) as (keyof typeof SHAPES)[];

function draw(marks: ChunkMark[], places: Map<number, Span>, arm: ArmName, state: keyof typeof SHAPES): string {
  const y = (ARMS.indexOf(arm) + SHAPES[state].top) * ROW_HEIGHT;
  const boxes = marks.flatMap(({ id, alerts }) => {
    const place = places.get(id);
    if (!place || alerts?.[arm] !== state) return [];
    const width = Math.max(NARROWEST, (place.end - place.start) * 0.8);
    return `M${Math.round((place.start + place.end - width) / 2)} ${y}v${SHAPES[state].height * ROW_HEIGHT}h${width.toFixed(1)}V${y}z`;
  });
  return [...new Set(boxes)].join("");
}

/** REF's alerts above HYP's, along the video's time. */
export function AlertRows({ marks, places }: { marks: ChunkMark[]; places: Map<number, Span> }): VNode {
  return (
    <>
      {STATES.map((state) => (
        <path key={state} class={`alert-${state}`} d={ARMS.map((arm) => draw(marks, places, arm, state)).join("")} />
      ))}
    </>
  );
}

export function AlertLegend(): VNode {
  return (
    <span class="alert-legend">
      {(["caught", "missed", "false", "unanswered"] as const).map((state) => (
        <span key={state}>
          <svg viewBox="0 0 10 14" aria-hidden="true">
            <rect
              class={`alert-${state}`}
              x={1}
              width={8}
              y={SHAPES[state].top * 14}
              height={SHAPES[state].height * 14}
            />
          </svg>
          {SHAPES[state].name}
        </span>
      ))}
    </span>
  );
}

export function ArmNames(): VNode {
  return (
    <div class="arm-names" aria-hidden="true">
      {ARMS.map((arm) => (
        <b key={arm}>{capitalised(AGES[arm])}</b>
      ))}
    </div>
  );
}

// Whether the test could have failed: would known damage to REF's own captions have shown as a loss?
import { sum } from "../../platform/arithmetic.ts";
import { DAMAGES, type Plant, storedControls } from "../../results/records.ts";
import { counted } from "../../score/wording.ts";
import type { Finding } from "../checklist.ts";
import { asksForAnswers, type SceneResult } from "../scene-result.ts";
import { type ControlContext, describeMatches, findBlindSpots } from "./blind-spots.ts";
import { flipAnswers } from "./flipped-answers.ts";

/** The damage leaves nothing right, so this much is room for a judge's slips. */
const MOST_KEPT = 0.5;

function matches(plants: Plant[], side: "ref" | "damaged", what: "items" | "incidents"): number {
  return sum(plants.map((plant) => plant[side][what]));
}

export function readPlants(plants: Plant[]): Finding {
  const byDamage = DAMAGES.map((damage) => ({ damage, own: plants.filter((plant) => plant.damage === damage) }));
  if (byDamage.some(({ own }) => own.length === 0))
    return { missing: ['The judge has not scored the planted damage. Run "caption-review judge" on this run.'] };
  const missing = byDamage.flatMap(({ damage, own }) =>
    (["items", "incidents"] as const).flatMap((what) => {
      const [before, after] = [matches(own, "ref", what), matches(own, "damaged", what)];
      if (after < MOST_KEPT * before || (what === "incidents" && before === 0)) return [];
      return `Planted damage did not show: with REF's ${what} ${damage} in ${counted(own.length, "caption")}, ${after} still matched GT, against ${before} before. Try another judge with "caption-review judge".`;
    }),
  );
  const fall = (what: "items" | "incidents"): string =>
    `${what} from ${matches(plants, "ref", what)} to ${matches(plants, "damaged", what)}`;
  const incidents = matches(plants, "ref", "incidents") > 0 ? `, and ${fall("incidents")}` : "";
  return {
    missing,
    note: `Damage planted in ${counted(plants.length, "caption")} cut matched ${fall("items")}${incidents}.`,
  };
}

export function readControl(scenes: SceneResult[], judge: string, context: ControlContext): Finding {
  if (scenes.some(asksForAnswers)) return flipAnswers(scenes);
  const judged = scenes.filter(({ scored, fromTables }) => scored.length > 0 && !fromTables);
  if (judged.length === 0) return { unchecked: true, note: "There are no judged captions to damage." };
  const missing = findBlindSpots(judged, context);
  if (missing.length > 0) return { missing };
  const stored = storedControls.read(context.run)?.find((control) => control.judge === judge);
  if (stored) return readPlants(stored.plants);
  return { note: `No damage was planted in this stored run, but REF matches ${describeMatches(judged)}.` };
}

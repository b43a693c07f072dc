// Whether the test could have failed: would known damage to REF's own captions have shown as a loss?
import { sum } from "../../platform/arithmetic.ts";
import { DAMAGES, type Plant, storedControls } from "../../results/records.ts";
import type { Decision } from "../../score/verdict.ts";
import { counted } from "../../score/wording.ts";
import type { ChecklistItem, Finding } from "../checklist.ts";
import { asksForAnswers, type SceneResult } from "../scene-result.ts";
import { type ControlContext, describeMatches, findBlindSpots } from "./blind-spots.ts";
import { flipAnswers } from "./flipped-answers.ts";

/** The damage leaves nothing right, so this much is room for a judge's slips. */
const MOST_KEPT = 0.5;

function matches(plants: Plant[], side: "ref" | "damaged", what: "items" | "incidents"): number {
  return sum(plants.map((plant) => plant[side][what]));
}

/** `due`: the judge has yet to score the damage, which is not worth its calls until a pass is within reach. */
type Control = Finding & { due?: true };

const DUE = 'The judge has not scored the damaged captions. Run "caption-review judge" on this run.';

export function readPlants(plants: Plant[]): Control {
  const byDamage = DAMAGES.map((damage) => ({ damage, own: plants.filter((plant) => plant.damage === damage) }));
  if (byDamage.some(({ own }) => own.length === 0))
    return { due: true, unchecked: true, note: "This is checked only before a pass." };
  const missing = byDamage.flatMap(({ damage, own }) =>
    (["items", "incidents"] as const).flatMap((what) => {
      const [before, after] = [matches(own, "ref", what), matches(own, "damaged", what)];
      if (after < MOST_KEPT * before || (what === "incidents" && before === 0)) return [];
      return `Known damage did not show: with the ${what} ${damage} in ${counted(own.length, "old caption")}, ${after} still matched the ground truth, against ${before} before. Try another judge with "caption-review judge".`;
    }),
  );
  const fall = (what: "items" | "incidents"): string =>
    `${what} ${matches(plants, "ref", what)} → ${matches(plants, "damaged", what)}`;
  const incidents = matches(plants, "ref", "incidents") > 0 ? `, ${fall("incidents")}` : "";
  return {
    missing,
    note: `${counted(plants.length, "caption")} damaged on purpose showed as a loss (correct ${fall("items")}${incidents}).`,
  };
}

export function readControl(scenes: SceneResult[], judge: string, context: ControlContext): Control {
  if (scenes.some(asksForAnswers)) return flipAnswers(scenes);
  const judged = scenes.filter(({ scored, fromTables }) => scored.length > 0 && !fromTables);
  if (judged.length === 0) return { unchecked: true, note: "There are no judged captions to damage." };
  const missing = findBlindSpots(judged, context);
  if (missing.length > 0) return { missing };
  const stored = storedControls.read(context.run)?.find((control) => control.judge === judge);
  if (stored) return readPlants(stored.plants);
  return {
    note: `No judge was shown damaged captions in this stored run, but the old captions match ${describeMatches(judged)}.`,
  };
}

/** Withholds a pass while the control is due. A test that has found a loss needs none. */
export function settleControl(
  control: Control,
  decision: Pick<Decision, "verdict" | "reasons">,
  checklist: ChecklistItem[],
): void {
  const item = checklist.find(({ id }) => id === "control") ?? {};
  if (decision.verdict === "worse") Object.assign(item, { met: true, note: "It found a loss.", missing: [] });
  else if (control.due && decision.verdict !== "inconclusive") {
    Object.assign(item, { met: false, note: "", missing: [DUE] });
    Object.assign(decision, { verdict: "inconclusive", reasons: [DUE] });
  }
}

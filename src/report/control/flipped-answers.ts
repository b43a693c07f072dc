// The control of the answers task. It needs no judge, so all of REF's answers are flipped and not only a sample.
import { counted } from "../../score/wording.ts";
import type { AlertState } from "../alert-states.ts";
import type { Finding } from "../checklist.ts";
import type { SceneResult } from "../scene-result.ts";

/** How much more often REF must alert during an incident than outside one, unless chance is ruled out. */
const CLEAR_GAP = 1 / 3;
const ERROR_RATE = 0.01;

/** Fisher's exact test: the chance that so many of `alerts`, placed at random, fall in the `during` of `windows`. */
function chanceOf(hits: number, alerts: number, during: number, windows: number): number {
  const logFactorials = [0];
  for (let n = 1; n <= windows; n++) logFactorials.push((logFactorials[n - 1] ?? 0) + Math.log(n));
  const logChoose = (n: number, k: number): number =>
    (logFactorials[n] ?? 0) - (logFactorials[k] ?? 0) - (logFactorials[n - k] ?? 0);
  let chance = 0;
  for (let k = hits; k <= Math.min(alerts, during); k++)
    chance += Math.exp(logChoose(during, k) + logChoose(windows - during, alerts - k) - logChoose(windows, alerts));
  return chance;
}

/** Flipping swaps caught with missed, and false with quiet. That is a loss only if REF's alerts follow the incidents. */
export function flipAnswers(scenes: SceneResult[]): Finding {
  const states = scenes.flatMap(({ results: [first] }) => [...(first?.alerts.values() ?? [])].map(({ ref }) => ref));
  const count = (wanted: AlertState): number => states.filter((state) => state === wanted).length;
  const [hits, alarms] = [count("caught"), count("false")];
  const [during, outside] = [hits + count("missed"), alarms + count("quiet")];
  if (scenes.every(({ incidents }) => incidents.length === 0))
    return { missing: ["The footage has no incident, so a lost alert could not show. Add footage with some."] };
  const alerts = `The old config alerts in ${hits} of ${counted(during, "window")} with an incident and in ${alarms} of ${outside} without`;
  const gap = hits / Math.max(1, during) - alarms / Math.max(1, outside);
  if (gap >= CLEAR_GAP || chanceOf(hits, hits + alarms, during, during + outside) < ERROR_RATE)
    return { note: `${alerts}, so flipping its answers shows as a loss.` };
  const cause = hits === 0 ? "The old config caught no incident" : alerts;
  return {
    missing: [`${cause}, so a lost alert could not show. Check that the truth is of this footage and this question.`],
  };
}

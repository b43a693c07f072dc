// A tuning as text, for the terminal, the PR comment and the editor's view.
import type { TunedCandidate, Tuning } from "../results/tuning.ts";
import { capitalised, formatInterval, signed } from "../score/wording.ts";

export function describeSettings({ settings }: TunedCandidate): string {
  return Object.entries(settings)
    .map(([name, value]) => `${name}=${value}`)
    .join(", ");
}

/** With a row of titles. Each key has a column, and the frontier is starred. */
export function tuningRows({ candidates, measure }: Tuning): string[][] {
  const time = (saved: number | null): string => (saved === null ? "n/a" : `${signed(-100 * saved, 0)}%`);
  return [
    [...Object.keys(candidates[0]?.settings ?? {}), "Time", capitalised(measure), "95% interval", "Result"],
    ...candidates.map(({ settings, timeSaved, delta, interval, state, frontier }) => [
      ...Object.values(settings),
      ...[time(timeSaved), signed(delta, 3), formatInterval(interval), state + (frontier ? " *" : "")],
    ]),
  ];
}

export const FRONTIER_NOTE = "* No other candidate is both faster and more accurate.";

export function tuningLines({ headline, notes, simulated }: Tuning): string[] {
  return [headline, ...notes, ...(simulated ? ["These captions came from the simulator."] : [])];
}

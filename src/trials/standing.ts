// What a trial's readings say so far.
import { halfWidth } from "../score/interval.ts";
import type { Reading, Symptom } from "./symptoms.ts";

/** `open` asks for more footage. `unsure` has had all that it gets. */
export type Standing = "loses" | "clear" | "open" | "unsure";

/** One-sided chances of error. */
interface Risks {
  /** At each early look, of clearing a trial that has the symptom in full. */
  wrongClear: number;
  /** Of finding a loss that is not there. An early look must be surer, since another can follow. */
  wrongLoss: { early: number; last: number };
}

/** The risks are those on the first symptom. */
export interface Patience extends Risks {
  mostLooks: number;
}

/** Further symptoms rest on few tries, and would seldom be cleared more strictly. */
const RISKS_ON_OTHERS: Risks = { wrongClear: 0.2, wrongLoss: { early: 0.002, last: 0.02 } };

export type Readings = { symptom: Pick<Symptom, "name" | "size">; reading: Reading | null }[];

function standingOn(
  size: number,
  reading: Reading | null,
  isLast: boolean,
  { wrongClear, wrongLoss }: Risks,
): Standing {
  if (!reading) return isLast ? "unsure" : "open";
  const { mean } = reading;
  if (mean > -size / 2) return isLast || mean - halfWidth(reading, wrongClear) > -size ? "clear" : "open";
  if (mean + halfWidth(reading, isLast ? wrongLoss.last : wrongLoss.early) < 0) return "loses";
  return isLast ? "unsure" : "open";
}

/** Whether it shows half of a symptom's loss or more, beyond chance or not. */
export function leansToLose(readings: Readings): boolean {
  return readings.some(({ symptom, reading }) => reading && reading.mean <= -symptom.size / 2);
}

export function standingOf(readings: Readings, looks: number, patience: Patience): Standing {
  const each = readings.map(({ symptom, reading }, at) =>
    standingOn(symptom.size, reading, looks >= patience.mostLooks, at === 0 ? patience : RISKS_ON_OTHERS),
  );
  return (["loses", "open", "unsure"] as const).find((standing) => each.includes(standing)) ?? "clear";
}

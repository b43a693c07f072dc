// What a trial's readings say so far.
import { halfWidth } from "../score/interval.ts";
import type { Reading, Symptom } from "./symptoms.ts";

/** `open` asks for more footage. `unsure` has had all that it gets. */
export type Standing = "loses" | "clear" | "open" | "unsure";

/** One-sided chances of error. Early looks must be surer, since another can follow. */
const LOSES = { early: 0.002, last: 0.02 };

/** Of clearing a trial early on a symptom other than the first. Those rest on few tries, and would seldom be settled. */
const WRONG_CLEAR_OF_OTHERS = 0.2;

export interface Patience {
  mostLooks: number;
  /** The chance at each early look of clearing a trial that has the first symptom in full. */
  wrongClear: number;
}

export type Readings = { symptom: Pick<Symptom, "name" | "size">; reading: Reading | null }[];

function standingOn(size: number, reading: Reading | null, isLast: boolean, wrongClear: number): Standing {
  if (!reading) return isLast ? "unsure" : "open";
  const { mean } = reading;
  if (mean > -size / 2) return isLast || mean - halfWidth(reading, wrongClear) > -size ? "clear" : "open";
  if (mean + halfWidth(reading, isLast ? LOSES.last : LOSES.early) < 0) return "loses";
  return isLast ? "unsure" : "open";
}

/** Whether it shows half of a symptom's loss or more, beyond chance or not. */
export function leansToLose(readings: Readings): boolean {
  return readings.some(({ symptom, reading }) => reading && reading.mean <= -symptom.size / 2);
}

export function standingOf(readings: Readings, looks: number, { mostLooks, wrongClear }: Patience): Standing {
  const each = readings.map(({ symptom, reading }, at) =>
    standingOn(symptom.size, reading, looks >= mostLooks, at === 0 ? wrongClear : WRONG_CLEAR_OF_OTHERS),
  );
  return (["loses", "open", "unsure"] as const).find((standing) => each.includes(standing)) ?? "clear";
}

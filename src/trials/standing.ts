// What a trial's readings say so far.
import { halfWidth } from "../score/interval.ts";
import type { Reading, Symptom } from "./symptoms.ts";

/** `open` asks for more footage. `unsure` has had all that it gets. */
export type Standing = "loses" | "clear" | "open" | "unsure";

const MOST_LOOKS = 3;
/** One-sided chances of error. Early looks must be surer, since another can follow. */
const LOSES = { early: 0.002, last: 0.02 };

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

/** `wrongClear` is the chance at each early look of clearing a trial that has a symptom in full. */
export function standingOf(readings: Readings, looks: number, wrongClear: number): Standing {
  const each = readings.map(({ symptom, reading }) =>
    standingOn(symptom.size, reading, looks >= MOST_LOOKS, wrongClear),
  );
  return (["loses", "open", "unsure"] as const).find((standing) => each.includes(standing)) ?? "clear";
}

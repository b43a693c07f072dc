import type { ArmName, Span } from "../captions/types.ts";
import { mean, sum } from "../platform/arithmetic.ts";
import { meanOfDefined } from "./chunk.ts";
import { lossChance, signChance } from "./paired.ts";
import { counted } from "./wording.ts";

export interface Catch {
  /** In how many of the tries. */
  caught: number;
  /** How many of the incident's windows told it, as a mean over the tries. */
  windows: number;
  /** How many of its windows had passed before the first that told it. Null where none did. */
  windowsLate: number | null;
  /** From the incident's start to the end of the first chunk that told it, which is when an alert can go out. */
  secondsToAlert: number | null;
}

/** One true incident, however many chunks it spans, and how each arm did on it. */
export interface TriedIncident extends Record<ArmName, Catch> {
  scene: string;
  /** The chunk to look at: the first in which the arms part ways on it, or else its first. */
  chunk: number;
  type: string;
  description: string;
  time: Span | null;
  tries: number;
  /** A run of GT's yeses, which nobody has said to be one incident. Losing any of its windows may lose one. */
  mayBeSeveral?: boolean;
}

/** Joins one incident's tries from several repeats. */
export function poolTries(tries: [TriedIncident, ...TriedIncident[]]): TriedIncident {
  const pooled = (arm: ArmName): Catch => ({
    caught: sum(tries.map((one) => one[arm].caught)),
    windows: mean(tries.map((one) => one[arm].windows)),
    windowsLate: meanOfDefined(tries.map((one) => one[arm].windowsLate)),
    secondsToAlert: meanOfDefined(tries.map((one) => one[arm].secondsToAlert)),
  });
  return { ...tries[0], tries: tries.length, ref: pooled("ref"), hyp: pooled("hyp") };
}

/** Repeats may be copies of each other, so together they count as one try. */
export function catches(incident: TriedIncident, arm: ArmName): boolean {
  return incident[arm].caught * 2 >= incident.tries;
}

function caughtOnlyBy(arm: ArmName, incidents: TriedIncident[]): TriedIncident[] {
  return incidents.filter((incident) => catches(incident, arm) && !catches(incident, arm === "ref" ? "hyp" : "ref"));
}

/** Those that HYP loses outright and, where it catches less in all, each that it catches less often. */
export function lostIncidents(incidents: TriedIncident[]): TriedIncident[] {
  const catchesLess = sum(incidents.map(({ ref, hyp }) => ref.caught - hyp.caught)) > 0;
  const outright = new Set(caughtOnlyBy("ref", incidents));
  return incidents.filter(
    (one) =>
      outright.has(one) ||
      (one.mayBeSeveral && one.hyp.windows < one.ref.windows) ||
      (catchesLess && one.hyp.caught < one.ref.caught),
  );
}

/** Whether `arm` catches fewer incidents than chance explains. */
export function catchesFewer(arm: ArmName, incidents: TriedIncident[], errorRate: number): boolean {
  const other = arm === "ref" ? "hyp" : "ref";
  const [lost, gained] = [caughtOnlyBy(other, incidents).length, caughtOnlyBy(arm, incidents).length];
  // A few long incidents are few tries, but each of their windows is one more.
  const extraWindows = (a: ArmName, b: ArmName): number =>
    Math.round(sum(incidents.map((one) => Math.max(0, one[a].windows - one[b].windows))));
  const byWindow = signChance(extraWindows(other, arm), extraWindows(arm, other));
  return lossChance(lost, gained, incidents.length) < 0.8 * errorRate || byWindow < 0.2 * errorRate;
}

export function describeCatches(incidents: TriedIncident[]): string {
  const caught = (arm: ArmName): number => incidents.filter((incident) => catches(incident, arm)).length;
  const windows = (arm: ArmName): number => Math.round(sum(incidents.map((incident) => incident[arm].windows)));
  const spansWindows = incidents.some(({ ref, hyp }) => Math.max(ref.windows, hyp.windows) > 1);
  const inWindows = spansWindows ? ` (in ${windows("ref")} and ${counted(windows("hyp"), "window")})` : "";
  return `REF caught ${caught("ref")} of ${counted(incidents.length, "incident")}, and HYP ${caught("hyp")}${inWindows}`;
}

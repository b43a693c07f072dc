import type { ArmName, Span } from "../captions/types.ts";
import { mean, sum } from "../platform/arithmetic.ts";
import { meanOfDefined } from "./chunk.ts";
import { lossChance, signChance } from "./paired.ts";
import { counted } from "./wording.ts";

const FEW_TRIES = 6;
/** A loss over all incidents that chance would give less often than this stands in the way of a pass. */
const DOUBT = 0.03;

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

/** How the arms did in windows that were shifted off the scene's own chunks, and captured for this alone. */
export interface ShiftedTries extends Record<ArmName, number> {
  tries: number;
  /** In how many both arms told it. */
  both: number;
}

/** One true incident, however many chunks it spans, and how each arm did on it. */
export interface TriedIncident extends Record<ArmName, Catch> {
  scene: string;
  /** The chunk to look at: the first in which the arms part ways on it, or else its first. */
  chunk: number;
  type: string;
  description: string;
  time: Span | null;
  /** In the scene's own chunks: one for each repeat. */
  tries: number;
  shifted?: ShiftedTries;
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

/** Where REF never catches it in a shifted window, those windows cannot show that HYP does as well. */
function tellingTries({ shifted }: TriedIncident): ShiftedTries | null {
  return shifted && shifted.ref > 0 ? shifted : null;
}

/** All the evidence on an incident. Its repeats count as one try together. */
function tally(incident: TriedIncident): { tries: number; lost: number; gained: number } {
  const { tries, ref, hyp, both } = tellingTries(incident) ?? { tries: 0, ref: 0, hyp: 0, both: 0 };
  const own = (incident.ref.caught - incident.hyp.caught) / incident.tries;
  return { tries: tries + 1, lost: ref - both + Math.max(0, own), gained: hyp - both + Math.max(0, -own) };
}

/** Whether HYP missed it in at least half of the tries more than REF did. */
export function looksLost(incident: TriedIncident): boolean {
  const { tries, lost, gained } = tally(incident);
  return 2 * (lost - gained) >= tries;
}

function chanceOverAllTries(incidents: TriedIncident[], arm: ArmName = "hyp"): number {
  const [lost, gained] = (["lost", "gained"] as const).map((way) =>
    Math.round(sum(incidents.map((one) => tally(one)[way]))),
  ) as [number, number];
  return arm === "hyp" ? signChance(lost, gained) : signChance(gained, lost);
}

/** Whether HYP catches less over all incidents, by more than chance usually gives. */
export function looksWeaker(incidents: TriedIncident[], doubt = DOUBT): boolean {
  return incidents.some(tellingTries)
    ? chanceOverAllTries(incidents) < doubt
    : sum(incidents.map(({ ref, hyp }) => ref.caught - hyp.caught)) > 0;
}

/** Those that HYP loses outright and, where it catches less in all, each that it catches less often. */
export function lostIncidents(incidents: TriedIncident[]): TriedIncident[] {
  const catchesLess = looksWeaker(incidents);
  return incidents.filter((one) => {
    const { tries, lost, gained } = tally(one);
    // Among many tries, exactly half is what an equal pair gives too often.
    const isLost = tries > FEW_TRIES ? 2 * (lost - gained) > tries : looksLost(one);
    return isLost || (one.mayBeSeveral && one.hyp.windows < one.ref.windows) || (catchesLess && lost > gained);
  });
}

/** Whether `arm` catches fewer incidents than chance explains. */
export function catchesFewer(arm: ArmName, incidents: TriedIncident[], errorRate: number): boolean {
  if (incidents.some(tellingTries)) {
    const losesOne = incidents
      .map(tally)
      .some(
        ({ tries, lost, gained }) =>
          arm === "hyp" &&
          lossChance(Math.floor(lost), Math.ceil(gained), tries) < (0.5 * errorRate) / incidents.length,
      );
    return losesOne || chanceOverAllTries(incidents, arm) < 0.5 * errorRate;
  }
  const other = arm === "ref" ? "hyp" : "ref";
  const [lost, gained] = [caughtOnlyBy(other, incidents).length, caughtOnlyBy(arm, incidents).length];
  // A few long incidents are few tries, but each of their windows is one more.
  const extraWindows = (a: ArmName, b: ArmName): number =>
    Math.round(sum(incidents.map((one) => Math.max(0, one[a].windows - one[b].windows))));
  const byWindow = signChance(extraWindows(other, arm), extraWindows(arm, other));
  return lossChance(lost, gained, incidents.length) < 0.8 * errorRate || byWindow < 0.2 * errorRate;
}

/** In how many of all its tries each arm caught it. */
export function allTries({ tries, ref, hyp, shifted }: TriedIncident): Omit<ShiftedTries, "both"> {
  return {
    tries: tries + (shifted?.tries ?? 0),
    ref: ref.caught + (shifted?.ref ?? 0),
    hyp: hyp.caught + (shifted?.hyp ?? 0),
  };
}

export function describeTries(incident: TriedIncident): string {
  const { tries, ref, hyp } = allTries(incident);
  return `The old config caught it ${ref} of ${counted(tries, "time")}, the new one ${hyp} of ${tries}`;
}

export function describeCatches(incidents: TriedIncident[]): string {
  if (incidents.some(tellingTries)) {
    const total = (part: "tries" | ArmName): number => sum(incidents.map((incident) => allTries(incident)[part]));
    return `in ${total("tries")} tries of ${counted(incidents.length, "incident")}, REF caught ${total("ref")} and HYP ${total("hyp")}`;
  }
  const caught = (arm: ArmName): number => incidents.filter((incident) => catches(incident, arm)).length;
  const windows = (arm: ArmName): number => Math.round(sum(incidents.map((incident) => incident[arm].windows)));
  const spansWindows = incidents.some(({ ref, hyp }) => Math.max(ref.windows, hyp.windows) > 1);
  const inWindows = spansWindows ? ` (in ${windows("ref")} and ${counted(windows("hyp"), "window")})` : "";
  return `REF caught ${caught("ref")} of ${counted(incidents.length, "incident")}, and HYP ${caught("hyp")}${inWindows}`;
}

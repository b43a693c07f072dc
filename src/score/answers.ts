import { ARMS, type ArmName } from "../captions/types.ts";
import { sum } from "../platform/arithmetic.ts";
import { meanOfDefined, type ScoredChunk } from "./chunk.ts";
import { catches, catchesFewer, describeCatches, type TriedIncident } from "./incidents.ts";
import { lossErrorRate } from "./looks.ts";
import { type FoundLoss, groundsOf } from "./losses.ts";
import { hasMoreFaults, signChance } from "./paired.ts";
import type { Grounds, Verdict } from "./types.ts";
import { counted } from "./wording.ts";

export interface AnswerMeasures {
  caught: number;
  /** Windows with an alert and no incident. */
  falseAlarms: number;
  falseAlarmsAnHour: number | null;
  /** The mean over the incidents that both arms caught, so that losing a slow one gains nothing. */
  secondsToAlert: number | null;
  unanswered: number;
}

export interface AnswerSummary extends Record<ArmName, AnswerMeasures> {
  incidents: number;
  windows: number;
  /** Of footage. Null where the chunks have no times. */
  seconds: number | null;
}

export interface AnswerEvidence {
  /** Which look at the replies this is; see `looks.ts`. */
  look: number;
  /** The common windows of all scenes, averaged over the repeats. */
  chunks: ScoredChunk[];
  incidents: TriedIncident[];
  /** Windows in which the arms differ and GT says nothing. */
  unscored: number;
  obstacles: string[];
}

/** The 5% chance of calling an equal pair worse, shared among the measures. */
const ERROR_SHARES = { incidents: 0.02, falseAlarms: 0.015, unanswered: 0.005, delay: 0.01 };
/** With no difference in this many windows, the arms differ in fewer than 1 of 20, at 95% confidence. */
export const FEWEST_WINDOWS = 60;

function caughtByBoth(incidents: TriedIncident[]): TriedIncident[] {
  return incidents.filter((incident) => ARMS.every((arm) => catches(incident, arm)));
}

export function summariseAnswers(chunks: ScoredChunk[], incidents: TriedIncident[]): AnswerSummary {
  const lengths = chunks.flatMap(({ window }, at) => {
    const before = chunks[at - 1]?.window;
    // What overlaps the window before is counted there. An earlier start opens another scene.
    return window
      ? window.end - (before && before.start < window.start ? Math.max(window.start, before.end) : window.start)
      : [];
  });
  const seconds = lengths.length === chunks.length ? sum(lengths) : null;
  const measures = (arm: ArmName): AnswerMeasures => {
    const falseAlarms = sum(chunks.map((chunk) => chunk[arm].falseAlarms));
    return {
      caught: incidents.filter((incident) => catches(incident, arm)).length,
      falseAlarms,
      falseAlarmsAnHour: seconds ? (falseAlarms * 3600) / seconds : null,
      secondsToAlert: meanOfDefined(caughtByBoth(incidents).map((incident) => incident[arm].secondsToAlert)),
      unanswered: sum(chunks.map((chunk) => chunk[arm].collapsed)),
    };
  };
  return { incidents: incidents.length, windows: chunks.length, seconds, ref: measures("ref"), hyp: measures("hyp") };
}

/** In common windows, since a longer chunk alerts later by its nature and not by any fault. */
function alertsLater(incidents: TriedIncident[], errorRate: number): boolean {
  const delays = caughtByBoth(incidents).map(({ ref, hyp }) => (hyp.windowsLate ?? 0) - (ref.windowsLate ?? 0));
  const [later, sooner] = [delays.filter((delay) => delay > 0), delays.filter((delay) => delay < 0)];
  return signChance(later.length, sooner.length) < errorRate;
}

function findLosses({ chunks, incidents, look }: AnswerEvidence, { ref, hyp }: AnswerSummary): FoundLoss[] {
  const rate = (test: keyof typeof ERROR_SHARES): number => lossErrorRate(ERROR_SHARES[test], look);
  const found: FoundLoss[] = [];
  if (catchesFewer("hyp", incidents, rate("incidents")))
    found.push(["incidents", `HYP loses incidents beyond chance: ${describeCatches(incidents)}.`]);
  if (hasMoreFaults("hyp", chunks, "falseAlarms", rate("falseAlarms")))
    found.push([
      "falseAlarms",
      `HYP raises more false alarms than chance explains: ${counted(hyp.falseAlarms, "window")}, against REF's ${Number(ref.falseAlarms.toFixed(1))}.`,
    ]);
  if (hasMoreFaults("hyp", chunks, "collapsed", rate("unanswered")))
    found.push([
      "collapsed",
      `HYP's replies hold no answer more often than chance explains: ${counted(hyp.unanswered, "window")}, against REF's ${Number(ref.unanswered.toFixed(1))}.`,
    ]);
  if (alertsLater(incidents, rate("delay")))
    found.push(["delay", "HYP's first alert comes later than REF's more often than chance explains."]);
  return found;
}

function whatIsMissing({ unscored }: AnswerEvidence, { windows }: AnswerSummary): string[] {
  const missing: string[] = [];
  if (windows < FEWEST_WINDOWS)
    missing.push(
      `Only ${counted(windows, "window")} could be compared, and a pass needs ${FEWEST_WINDOWS}. Add footage.`,
    );
  if (unscored > 0)
    missing.push(
      `The ground truth has no answer for ${counted(unscored, "window")} in which the two configs differ. Mend it, or give labels.`,
    );
  return missing;
}

/** The verdict on yes-or-no replies. Each lost incident and excess fault is among the obstacles until it is accepted. */
export function decideAnswers(evidence: AnswerEvidence): { verdict: Verdict; reasons: string[]; grounds: Grounds } {
  const { chunks, incidents, obstacles } = evidence;
  const summary = summariseAnswers(chunks, incidents);
  const grounds = groundsOf(findLosses(evidence, summary));
  if (grounds.losses.length > 0) return { verdict: "worse", reasons: grounds.statistics, grounds };
  const missing = [...obstacles, ...whatIsMissing(evidence, summary)];
  if (missing.length > 0) return { verdict: "inconclusive", reasons: missing, grounds };
  const pass = (verdict: Verdict, reason: string): ReturnType<typeof decideAnswers> => ({
    verdict,
    reasons: [reason],
    grounds: { ...grounds, statistics: [reason] },
  });
  if (catchesFewer("ref", incidents, ERROR_SHARES.incidents))
    return pass("improved", `HYP gains incidents beyond chance: ${describeCatches(incidents)}.`);
  if (hasMoreFaults("ref", chunks, "falseAlarms", ERROR_SHARES.falseAlarms))
    return pass("improved", "HYP raises fewer false alarms than chance explains.");
  const reason = `${describeCatches(incidents)}. In ${counted(summary.windows, "window")}, no lost incident or extra false alarm is left open.`;
  return pass("unchanged", reason);
}

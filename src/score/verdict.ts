import { sum } from "../platform/arithmetic.ts";
import { catchesFewer, describeCatches, type TriedIncident } from "./incidents.ts";
import { chunksToRuleOut, type Estimate, halfWidth, interval95 } from "./interval.ts";
import { hasMoreFaults } from "./paired.ts";
import { estimateDelta, estimateFaultDelta, perMeasure, type SceneChunks } from "./totals.ts";
import type { Measure, Thresholds, Verdict } from "./types.ts";
import { capitalised, counted, formatInterval, MEASURE_NAMES, signed } from "./wording.ts";

export interface Evidence {
  /** In name order. */
  scenes: (SceneChunks & { name: string })[];
  /** Chunks whose captions differ and that have no score. */
  unscored: number;
  /** Whether REF and HYP wrote the same text throughout. */
  identical: boolean;
  /** Causes that rule out a pass, whatever the scores. */
  obstacles: string[];
  thresholds: Thresholds;
  /** Given where prose or people's labels take part. Exact tests then stand in for those on CRITICAL_EVENTS. */
  incidents?: TriedIncident[] | undefined;
}

export interface Decision {
  verdict: Verdict;
  reasons: string[];
  estimates: Record<Measure, Estimate | null>;
  worseScenes: string[];
}

/** The 5% chance of calling an equal pair worse, shared among all that can make that call. Scenes split their part. */
const ERROR_SHARES = {
  combined: 0.02,
  entityF1: 0.005,
  eventF1: 0.005,
  criticalEventF1: 0.005,
  falseAlarms: 0.0025,
  collapsed: 0.0025,
  scenes: 0.01,
};
export const FEWEST_CHUNKS_FOR_UNCHANGED = 60;
const GUARD_MARGIN = 0.08;
/** Below this, even a gain in every chunk happens by chance more than 2.5% of the time. */
const FEWEST_CHUNKS_FOR_IMPROVED = 6;
const ROUNDING = 1e-9;

function isLoss(estimate: Estimate | null, errorRate: number, noiseFloor: number): estimate is Estimate {
  return (
    estimate !== null && estimate.mean <= ROUNDING - noiseFloor && estimate.mean + halfWidth(estimate, errorRate) < 0
  );
}

function describe(estimate: Estimate): string {
  return `${signed(estimate.mean, 3)} (95% interval ${formatInterval(interval95(estimate))})`;
}

function findLosses(
  { scenes, incidents, thresholds: { noiseFloor } }: Evidence,
  estimates: Decision["estimates"],
): Omit<Decision, "verdict" | "estimates"> {
  const reasons: string[] = [];
  if (incidents && catchesFewer("hyp", incidents, ERROR_SHARES.criticalEventF1))
    reasons.push(`HYP loses incidents beyond chance: ${describeCatches(incidents)}.`);
  for (const measure of ["combined", "entityF1", "eventF1", "criticalEventF1"] as const) {
    const estimate = incidents && measure === "criticalEventF1" ? null : estimates[measure];
    if (isLoss(estimate, ERROR_SHARES[measure], noiseFloor)) {
      reasons.push(`${capitalised(MEASURE_NAMES[measure])} fell beyond chance: ${describe(estimate)}.`);
    }
  }
  for (const [fault, name] of [
    ["falseAlarms", "false alarms"],
    ["collapsed", "collapsed captions"],
  ] as const) {
    const estimate = estimateFaultDelta(scenes, fault);
    const isBeyondChance =
      incidents && fault === "falseAlarms"
        ? hasMoreFaults(
            "hyp",
            scenes.flatMap(({ observed }) => observed),
            fault,
            ERROR_SHARES[fault],
          )
        : isLoss(estimate, ERROR_SHARES[fault], noiseFloor);
    if (estimate && isBeyondChance) {
      reasons.push(`HYP has more ${name} than chance explains: ${signed(-100 * estimate.mean, 1)} in 100 chunks.`);
    }
  }
  const worseScenes: string[] = [];
  const scored = scenes.filter((scene) => scene.scored.length > 0);
  for (const scene of scored) {
    // A lone scene is the total, which has had its test.
    const [estimate, errorRate] =
      scored.length === 1
        ? [estimates.combined, ERROR_SHARES.combined]
        : [estimateDelta([scene], "combined"), ERROR_SHARES.scenes / scored.length];
    if (!isLoss(estimate, errorRate, noiseFloor)) continue;
    worseScenes.push(scene.name);
    if (scored.length > 1) reasons.push(`Scene ${scene.name} fell beyond chance: ${describe(estimate)}.`);
  }
  return { reasons, worseScenes };
}

interface Guard {
  measure: Measure;
  estimate: Estimate | null;
  margin: number;
}

function guards({ thresholds: { margin } }: Evidence, estimates: Decision["estimates"]): Guard[] {
  return (["combined", "entityF1", "eventF1"] as const).map((measure) => ({
    measure,
    estimate: estimates[measure],
    margin: measure === "combined" ? margin : Math.max(margin, GUARD_MARGIN),
  }));
}

/** The pass that the scores earn if `lostChunks` further chunks each turn out to be a total loss. */
function passFor(
  evidence: Evidence,
  estimates: Decision["estimates"],
  chunks: number,
  lostChunks: number,
): Verdict | null {
  const atWorst = (value: number): number => (value * chunks - lostChunks) / (chunks + lostChunks);
  const lowerBound = (estimate: Estimate | null): number => (estimate ? atWorst(interval95(estimate)[0]) : -Infinity);
  const gain = atWorst(estimates.combined?.mean ?? 0);
  // A large gain on one axis must not carry a likely loss on another past the guards.
  const hidesLoss = guards(evidence, estimates).some(
    ({ estimate, margin }) => (estimate?.mean ?? 0) <= ROUNDING - margin,
  );
  if (
    chunks >= FEWEST_CHUNKS_FOR_IMPROVED &&
    !hidesLoss &&
    lowerBound(estimates.combined) > 0 &&
    gain >= evidence.thresholds.noiseFloor - ROUNDING
  ) {
    return "improved";
  }
  const ruledOut = guards(evidence, estimates).every(
    ({ estimate, margin }) => lowerBound(estimate) > ROUNDING - margin,
  );
  return ruledOut && chunks >= FEWEST_CHUNKS_FOR_UNCHANGED ? "unchanged" : null;
}

function whatWouldSettle(evidence: Evidence, estimates: Decision["estimates"], chunks: number): string[] {
  if (chunks === 0) return ["No chunk could be scored."];
  const reasons: string[] = [];
  let needed = FEWEST_CHUNKS_FOR_UNCHANGED;
  for (const { measure, estimate, margin } of guards(evidence, estimates)) {
    if (!estimate || interval95(estimate)[0] > ROUNDING - margin) continue;
    reasons.push(
      `${capitalised(MEASURE_NAMES[measure])} is ${describe(estimate)}, which does not rule out a loss of ${margin}.`,
    );
    // Whichever is nearer: ruling the margin out, or showing that the loss is real.
    const distance = Math.max(margin + estimate.mean, -estimate.mean);
    needed = Math.max(needed, chunks + 1, chunksToRuleOut(distance, estimate.standardError * Math.sqrt(chunks)));
  }
  if (chunks < FEWEST_CHUNKS_FOR_UNCHANGED) {
    reasons.push(
      `Only ${counted(chunks, "chunk")} could be scored, and "unchanged" needs ${FEWEST_CHUNKS_FOR_UNCHANGED}.`,
    );
  }
  const repeats =
    chunks >= FEWEST_CHUNKS_FOR_UNCHANGED
      ? ` or, if the spread is run-to-run noise, ${Math.ceil(needed / chunks)} times the repeats,`
      : "";
  return [...reasons, `About ${counted(needed - chunks, "more chunk")} (${needed} in all)${repeats} should settle it.`];
}

function passReason(verdict: Verdict, evidence: Evidence, combined: Estimate | null): string {
  if (!combined || evidence.identical) return "REF and HYP wrote identical captions.";
  if (verdict === "improved") return `Combined rose beyond chance: ${describe(combined)}.`;
  const { margin } = evidence.thresholds;
  return `The intervals rule out a loss of ${margin} in combined, and of ${Math.max(margin, GUARD_MARGIN)} in entity and event F1.`;
}

function scoreAlike(scenes: SceneChunks[]): boolean {
  return scenes.every(({ scored }) => scored.every(({ ref, hyp }) => ref.combined === hyp.combined));
}

export function decide(evidence: Evidence): Decision {
  const { scenes, unscored, obstacles } = evidence;
  const estimates = perMeasure((measure) => estimateDelta(scenes, measure));
  const { reasons, worseScenes } = findLosses(evidence, estimates);
  const result = (verdict: Verdict, why: string[]): Decision => ({ verdict, reasons: why, estimates, worseScenes });
  if (reasons.length > 0) return result("worse", reasons);

  const chunks = sum(scenes.map(({ scored }) => scored.length));
  // Between identical captions any gain is the judge's own noise.
  const cap = (verdict: Verdict | null): Verdict | null => (verdict && evidence.identical ? "unchanged" : verdict);
  const same = evidence.identical && chunks > 0 && scoreAlike(scenes);
  const onScores = same ? "unchanged" : cap(passFor(evidence, estimates, chunks, 0));
  if (!onScores) return result("inconclusive", [...obstacles, ...whatWouldSettle(evidence, estimates, chunks)]);

  const atWorst = unscored === 0 ? onScores : cap(passFor(evidence, estimates, chunks, unscored));
  const missing = `Missing judgements could turn the result: ${counted(unscored, "chunk")} of ${chunks + unscored} without a score. Mend the problems listed, then judge again.`;
  if (!atWorst || obstacles.length > 0) return result("inconclusive", atWorst ? obstacles : [...obstacles, missing]);
  return result(atWorst, [passReason(atWorst, evidence, estimates.combined)]);
}

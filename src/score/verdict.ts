import { sum } from "../platform/arithmetic.ts";
import { chunksToRuleOut, type Estimate, halfWidth } from "./interval.ts";
import { passErrorRate } from "./looks.ts";
import {
  describeEstimate,
  type Estimates,
  findLosses,
  type Guard,
  groundsOf,
  guardsOf,
  ROUNDING,
  type Sample,
} from "./losses.ts";
import { differences, estimateDelta, perFigure } from "./totals.ts";
import type { Grounds, Verdict } from "./types.ts";
import { capitalised, counted } from "./wording.ts";

export interface Evidence extends Sample {
  /** Chunks whose captions differ and that have no score. */
  unscored: number;
  /** Whether REF and HYP wrote the same text throughout. */
  identical: boolean;
  /** Causes that rule out a pass, whatever the scores. */
  obstacles: string[];
}

export interface Decision {
  verdict: Verdict;
  reasons: string[];
  grounds: Grounds;
  estimates: Estimates;
  worseScenes: string[];
  /** False while the scores neither show a loss nor rule one out, so that more footage would help. */
  isSettled: boolean;
}

export const FEWEST_CHUNKS_FOR_UNCHANGED = 60;
const GUARD_MARGIN = 0.08;
/** Below this, even a gain in every chunk happens by chance more than 2.5% of the time. */
const FEWEST_CHUNKS_FOR_IMPROVED = 6;

/** A loss that a pass must rule out. `width` is how far below its estimate the truth may lie. */
interface Limit extends Guard {
  margin: number;
  width: number;
}

type Guards = ReturnType<typeof guardsOf>;

function limitsOf(
  { thresholds: { margin }, look }: Evidence,
  { score, entityF1, eventF1 }: Guards,
): [Limit, ...Limit[]] {
  const limit = (guard: Guard, loss: number, errorRate?: number): Limit => ({
    ...guard,
    margin: loss,
    width: guard.estimate ? halfWidth(guard.estimate, errorRate) : Infinity,
  });
  return [
    limit(score, margin, passErrorRate(look)),
    ...[entityF1, eventF1].map((guard) => limit(guard, Math.max(margin, GUARD_MARGIN))),
  ];
}

/** A large gain on one measure must not carry a likely loss on another past the limits. */
function likelyLosses({ thresholds: { margin } }: Evidence, guards: Guards): Guard[] {
  return Object.values(guards).filter(
    ({ estimate }) => (estimate?.mean ?? 0) <= ROUNDING - Math.max(margin, GUARD_MARGIN),
  );
}

/** The pass that the scores earn if `lostChunks` further chunks each turn out to be a total loss. */
function passFor(evidence: Evidence, guards: Guards, chunks: number, lostChunks: number): Verdict | null {
  if (likelyLosses(evidence, guards).length > 0) return null;
  const atWorst = (value: number): number => (value * chunks - lostChunks) / (chunks + lostChunks);
  const lowerBound = ({ estimate, width }: Limit): number => (estimate ? atWorst(estimate.mean - width) : -Infinity);
  const limits = limitsOf(evidence, guards);
  const gains =
    lowerBound(limits[0]) > 0 && atWorst(limits[0].estimate?.mean ?? 0) >= evidence.thresholds.noiseFloor - ROUNDING;
  if (gains && chunks >= FEWEST_CHUNKS_FOR_IMPROVED) return "improved";
  const ruledOut = limits.every((limit) => lowerBound(limit) > ROUNDING - limit.margin);
  return ruledOut && chunks >= FEWEST_CHUNKS_FOR_UNCHANGED ? "unchanged" : null;
}

function whatWouldSettle(evidence: Evidence, guards: Guards, chunks: number): Grounds {
  if (chunks === 0) return { losses: [], moreChunks: 0, statistics: ["No chunk could be scored."] };
  const limits = limitsOf(evidence, guards).filter(
    ({ estimate, width, margin }) => estimate && estimate.mean - width <= ROUNDING - margin,
  );
  const recall = likelyLosses(evidence, guards).filter(({ name }) => !limits.some((limit) => limit.name === name));
  const reasons: string[] = [];
  let needed = FEWEST_CHUNKS_FOR_UNCHANGED;
  for (const { name, estimate, margin } of [
    ...limits,
    ...recall.map((guard) => ({ ...guard, margin: GUARD_MARGIN })),
  ]) {
    const { mean, standardError } = estimate as Estimate;
    const allowing = evidence.look > 1 && name === guards.score.name ? ` after ${evidence.look} looks` : "";
    reasons.push(
      `${capitalised(name)} is ${describeEstimate(estimate as Estimate, chunks)}, which does not rule out a loss of ${margin}${allowing}.`,
    );
    // Whichever is nearer: ruling the margin out, or showing that the loss is real.
    const distance = Math.max(margin + mean, -mean);
    needed = Math.max(needed, Math.ceil(chunks * 1.25), chunksToRuleOut(distance, standardError * Math.sqrt(chunks)));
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
  reasons.push(`About ${counted(needed - chunks, "more chunk")} (${needed} in all)${repeats} should settle it.`);
  return { losses: [], moreChunks: needed - chunks, statistics: reasons };
}

function passReason(verdict: Verdict, evidence: Evidence, score: Estimate | null, chunks: number): string {
  if (!score || evidence.identical) return "REF and HYP wrote identical captions.";
  if (verdict === "improved") return `The score rose beyond chance: ${describeEstimate(score, chunks)}.`;
  const { margin } = evidence.thresholds;
  return `The intervals rule out a loss of ${margin} in the score, and of ${Math.max(margin, GUARD_MARGIN)} in entity and event F1.`;
}

export function decide(evidence: Evidence): Decision {
  const { scenes, unscored, obstacles, identical } = evidence;
  const estimates = perFigure((figure) => estimateDelta(scenes, figure));
  const guards = guardsOf(evidence, estimates);
  const { found, worseScenes } = findLosses(evidence, Object.values(guards));
  const result = (verdict: Verdict, others: string[], grounds = groundsOf([]), isSettled = true): Decision => ({
    verdict,
    reasons: [...others, ...grounds.statistics],
    grounds,
    estimates,
    worseScenes,
    isSettled,
  });
  if (found.length > 0) return result("worse", [], groundsOf(found));

  const chunks = sum(scenes.map(({ scored }) => scored.length));
  // Between identical captions any gain is the judge's own noise.
  const cap = (verdict: Verdict | null): Verdict | null => (verdict && identical ? "unchanged" : verdict);
  const same =
    identical && chunks > 0 && scenes.every(({ scored }) => differences(scored, "score").every((value) => value === 0));
  const onScores = same ? "unchanged" : cap(passFor(evidence, guards, chunks, 0));
  if (!onScores) return result("inconclusive", obstacles, whatWouldSettle(evidence, guards, chunks), false);

  const atWorst = unscored === 0 ? onScores : cap(passFor(evidence, guards, chunks, unscored));
  const missing = `Missing judgements could turn the result: ${counted(unscored, "chunk")} of ${chunks + unscored} without a score. Mend the problems listed, then judge again.`;
  if (!atWorst || obstacles.length > 0) return result("inconclusive", atWorst ? obstacles : [...obstacles, missing]);
  return result(atWorst, [], {
    ...groundsOf([]),
    statistics: [passReason(atWorst, evidence, estimates.score, chunks)],
  });
}

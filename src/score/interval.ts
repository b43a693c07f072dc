import tQuantile from "@stdlib/stats-base-dists-t-quantile";
import { mean, sum } from "../platform/arithmetic.ts";
import type { Interval } from "./types.ts";

export interface Estimate {
  mean: number;
  standardError: number;
  degreesOfFreedom: number;
}

const FEWEST_SAMPLES = 8;
/** Fewer equal samples than this do not show that the next would be equal too. */
const FEWEST_EQUAL_SAMPLES = 60;

function variance(values: readonly number[]): number {
  const centre = mean(values);
  return values.length < 2 ? 0 : sum(values.map((value) => (value - centre) ** 2)) / (values.length - 1);
}

function cosineTerms(count: number): number {
  // The tiny addend keeps an exact cube, such as 1,000, from rounding down.
  return Math.max(2, Math.floor(0.4 * count ** (2 / 3) + 1e-9));
}

/**
 * The squares of Σ values[i] · cos(angle · (i + 0.5)) for two angles. Goertzel's recurrence needs no cosine
 * for each value, and two of them at once cost the time of one.
 */
function cosinePower(values: Float64Array, firstAngle: number, secondAngle: number): [number, number] {
  const [firstStep, secondStep] = [2 * Math.cos(firstAngle), 2 * Math.cos(secondAngle)];
  let [first, firstBefore, second, secondBefore] = [0, 0, 0, 0];
  for (let index = values.length - 1; index >= 0; index--) {
    const value = values[index] as number;
    const nextFirst = value - firstBefore + firstStep * first;
    const nextSecond = value - secondBefore + secondStep * second;
    firstBefore = first;
    secondBefore = second;
    first = nextFirst;
    second = nextSecond;
  }
  return [
    ((first - firstBefore) * Math.cos(firstAngle / 2)) ** 2,
    ((second - secondBefore) * Math.cos(secondAngle / 2)) ** 2,
  ];
}

/**
 * The mean of differences in time order, with the equal-weighted cosine standard error, which allows for
 * correlated neighbours (Lazarus, Lewis, Stock and Watson, 2018). `repeatMeans`, each repeat's own mean, widen it.
 */
export function estimateMean(differences: readonly number[], repeatMeans: readonly number[] = []): Estimate | null {
  const count = differences.length;
  const terms = cosineTerms(count);
  if (count <= terms) return null;
  const centre = mean(differences);
  const centred = new Float64Array(differences).map((value) => value - centre);
  let power = 0;
  if (centred.some((value) => value !== 0)) {
    for (let term = 1; term <= terms; term += 2) {
      const [odd, even] = cosinePower(centred, (Math.PI * term) / count, (Math.PI * (term + 1)) / count);
      power += (2 / count) * (odd + (term < terms ? even : 0));
    }
  }
  const betweenRepeats = repeatMeans.length > 1 ? variance(repeatMeans) / repeatMeans.length : 0;
  return { mean: centre, standardError: Math.sqrt(power / terms / count + betweenRepeats), degreesOfFreedom: terms };
}

const quantiles = new Map<string, number>();

/** How far from the mean the truth may lie, on one side, with this chance of error. */
export function halfWidth({ standardError, degreesOfFreedom }: Omit<Estimate, "mean">, errorRate = 0.025): number {
  const key = `${errorRate} ${degreesOfFreedom}`;
  const quantile = quantiles.get(key) ?? tQuantile(1 - errorRate, degreesOfFreedom);
  quantiles.set(key, quantile);
  return standardError * quantile;
}

export function interval95(estimate: Estimate): Interval {
  const width = halfWidth(estimate);
  return [estimate.mean - width, estimate.mean + width];
}

/** The 95% interval of a difference of two scores, within the values that it can have. Null with too few samples. */
export function shownInterval(estimate: Estimate | null, samples: number): Interval | null {
  if (!estimate || samples < (estimate.standardError < 1e-9 ? FEWEST_EQUAL_SAMPLES : FEWEST_SAMPLES)) return null;
  const [low, high] = interval95(estimate);
  return [Math.max(-1, low), Math.min(1, high)];
}

/** The smallest loss that this many chunks rule out when the arms score alike. */
export function smallestLossRuledOut(chunks: number, chunkDeviation: number): number {
  return halfWidth({ standardError: chunkDeviation / Math.sqrt(chunks), degreesOfFreedom: cosineTerms(chunks) });
}

/** How many chunks it takes to rule out `loss` when the arms score alike. */
export function chunksToRuleOut(loss: number, chunkDeviation: number): number {
  let chunks = Math.max(3, Math.floor(((1.96 * chunkDeviation) / loss) ** 2));
  while (smallestLossRuledOut(chunks, chunkDeviation) > loss) chunks = Math.ceil(chunks * 1.02);
  return chunks;
}

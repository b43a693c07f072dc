import { munkres } from "munkres";

export type Pair = [left: number, right: number];

/**
 * The one-to-one pairing with the most pairs and, among those, the highest total fit.
 * `fit` is 0 where two items cannot pair, and otherwise at most 1.
 */
export function bestPairs<L, R>(left: readonly L[], right: readonly R[], fit: (left: L, right: R) => number): Pair[] {
  if (left.length === 0 || right.length === 0) return [];
  if (left.length === 1 && right.length === 1) return fit(left[0] as L, right[0] as R) > 0 ? [[0, 0]] : [];
  const fits = left.map((a) => right.map((b) => fit(a, b)));
  const pairBonus = Math.min(left.length, right.length);
  const costs = fits.map((row) => row.map((value) => (value > 0 ? -(pairBonus + value) : 0)));
  return munkres(costs).filter(([row, column]) => (fits[row]?.[column] ?? 0) > 0);
}

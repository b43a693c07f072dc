import { munkres } from "munkres";

export type Pair = [left: number, right: number];

/**
 * The one-to-one pairing with the most pairs and, among those, the highest total fit.
 * `fit` is 0 where two items cannot pair, and otherwise at most 1.
 */
export function bestPairs<L, R>(left: readonly L[], right: readonly R[], fit: (left: L, right: R) => number): Pair[] {
  if (left.length === 0 || right.length === 0) return [];
  const pairBonus = Math.min(left.length, right.length);
  const only: Pair[] = [];
  let isContested = false;
  const costs = left.map((a, row) =>
    right.map((b, column) => {
      const value = fit(a, b);
      if (!(value > 0)) return 0;
      isContested ||= only.some((pair) => pair[0] === row || pair[1] === column);
      if (!isContested) only.push([row, column]);
      return -(pairBonus + value);
    }),
  );
  return isContested ? munkres(costs).filter(([row, column]) => costs[row]?.[column] !== 0) : only;
}

/** Whether each item on the left can have a partner of its own, by augmenting paths. */
export function canPairAll<L, R>(
  left: readonly L[],
  right: readonly R[],
  fits: (left: L, right: R) => boolean,
): boolean {
  if (left.every((item, at) => at < right.length && fits(item, right[at] as R))) return true;
  if (left.length === 2 && right.length === 2)
    return fits(left[0] as L, right[1] as R) && fits(left[1] as L, right[0] as R);
  const partners = new Map<number, L>();
  const place = (item: L, tried: Set<number>): boolean => {
    const free = right.findIndex((other, at) => !partners.has(at) && fits(item, other));
    const taken = (other: R, at: number): boolean =>
      partners.has(at) && !tried.has(at) && fits(item, other) && place(partners.get(at) as L, tried.add(at));
    const at = free >= 0 ? free : right.findIndex(taken);
    if (at >= 0) partners.set(at, item);
    return at >= 0;
  };
  return left.every((item) => place(item, new Set()));
}

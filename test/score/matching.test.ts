import assert from "node:assert/strict";
import { bestPairs, canPairAll } from "../../src/captions/matching.ts";
import { seeded } from "../support/runs.ts";

/** The most pairs and, with those, the highest total, by trying every pairing. */
function best(fits: number[][], taken: number[] = []): [number, number] {
  const [row, ...rest] = fits;
  if (!row) return [0, 0];
  const options = row.flatMap((fit, column): [number, number][] => {
    if (fit === 0 || taken.includes(column)) return [];
    const [pairs, total] = best(rest, [...taken, column]);
    return [[pairs + 1, total + fit]];
  });
  return [best(rest, taken), ...options].sort((a, b) => b[0] - a[0] || b[1] - a[1])[0]!;
}

describe("pairing two lists", () => {
  it("agrees with trying every pairing", () => {
    const random = seeded(5);
    for (let trial = 0; trial < 500; trial++) {
      const [left, right] = [0, 1].map(() => [...Array(1 + Math.floor(random() * 5)).keys()]) as [number[], number[]];
      const density = random();
      const fits = left.map(() => right.map(() => (random() < density ? Math.ceil(random() * 8) / 8 : 0)));
      const pairs = bestPairs(left, right, (a, b) => fits[a]![b]!);
      const expected = best(fits);
      assert.deepEqual([pairs.length, pairs.reduce((total, [a, b]) => total + fits[a]![b]!, 0)], expected);
      assert.equal(
        canPairAll(left, right, (a, b) => fits[a]![b]! > 0),
        expected[0] === left.length,
      );
    }
  });
});

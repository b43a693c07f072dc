import assert from "node:assert/strict";
import fc from "fast-check";
import { mean } from "../../src/platform/arithmetic.ts";
import { findBlockingChunks } from "../../src/score/blocking.ts";
import { combine } from "../../src/score/chunk.ts";
import { chunksToRuleOut, estimateMean, interval95, smallestLossRuledOut } from "../../src/score/interval.ts";
import { estimateDelta, sceneAxes, sceneChunks, weightedAxes } from "../../src/score/totals.ts";
import { seeded } from "../support/runs.ts";
import { armWith, chunkWith, simulateScenes, verdictOn, verdictRates } from "./simulation.ts";

const LEVEL = armWith(0.5, 0.5, 0.5);
const near = (a: number, b: number) => assert.ok(Math.abs(a - b) < 1e-9, `${a} is not ${b}`);
const quiet = (chunks: number, shift: [number, number, number] = [0, 0, 0]) =>
  simulateScenes({ chunks, correlation: 0, deviation: 0.01, shift }, seeded(3));

describe("the interval", () => {
  it("follows the cosine formula", () => {
    const property = fc.property(
      fc.array(fc.double({ min: -1, max: 1, noNaN: true }), { minLength: 3, maxLength: 400, size: "max" }),
      (d) => {
        const n = d.length;
        const terms = Math.max(2, Math.floor(0.4 * Math.cbrt(n * n)));
        const c = (j: number) =>
          Math.sqrt(2 / n) * d.reduce((total, value, i) => total + value * Math.cos((Math.PI * j * (i + 0.5)) / n), 0);
        const estimate = estimateMean(d)!;
        near(estimate.standardError, Math.sqrt(mean(Array.from({ length: terms }, (_, j) => c(j + 1) ** 2)) / n));
        assert.equal(estimate.degreesOfFreedom, terms);
      },
    );
    fc.assert(property, { seed: 1 });
  });

  it("uses Student's t, and needs three chunks", () => {
    assert.equal(interval95({ mean: 0, standardError: 1, degreesOfFreedom: 2 })[1].toFixed(3), "4.303");
    assert.equal(estimateMean([0.1, 0.2]), null);
  });

  it("is centred on the reported delta, whichever axes the chunks define", () => {
    const score = fc.double({ min: 0, max: 1, noNaN: true });
    const pair = fc.tuple(score, score);
    const chunk = fc
      .tuple(pair, fc.option(pair, { freq: 2 }), fc.option(pair, { freq: 2 }))
      .map(([base, critical, interaction]) => {
        const [ref, hyp] = [0, 1].map((arm) => {
          const axes = armWith(base[arm]!, 0.3, 0.9, {
            criticalEventF1: critical?.[arm] ?? null,
            interactionF1: interaction?.[arm] ?? null,
          });
          return { ...axes, combined: combine(axes) };
        });
        return chunkWith(0, ref!, hyp!);
      });
    const property = fc.property(
      fc.array(fc.array(chunk, { minLength: 3 }), { minLength: 1, maxLength: 4 }),
      (scenes) => {
        const [ref, hyp] = (["ref", "hyp"] as const).map((arm) =>
          weightedAxes(scenes.map((chunks) => ({ weight: chunks.length, axes: sceneAxes(chunks, arm) }))),
        );
        for (const measure of ["combined", "criticalEventF1"] as const) {
          near(
            estimateDelta(
              scenes.map((chunks) => sceneChunks([chunks])),
              measure,
            )?.mean ?? 0,
            hyp![measure]! - ref![measure]!,
          );
        }
      },
    );
    fc.assert(property, { seed: 1 });
  });

  it("widens when repeats disagree", () => {
    const repeat = (gain: number) =>
      Array.from({ length: 30 }, (_, id) => chunkWith(id, LEVEL, armWith(0.5 + gain, 0.5 + gain, 0.5 + gain)));
    const estimate = estimateDelta([sceneChunks([repeat(0.1), repeat(-0.02)])], "combined")!;
    near(estimate.mean, 0.04);
    near(estimate.standardError, 0.06);
  });

  it("says how many chunks rule out a loss", () => {
    const chunks = chunksToRuleOut(0.03, 0.25);
    assert.ok(
      smallestLossRuledOut(chunks, 0.25) <= 0.03 && smallestLossRuledOut(Math.floor(chunks * 0.95), 0.25) > 0.03,
    );
  });
});

describe("the verdict", () => {
  it("needs 60 chunks to be unchanged, and says so", () => {
    assert.equal(verdictOn(quiet(60)).verdict, "unchanged");
    const { verdict, reasons } = verdictOn(quiet(50));
    assert.deepEqual([verdict, reasons.at(-1)], ["inconclusive", "About 10 more chunks (60 in all) should settle it."]);
  });

  it("ignores a sure difference below the noise floor", () => {
    for (const shift of [0.005, -0.005])
      assert.equal(verdictOn(quiet(600, [shift, shift, shift])).verdict, "unchanged");
    assert.equal(verdictOn(quiet(600, [0.02, 0.02, 0.02])).verdict, "improved");
  });

  it("is worse when a flat combined score hides a loss in one axis", () => {
    assert.match(verdictOn(quiet(100, [0, 0.1, -0.1])).reasons.join(), /^Event F1 fell/);
  });

  it("is not improved while a gain in entities covers a likely loss of events", () => {
    const chunks = Array.from({ length: 30 }, (_, id) => chunkWith(id, LEVEL, armWith(0.8, 1, id < 15 ? 0.3 : 0.5)));
    const { verdict, reasons } = verdictOn([chunks]);
    assert.deepEqual([verdict, /^Event F1 is -0.100/.test(reasons[0]!)], ["inconclusive", true]);
  });

  it("is worse when one scene falls and the others make up for it", () => {
    const { verdict, worseScenes } = verdictOn([...quiet(600, [0.01, 0.01, 0.01]), ...quiet(60, [-0.1, -0.1, -0.1])]);
    assert.deepEqual([verdict, worseScenes], ["worse", ["scene-10"]]);
  });

  for (const fault of ["falseAlarms", "collapsed"]) {
    it(`is worse on many more ${fault}`, () => {
      const chunks = Array.from({ length: 90 }, (_, id) =>
        chunkWith(id, LEVEL, { ...LEVEL, [fault]: Number(id % 3 === 0) }),
      );
      assert.equal(verdictOn([chunks]).verdict, "worse");
    });
  }

  it("is not decided by interaction F1 alone", () => {
    const chunks = Array.from({ length: 90 }, (_, id) =>
      chunkWith(id, { ...LEVEL, interactionF1: 0.5 }, { ...armWith(0.6, 0.5, 0.5), interactionF1: 0.4 }),
    );
    assert.equal(verdictOn([chunks]).verdict, "unchanged");
  });

  it("passes with a few missing judgements only if they could not turn it", () => {
    assert.equal(verdictOn(quiet(600), { unscored: 5 }).verdict, "unchanged");
    assert.match(verdictOn(quiet(600), { unscored: 25 }).reasons.join(), /Missing judgements could turn/);
  });

  it("names an obstacle in place of a pass, but never in place of worse", () => {
    assert.deepEqual(verdictOn(quiet(100), { obstacles: ["Not applied."] }).reasons, ["Not applied."]);
    assert.equal(verdictOn(quiet(100, [-0.1, -0.1, -0.1]), { obstacles: ["Not applied."] }).verdict, "worse");
  });

  // `npm run bench -- verdict` runs the whole grid.
  it("keeps its error rates where neighbours are most alike", () => {
    for (const chunks of [14, 98]) {
      const setting = { chunks, correlation: 0.6, deviation: 0.15 };
      assert.ok(verdictRates(setting, 1000).worse <= 0.07);
      assert.ok(verdictRates({ ...setting, deviation: 0.05, shift: [-0.03, -0.03, -0.03] }, 1000).pass <= 0.05);
    }
  });

  it("finds real losses, and passes equal pairs", () => {
    const usual = { chunks: 360, correlation: 0.3, deviation: 0.15 };
    assert.ok(verdictRates({ ...usual, shift: [-0.05, -0.05, -0.05] }, 200).worse >= 0.9);
    assert.ok(verdictRates({ ...usual, shift: [0, -0.08, 0.08] }, 200).worse >= 0.9);
    assert.ok(verdictRates({ ...usual, chunks: 1000 }, 200).pass >= 0.9);
  });
});

describe("chunks that block a pass", () => {
  const repeat = (refMisses: number[], hypMisses: number[]) =>
    [0, 1, 2, 3].map((id) =>
      chunkWith(
        id,
        { ...LEVEL, missedCritical: Number(refMisses.includes(id)) },
        { ...LEVEL, missedCritical: Number(hypMisses.includes(id)) },
      ),
    );
  const blocking = (repeats: ReturnType<typeof repeat>[], accepted: number[] = []) =>
    findBlockingChunks([{ name: "dock", ...sceneChunks(repeats) }], (_, chunk) => accepted.includes(chunk));

  it("are those that lost a critical event, unless as many were gained", () => {
    assert.deepEqual(
      blocking([repeat([], [2])]).chunks.map(({ chunk }) => chunk),
      [2],
    );
    assert.deepEqual(blocking([repeat([1], [2])]), { chunks: [], obstacles: [] });
  });

  it("stop blocking once all are accepted", () => {
    assert.equal(blocking([repeat([], [1, 2])], [1]).obstacles.length, 1);
    assert.equal(blocking([repeat([], [1, 2])], [1, 2]).obstacles.length, 0);
  });

  it("stop blocking when REF varies as much between repeats", () => {
    assert.equal(blocking([repeat([], [2]), repeat([], [2])]).obstacles.length, 1);
    assert.equal(blocking([repeat([], [2]), repeat([3], [2])]).obstacles.length, 0);
  });
});

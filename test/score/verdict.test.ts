import assert from "node:assert/strict";
import fc from "fast-check";
import { mean } from "../../src/platform/arithmetic.ts";
import { findBlockingChunks } from "../../src/score/blocking.ts";
import { combine } from "../../src/score/chunk.ts";
import {
  chunksToRuleOut,
  estimateMean,
  interval95,
  shownInterval,
  smallestLossRuledOut,
} from "../../src/score/interval.ts";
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

  it("is worse when a flat score hides a loss in one axis", () => {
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
      chunkWith(id, { ...LEVEL, interactionF1: 0.5 }, { ...LEVEL, interactionF1: 0.4 }),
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
  const told = (caught: number) => ({ caught, windows: Math.min(1, caught), windowsLate: null, secondsToAlert: null });
  const incident = (chunk: number, ref: number, hyp: number, more = {}) => ({
    ...{ scene: "dock", chunk, type: "fall", description: "", time: null, tries: 1, ref: told(ref), hyp: told(hyp) },
    ...more,
  });
  const blocking = (incidents: ReturnType<typeof incident>[], accepted: number[] = []) =>
    findBlockingChunks({
      scenes: [],
      incidents,
      alarms: [],
      task: "captions",
      isAccepted: (_, chunk) => accepted.includes(chunk),
    });
  const blocked = (incidents: ReturnType<typeof incident>[]) => blocking(incidents).chunks.map(({ chunk }) => chunk);

  it("are those that lost an incident, whatever was gained elsewhere", () => {
    const gains = Array.from({ length: 18 }, (_, chunk) => incident(10 + chunk, 0, 1));
    assert.deepEqual(blocked([incident(2, 1, 0), ...gains]), [2]);
  });

  it("stop blocking once all are accepted", () => {
    const lost = [incident(1, 1, 0), incident(2, 1, 0)];
    assert.deepEqual(
      [[1], [1, 2]].map((accepted) => blocking(lost, accepted).obstacles.length),
      [1, 0],
    );
  });

  it("include two falls that HYP misses in all five repeats, among 72 incidents that vary", () => {
    const others = Array.from({ length: 72 }, (_, at) => incident(10 + at, 3 + (at % 2), 4 - (at % 2), { tries: 5 }));
    assert.deepEqual(
      blocked([incident(1, 5, 0, { tries: 5 }), incident(2, 5, 0, { tries: 5 }), ...others]).slice(0, 2),
      [1, 2],
    );
  });

  it("leave out an incident that HYP catches as often in shifted windows, and count the tries of one that it does not", () => {
    assert.deepEqual(blocked([incident(1, 1, 0, { shifted: { tries: 11, ref: 8, hyp: 9, both: 7 } })]), []);
    const { chunks } = blocking([incident(1, 1, 0, { shifted: { tries: 11, ref: 10, hyp: 1, both: 1 } })]);
    assert.match(chunks[0]!.cause, /old config caught it 11 of 12 times, the new one 1 of 12/);
  });
});

describe("a shown interval", () => {
  it("stays within what a difference of two scores can be", () => {
    const changes = fc.array(fc.constantFrom(-1, -1, 0, 1), { minLength: 1, maxLength: 40 });
    const holds = (values: number[]) =>
      (shownInterval(estimateMean(values), values.length) ?? []).every((end) => Math.abs(end) <= 1);
    fc.assert(fc.property(changes, holds), { seed: 1, numRuns: 500 });
  });

  it("is left out for seven equal samples, and given for sixty", () => {
    const equal = (count: number) => shownInterval(estimateMean(Array(count).fill(0)), count);
    assert.deepEqual([equal(7), equal(60)], [null, [0, 0]]);
  });
});

import assert from "node:assert/strict";
import fc from "fast-check";
import { decideAnswers, summariseAnswers } from "../../src/score/answers.ts";
import type { ScoredChunk } from "../../src/score/chunk.ts";
import { lostIncidents, poolTries, type TriedIncident } from "../../src/score/incidents.ts";
import { coinTail, lossChance } from "../../src/score/paired.ts";
import { seeded } from "../support/runs.ts";

/** `late` is the first window that alerts, or null. */
const caught = (late: number | null, windows = 1) =>
  late === null
    ? { caught: 0, windows: 0, windowsLate: null, secondsToAlert: null }
    : { caught: 1, windows, windowsLate: late, secondsToAlert: 10 + 10 * late };
const incident = (ref: number | null, hyp: number | null, windows = 1): TriedIncident => ({
  ...{ scene: "dock", chunk: 0, type: "fall", description: "", time: null, tries: 1 },
  ref: caught(ref, windows),
  hyp: caught(hyp, windows),
});
const many = <T>(count: number, make: (at: number) => T) => Array.from({ length: count }, (_, at) => make(at));
const windows = (count: number, alarm: (arm: string, at: number) => boolean = () => false) =>
  many(count, (id) => {
    const arm = (name: string) => ({ falseAlarms: Number(alarm(name, id)), collapsed: 0 });
    return { id, window: { start: 10 * id, end: 10 * id + 10 }, ref: arm("ref"), hyp: arm("hyp") } as ScoredChunk;
  });
const verdict = (incidents: TriedIncident[], chunks = windows(60)) =>
  decideAnswers({ chunks, incidents, unscored: 0, obstacles: [], look: 0 }).verdict;

describe("paired tests", () => {
  it("count coin tosses exactly", () => {
    fc.assert(
      fc.property(fc.nat(10), fc.nat(11), (tosses, heads) => {
        const ways = many(2 ** tosses, (bits) => bits.toString(2).replaceAll("0", "").length).filter((n) => n >= heads);
        return Math.abs(coinTail(heads, tosses) - ways.length / 2 ** tosses) < 1e-12;
      }),
      { seed: 15 },
    );
    assert.ok(Math.abs(coinTail(50_001, 100_001) - 0.5) < 1e-6);
  });

  it("weigh 5 lost of 5 above 5 lost of 50", () => {
    assert.deepEqual([lossChance(5, 0, 5).toFixed(4), lossChance(5, 0, 50).toFixed(4)], ["0.0020", "0.0625"]);
  });
});

describe("the verdict on answers", () => {
  it("gives false alarms an hour, and the time to alert over the incidents that both arms caught", () => {
    const { ref, hyp } = summariseAnswers(
      windows(180, (arm, at) => arm === "hyp" && at < 3),
      [incident(0, 1), incident(3, null)],
    );
    assert.deepEqual([ref.caught, ref.falseAlarmsAnHour, ref.secondsToAlert], [2, 0, 10]);
    assert.deepEqual([hyp.caught, hyp.falseAlarmsAnHour, hyp.secondsToAlert], [1, 6, 20]);
  });

  it("is worse for lost incidents, false alarms or later alerts, and improved for the reverse", () => {
    const same = many(3, () => incident(0, 0));
    assert.equal(verdict(same), "unchanged");
    assert.equal(verdict(many(4, () => incident(0, null))), "worse");
    assert.equal(verdict([incident(0, null, 12)]), "worse");
    assert.equal(
      verdict(
        same,
        windows(60, (arm, at) => arm === "hyp" && at < 7),
      ),
      "worse",
    );
    assert.equal(verdict(many(7, () => incident(0, 1))), "worse");
    assert.equal(verdict([...same, ...many(8, () => incident(null, 0))]), "improved");
    assert.equal(
      verdict(
        same,
        windows(60, (arm, at) => arm === "ref" && at < 7),
      ),
      "improved",
    );
  });

  it("is no pass on too few windows", () => {
    assert.equal(verdict([incident(0, 0)], windows(59)), "inconclusive");
  });

  it("counts a lost incident whatever is gained, and repeats as tries of one", () => {
    assert.equal(lostIncidents([incident(0, null), ...many(9, () => incident(null, 0))]).length, 1);
    const flaky = poolTries([incident(0, null), incident(0, 0), incident(0, 0)]);
    const mirror = { ...flaky, ref: flaky.hyp, hyp: flaky.ref };
    assert.deepEqual([lostIncidents([flaky]).length, lostIncidents([flaky, mirror]).length], [1, 0]);
  });

  it("calls at most 5% of equal pairs worse", () => {
    const random = seeded(15);
    for (const [count, recall, length] of [
      [4, 0.5, 1],
      [12, 0.7, 1],
      [12, 0.3, 6],
      [60, 0.5, 3],
    ] as const) {
      const arm = () => {
        const alerts = many(length, () => random() < recall);
        return caught(alerts.includes(true) ? alerts.indexOf(true) : null, alerts.filter(Boolean).length);
      };
      const verdicts = many(1000, () =>
        verdict(
          many(count, () => ({ ...incident(0, 0), ref: arm(), hyp: arm() })),
          windows(120, () => random() < 0.1),
        ),
      );
      const rate = verdicts.filter((one) => one === "worse").length / 1000;
      assert.ok(rate <= 0.05, `${count} incidents: ${rate}`);
    }
  });
});

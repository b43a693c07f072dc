import assert from "node:assert/strict";
import fc from "fast-check";
import { inquire } from "../../src/explain/inquiry.ts";
import { interval95 } from "../../src/score/interval.ts";
import { seededRandom } from "../../src/simulator/random.ts";
import { ofRound, piecesOf, piecesOfRound } from "../../src/trials/sample.ts";
import { estimateByPiece } from "../../src/trials/symptoms.ts";
import { candidatesOf } from "../../src/tune/candidates.ts";
import { race } from "../../src/tune/race.ts";
import { withFrontier } from "../../src/tune/tuning.ts";

/** Runs an inquiry whose every trial is settled at once. */
function solved(count, loses, fails = (_set) => false) {
  const tried = new Map();
  for (;;) {
    const { next, causes } = inquire(count, (set) => tried.get(set.join()));
    if (next.length === 0) return { causes: causes.map(({ suspects, kind }) => [suspects, kind]), trials: tried.size };
    for (const set of next)
      tried.set(set.join(), {
        standing: fails(set) ? "failed" : loses(set) ? "loses" : "clear",
        leansToLose: loses(set),
      });
  }
}

describe("the search for guilty settings", () => {
  it("names those that lose alone, and a few that lose only together", () => {
    const roles = fc.array(fc.constantFrom("alone", "together", "innocent"), { minLength: 2, maxLength: 9 });
    fc.assert(
      fc.property(roles, (role) => {
        const withRole = (wanted) => [...role.keys()].filter((at) => role[at] === wanted);
        const [alone, together] = [withRole("alone"), withRole("together")];
        fc.pre(together.length !== 1);
        const loses = (set) =>
          set.some((at) => alone.includes(at)) || (together.length > 0 && together.every((at) => set.includes(at)));
        const { causes, trials } = solved(role.length, loses);
        assert.deepEqual(causes, [
          ...alone.map((at) => [[at], "alone"]),
          ...(together.length > 0 ? [[together, "together"]] : []),
        ]);
        assert.ok(trials <= (together.length > 0 ? 2 : 1) * role.length + 1);
      }),
      { seed: 17, numRuns: 300 },
    );
  });

  it("singles out none where any two of several lose, and does not blame one that another needs in order to run", () => {
    assert.deepEqual(solved(3, (set) => set.length > 1).causes, [[[0, 1, 2], "spread"]]);
    const needsSecond = (set) => set.includes(0) && !set.includes(1);
    assert.deepEqual(solved(3, (set) => set.includes(0), needsSecond).causes, [[[0], "together"]]);
  });
});

describe("the footage of trials", () => {
  const scene = (name, chunks) => ({
    name,
    videoHash: name,
    chunks,
    cutting: { seconds: chunks * 10, step: 10, length: 10 },
  });

  it("stands for each scene by its length, and is new in each round until all has been used", () => {
    const pieces = piecesOf([scene("long", 300), scene("short", 100)]);
    const rounds = [0, 1, 2].map((round) => piecesOfRound(pieces, { chunks: 48 }, round));
    for (const round of rounds) assert.ok(Math.abs(round.filter((piece) => piece.scene === "short").length - 6) <= 1);
    assert.equal(new Set(rounds.flat()).size, 72);
    assert.deepEqual(ofRound([1, 2, 3], 2, 1), [3, 1]);
  });

  it("gives an interval that holds the truth although a piece's chunks are alike", () => {
    const random = seededRandom("pieces");
    const covered = Array.from({ length: 1000 }, () => {
      const pieces = Array.from({ length: 24 }, () => random.between(-0.2, 0.1)).map((shared) => [
        shared,
        shared + random.between(-0.02, 0.02),
      ]);
      const [low, high] = interval95(estimateByPiece(pieces)!);
      return low <= -0.05 && high >= -0.05;
    }).filter(Boolean).length;
    assert.ok(covered > 925 && covered < 975, String(covered));
  });
});

describe("candidates", () => {
  it("are every combination, however the values are spaced, quoted or repeated", () => {
    assert.deepEqual(candidatesOf([" A = 1, 2,,1", 'prompt="a, b",c d', "A=2"]), [
      { A: "1", prompt: "a, b" },
      { A: "1", prompt: "c d" },
      { A: "2", prompt: "a, b" },
      { A: "2", prompt: "c d" },
    ]);
    for (const tries of [[], ["A"], ["A="], ["=1"]])
      assert.throws(() => candidatesOf(tries), /takes a setting and the values/);
    assert.throws(() => candidatesOf(['A="1']), /never closed/);
    assert.throws(
      () => candidatesOf(["A", "B", "C"].map((name) => `${name}=1,2,3,4,5`)),
      /125 candidates, and at most 64/,
    );
  });

  it("get more footage only while no cheaper one is clear", () => {
    const runners = (...standings) => standings.map((standing, cost) => ({ standing, cost })).reverse();
    const { next, leader } = race(runners("loses", "open", "out", "open", "clear", "open"));
    assert.deepEqual([next.map(({ cost }) => cost), leader?.cost], [[1, 3], 1]);
    assert.deepEqual(race(runners("loses", "out")), { next: [], leader: undefined });
  });

  it("are on the frontier unless another is both faster and more accurate", () => {
    const points = [
      [0.5, -0.2],
      [0.3, -0.25],
      [0.2, 0],
      [0.2, -0.01],
      [null, 0.1],
    ].map(([timeSaved, delta]) => ({ timeSaved: timeSaved ?? null, delta: delta ?? null }));
    assert.deepEqual(
      withFrontier(points).map(({ frontier }) => frontier),
      [true, false, true, false, false],
    );
  });
});

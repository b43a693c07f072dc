import assert from "node:assert/strict";
import fc from "fast-check";
import { NO_DOUBTS, nextRound, type SceneFootage } from "../../src/rounds/next-round.ts";
import { shows } from "../../src/rounds/segments.ts";
import { isWhole, joinSpans, secondsIn, startsIn, subtractSpans } from "../../src/rounds/spans.ts";

const second = fc.integer({ min: 0, max: 40 });
const spans = fc.array(fc.tuple(second, second).map(([start, length]) => ({ start, end: start + length + 1 })));

const scene = fc
  .record({
    seconds: fc.integer({ min: 3, max: 3000 }),
    step: fc.constantFrom(5, 10, 30),
    at: fc.array(fc.nat(99), { maxLength: 3 }),
    seed: fc.nat(99),
  })
  .map(({ seconds, step, at, seed }) => ({
    cutting: { seconds, step, length: step },
    seed: seed / 100,
    incidents: at.map((share) => ({ start: (seconds * share) / 100, end: (seconds * share) / 100 + 1 })),
  }));

describe("spans", () => {
  it("subtract and join as sets of seconds do", () => {
    const has = (some: { start: number; end: number }[], at: number) =>
      some.some(({ start, end }) => start <= at && at < end);
    const holds = (a: Parameters<typeof has>[0], b: typeof a) =>
      [...Array(90).keys()].every(
        (at) => has(subtractSpans(a, b), at) === (has(a, at) && !has(b, at)) && has(joinSpans(a), at) === has(a, at),
      );
    fc.assert(fc.property(spans, spans, holds), { seed: 1 });
  });
});

describe("rounds", () => {
  it("start with every scene and incident, take nothing twice, and end with all footage while doubt remains", () => {
    const property = fc.property(
      fc.array(scene, { minLength: 1, maxLength: 30 }),
      fc.boolean(),
      (given, allFootage) => {
        const scenes = given.map((one, at): SceneFootage => ({ ...one, scene: `${at}`, footage: [], tries: [] }));
        for (let rounds = 0; ; rounds++) {
          const round = nextRound({ scenes, rounds, allFootage, doubts: { ...NO_DOUBTS, inAll: rounds > 0 } });
          if (round.length === 0) break;
          for (const { scene: name, footage, tries } of round) {
            const own = scenes[Number(name)]!;
            assert.deepEqual(subtractSpans(footage, own.footage), footage);
            assert.ok(footage.every(({ start }) => start % own.cutting!.step === 0 && start < own.cutting!.seconds));
            assert.ok(
              tries.every(
                (window) => window.end <= own.cutting!.seconds && own.incidents.some((time) => shows(window, time)),
              ),
            );
            own.footage.push(...footage);
            own.tries.push(...tries);
          }
          for (const { footage, incidents, cutting, tries } of allFootage ? [] : scenes) {
            assert.ok(secondsIn(footage, cutting!.seconds) > 0);
            assert.ok(incidents.every((time) => footage.some((span) => startsIn(span, time))));
            assert.equal(new Set(tries.map(({ start }) => start)).size, tries.length);
          }
          assert.ok(rounds < 6);
        }
        assert.ok(scenes.every(({ footage }) => isWhole(footage)));
      },
    );
    fc.assert(property, { seed: 1 });
  });
});

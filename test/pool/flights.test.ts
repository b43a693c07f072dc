import assert from "node:assert/strict";
import fc from "fast-check";
import { SharedLog } from "../../src/capture/shared-log.ts";
import { type Cuttable, chunksOf, flightsOf } from "../../src/review/flights.ts";
import { joinSpans, WHOLE } from "../../src/rounds/spans.ts";

const whole = (seconds: number, more: Partial<Cuttable> = {}): Cuttable => ({
  ...{ footage: [WHOLE], tries: [], cutting: { seconds, step: 10, length: 10 } },
  ...{ chunks: Math.ceil(seconds / 10), flightKey: "a", ...more },
});

describe("a round's flights", () => {
  it("hold all footage and tries once, in shares that differ by at most a chunk", () => {
    const pair = fc
      .tuple(fc.double({ min: 1, max: 3000, noNaN: true }), fc.nat(4), fc.boolean())
      .map(([seconds, tries, isSample]) =>
        whole(seconds, {
          tries: Array.from({ length: tries }, (_, at) => ({ start: at + 1, end: at + 11 })),
          ...(isSample && seconds > 200 && { footage: [0, 120].map((start) => ({ start, end: start + 60 })) }),
        }),
      );
    const holds = (pairs: Cuttable[], members: number) => {
      const flights = flightsOf(pairs, () => members, 16);
      const parts = flights.flatMap((flight) => flight.parts);
      for (const pair of pairs) {
        const own = parts.filter((part) => part.pair === pair);
        const spans = own.flatMap(({ footage }) => footage).sort((a, b) => a.start - b.start);
        assert.deepEqual(joinSpans(spans), pair.footage);
        assert.ok(spans.every(({ start }, at) => start % 10 === 0 && start >= (spans[at - 1]?.end ?? 0)));
        assert.ok(spans.every(({ start }) => start === 0 || start + 10 <= pair.cutting!.seconds));
        assert.deepEqual(
          own.flatMap(({ tries }) => tries).sort((a, b) => a.start - b.start),
          pair.tries,
        );
        if (members === 1) assert.equal(own.length, 1);
      }
      const sizes = [...new Set(flights.map(({ share }) => share))].map((share) =>
        chunksOf(flights.flatMap((flight) => (flight.share === share ? flight.parts : []))),
      );
      assert.ok(Math.max(...sizes) - Math.min(...sizes) <= 1);
      assert.ok(sizes.length % members === 0 || sizes.length === chunksOf(parts));
    };
    fc.assert(fc.property(fc.array(pair, { minLength: 1 }), fc.integer({ min: 1, max: 16 }), holds), { seed: 1 });
  });

  it("pack short videos only where there are many, and never past the requests allowed at once", () => {
    const sizes = (count: number, atOnce: number, more = {}) =>
      flightsOf(
        Array.from({ length: count }, () => whole(30, more)),
        () => 1,
        atOnce,
      ).map(({ parts }) => parts.length);
    assert.deepEqual(sizes(20, 16), [16, 4]);
    assert.deepEqual(sizes(3, 16), [1, 1, 1]);
    assert.equal(sizes(20, 1).length, 20);
    assert.equal(sizes(20, 16, { flightKey: null }).length, 20);
  });

  it("give each video its own lines of a shared log, and none a chunk's line that names no video", async () => {
    const news = [
      "Created video file query r1 for videoId f1\nCreated video file query r2 for videoId f2\nProcessed r2\nProc",
      "essed r1\nOUT [eos_cached] PTS=0:00:01.0\nCUDA warning\n",
    ];
    const log = new SharedLog({
      start: () => assert.fail(),
      stop: async () => {},
      log: async () => news.shift() ?? "",
    });
    const [one, two] = [log.viewFor(["f1"]), log.viewFor(["f2"])];
    assert.equal(await one.log(), "Created video file query r1 for videoId f1\n");
    assert.equal(await two.log(), "Created video file query r2 for videoId f2\nProcessed r2\nCUDA warning\n");
    assert.equal(await one.log(), "Processed r1\nCUDA warning\n");
  });
});

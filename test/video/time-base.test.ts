import assert from "node:assert/strict";
import fc from "fast-check";
import { auditBoundaries } from "../../src/video/audit.ts";
import { snapToCuts } from "../../src/video/snap.ts";
import { clockTime, frameToMs, parseRate, toFrames, toMs } from "../../src/video/time-base.ts";
import { clockOf, timecode } from "../../src/video/timecode.ts";

const rate = (text: string) => parseRate(text)!;
const anyRate = fc.constantFrom("23.976", "24", "25", "29.97", "59.94", "12.5", "179/6", "1", "240").map(rate);
const label = (frame: number, fps: string, startTimecode: string | null = null) =>
  timecode(frame, clockOf({ rate: rate(fps), startTimecode }));

describe("the time base", () => {
  it("rounds a frame's time half up, floors a start and ceils an end", () => {
    assert.equal(frameToMs(75, rate("24")), 3125);
    assert.equal(frameToMs(15, rate("29.97")), 501);
    const video = { rate: rate("25"), frameCount: 3650 };
    assert.deepEqual(toFrames({ startMs: 1039, endMs: 2001 }, video), { startFrame: 25, endFrame: 51 });
    assert.deepEqual(toFrames({ startMs: 140_000, endMs: 146_048 }, video), { startFrame: 3500, endFrame: 3650 });
    assert.deepEqual(toFrames({ startMs: 1000, endMs: 1000 }, video), { startFrame: 25, endFrame: 26 });
  });

  it("gets the same frames back from their milliseconds", () => {
    const roundTrip = fc.property(anyRate, fc.nat(20_000_000), fc.nat(500), (rate, startFrame, extra) => {
      const frames = { startFrame, endFrame: startFrame + extra + 1 };
      assert.deepEqual(toFrames(toMs(frames, rate), { rate, frameCount: Infinity }), frames);
    });
    fc.assert(roundTrip, { seed: 1, numRuns: 5000 });
  });

  it("reads a rate as people write it", () => {
    for (const text of ["29.97", "29,97", "30000/1001", " 29.970 fps"]) {
      assert.deepEqual(parseRate(text), { num: 30000, den: 1001 });
    }
    assert.deepEqual(parseRate("23.98"), { num: 24000, den: 1001 });
    assert.deepEqual(parseRate("12.5"), { num: 25, den: 2 });
    assert.deepEqual(parseRate("1"), { num: 1, den: 1 });
    for (const text of ["", "0", "-25", "25/0", "fast", "1e9"]) assert.equal(parseRate(text), null);
  });

  it("counts clock hours past 24", () => {
    assert.equal(clockTime(25 * 3_600_000 + 61_005), "25:01:01.005");
  });
});

describe("timecode", () => {
  it("drops two labels a minute at 29.97, except every tenth", () => {
    const labels = [1799, 1800, 17982, 107892].map((frame) => label(frame, "29.97"));
    assert.deepEqual(labels, ["00:00:59;29", "00:01:00;02", "00:10:00;00", "01:00:00;00"]);
    assert.equal(label(3600, "59.94"), "00:01:00;04");
  });

  it("never drops at 23.976", () => {
    assert.equal(label(1440, "23.976"), "00:01:00:00");
  });

  it("starts from the camera's own label, and keeps its way of counting", () => {
    assert.equal(label(30, "25", "10:00:00:00"), "10:00:01:05");
    assert.equal(label(1800, "29.97", "01:00:00:00"), "01:01:00:00");
    assert.equal(label(30, "25", "10:00:00:29"), "00:00:01:05");
  });

  it("keeps to the clock at rates that timecode cannot express", () => {
    assert.equal(label(45_001, "12.5"), "01:00:00:02");
    assert.equal(label(107_400, "179/6"), "01:00:00:00");
    assert.equal(label(7, "5"), "00:00:01:02");
  });
});

describe("snapping", () => {
  it("moves an edge to the nearest cut within a second", () => {
    assert.deepEqual(snapToCuts({ startFrame: 250, endFrame: 500 }, [230, 256, 526], rate("25")), {
      startFrame: 256,
      endFrame: 500,
      startsOnCut: true,
      endsOnCut: false,
    });
  });

  it("never empties a range or moves an edge by more than a second", () => {
    const bounded = fc.property(fc.nat(200), fc.nat(80), fc.array(fc.nat(300)), (startFrame, extra, cuts) => {
      const endFrame = startFrame + extra + 1;
      const snapped = snapToCuts({ startFrame, endFrame }, cuts, rate("25"));
      assert.ok(snapped.startFrame < snapped.endFrame);
      assert.ok(Math.abs(snapped.startFrame - startFrame) <= 25 && Math.abs(snapped.endFrame - endFrame) <= 25);
    });
    fc.assert(bounded, { seed: 1, numRuns: 2000 });
  });
});

describe("the boundary audit", () => {
  const ranges = (...pairs: [number, number][]) => pairs.map(([a, b]) => ({ startMs: a * 1000, endMs: b * 1000 }));

  it("passes chunks that end at the container's padded length", () => {
    const audit = auditBoundaries(ranges([10, 20.048], [0, 10]), 20_000);
    assert.deepEqual(audit, { coverage: 1, gaps: [], overlapping: 0, empty: 0, pastTheEnd: 0 });
  });

  it("finds gaps, overlaps, empty ranges and times past the end", () => {
    const audit = auditBoundaries(ranges([0, 10], [5, 20], [30, 30], [30, 50]), 40_000);
    assert.deepEqual(audit, { coverage: 0.75, gaps: ranges([20, 30]), overlapping: 1, empty: 1, pastTheEnd: 1 });
  });
});

import assert from "node:assert/strict";
import { join } from "node:path";
import { armFrames, compareFrames } from "../../src/frames/arm-frames.ts";
import { readServerLog } from "../../src/frames/server-log.ts";
import { explainMiss } from "../../src/frames/traceback.ts";
import { scratchFolder } from "../support/harness.ts";
import { seeded, write } from "../support/runs.ts";

const chunksOf = (count: number, step = 10) =>
  Array.from({ length: count }, (_, id) => ({ id, window: { start: id * step, end: id * step + 10 }, text: "" }));
const pts = (time: number) =>
  `0:${String(Math.floor(time / 60)).padStart(2, "0")}:${(time % 60).toFixed(9).padStart(12, "0")}`;
const READY = "RTVI Server loaded";

function batch(times: number[], last: boolean) {
  const eos = last ? "EOS " : "";
  return [
    `${eos}MOTION avg=1.20 px/frame of_peak=3.00 level=${last ? "HIGH" : "LOW"} highMotionCount=4 maxMovingCells=900 ofN=5 (auto)`,
    `${eos}OF-only -> ${times.length} frame(s)`,
    ...times.map((time, frame) => `OUT [${last ? "eos_cached" : "output"}] frame=${frame} PTS=${pts(time)}`),
    last
      ? "FSELECT residency first-in->last-out = 9.0 ms (output 3 frames)"
      : "FSELECT chunk residency first-in->picks-out = 9.0 ms (output 3 frames)",
  ];
}

function decode(start: number, ...batches: number[][]) {
  return [
    `FSELECT first-frame-in PTS=${pts(start)}`,
    ...batches.flatMap((times, index) => batch(times, index === batches.length - 1)),
  ];
}

/** Each decoder's lines stay in order, and the decoders mix at random. All use one element name, as pipelines may. */
function interleave(decoders: string[][], random: () => number) {
  const queues = decoders.map((lines, index) =>
    lines.map(
      (line) =>
        `0:00:20.1 \x1b[33m  812\x1b[00m 0x7f3c00${index}0 \x1b[36mINFO   \x1b[00m \x1b[00m nvdsframeselector gst.cpp:1:f:<fselect>\x1b[00m ${line}`,
    ),
  );
  const lines = [];
  while (queues.some((queue) => queue.length > 0))
    lines.push(...queues[Math.floor(random() * queues.length)]!.splice(0, 1));
  return lines;
}

function read(lines: string[], chunks: ReturnType<typeof chunksOf>) {
  return readServerLog(write(join(scratchFolder(), "hyp.log"), lines.join("\r\n")), chunks);
}

describe("the selector's log", () => {
  it("gives each chunk its times through four decoders, warm-up, retries, colours and an overflow", async () => {
    const expected = [
      [1.7, 5, 8.3],
      [10, 11, 12.5, 17, 19.96],
      [21, 22],
      [30.5, 31, 33, 36, 39.5],
      [41.7, 45, 48.3],
      [],
      [61, 69],
      [75],
    ];
    for (let seed = 1; seed <= 20; seed++) {
      const random = seeded(seed);
      const lines = [
        ...interleave(
          [0, 1, 2, 3].map(() => [...decode(0, [0.8, 2.5]), ...decode(0, [4.2])]),
          random,
        ),
        READY,
        // A first attempt at chunk 6 that breaks off, on a decoder that then stays silent.
        ...interleave([[], [], [], [], decode(60, [62, 63, 64]).slice(0, 4)], random),
        ...interleave(
          [
            [...decode(0, expected[0]!), ...decode(40, expected[4]!)],
            [...decode(10, expected[1]!), ...decode(50, [])],
            [...decode(20, [23, 24, 28]), ...decode(20, expected[2]!), ...decode(60, expected[6]!)],
            [...decode(30, [30.5, 31, 33], [36, 39.5]), ...decode(70, expected[7]!)],
          ],
          random,
        ),
        "2026-01-01 12:00:00,123 \x1b[94mINFO\x1b[0m Processing completed for video file request r, total processing time - 12.50 seconds",
      ];
      const log = await read(lines, chunksOf(8));
      assert.deepEqual(
        expected.map((_, id) => log.selected.get(id)?.times),
        expected,
      );
      const overflowed = log.selected.get(3)!;
      assert.deepEqual([log.seconds, overflowed.count, overflowed.motionLevel], [12.5, 5, "HIGH"]);
      assert.match(lines[overflowed.timeLines![1]! - 1]!, /PTS=0:00:31\.0/);
      assert.match(lines[overflowed.countLine! - 1]!, /EOS OF-only -> 2/);
    }
  });

  it("tells overlapping chunks apart by their first frame", async () => {
    const log = await read(interleave([decode(0, [7, 8]), decode(5, [6, 9])], seeded(1)), chunksOf(2, 5));
    assert.deepEqual(
      [log.selected.get(0)?.times, log.selected.get(1)?.times],
      [
        [7, 8],
        [6, 9],
      ],
    );
  });

  it("with counts only, keeps at most the last one for each chunk and claims no order", async () => {
    const counts = (...values: number[]) => values.map((value) => `INFO <fselect0> EOS OF-only -> ${value} frame(s)`);
    const frames = armFrames(
      chunksOf(3),
      await read([...counts(1), READY, ...counts(9, 9, 9, 9, 9, 4, 5, 6)], chunksOf(3)),
      false,
    );
    assert.deepEqual([frames.counts, frames.ordered, frames.byChunk.get(0)?.count], [[4, 5, 6], false, null]);
  });
});

describe("the frames of two arms", () => {
  const withTimes = (...times: number[][]) =>
    armFrames(
      chunksOf(times.length).map((chunk) => ({ ...chunk, frameTimes: times[chunk.id] })),
      null,
      false,
    );
  const withCount = (frameCount: number, uniform: boolean) =>
    armFrames(
      chunksOf(1).map((chunk) => ({ ...chunk, frameCount })),
      null,
      uniform,
    );

  it("are the same only when their times are", () => {
    assert.equal(compareFrames(withTimes([1, 2], [11]), withTimes([1, 2], [11])).result, "same frames");
    assert.deepEqual(compareFrames(withTimes([1, 2], [11]), withTimes([1, 2], [12])), {
      result: "different",
      differingChunks: [1],
    });
    assert.equal(compareFrames(withCount(2, true), withCount(2, true)).result, "same counts");
    assert.equal(compareFrames(withCount(2, false), armFrames(chunksOf(1), null, false)).result, "unknown");
  });

  it("explain a miss", () => {
    const frames = { ref: withCount(20, true).byChunk.get(0)!, hyp: withTimes([1.667, 5, 8.333]).byChunk.get(0)! };
    assert.equal(
      explainMiss("E2 fall", { start: 2.2, end: 4 }, frames),
      "HYP missed “E2 fall” at 2.2-4 s. It saw 3 frames (1.7, 5.0, 8.3), none inside the event; REF saw 4 inside it (times inferred).",
    );
  });
});

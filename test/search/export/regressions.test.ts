import assert from "node:assert/strict";
import { join } from "node:path";
import { writeText } from "../../../src/platform/files.ts";
import type { Report } from "../../../src/report/types.ts";
import { regressedMoments } from "../../../src/search/export/regressions.ts";
import { cli, scratchFolder } from "../../support/harness.ts";
import { readEdl } from "./read-back.ts";

describe("regressed chunks", () => {
  it("are those that lost the margin, a critical event or their caption, or raised a false alarm", () => {
    const ref = { combined: 0.8, falseAlarms: 0, collapse: null };
    const changes = [
      { combined: 0.79 },
      { combined: 0.5 },
      {},
      { falseAlarms: 1 },
      { collapse: "looping" },
      { combined: 1 },
    ];
    const perChunk = changes.map((change, id) => ({
      id,
      window: { start: id * 10, end: id * 10 + 10 },
      ref,
      hyp: { ...ref, ...change },
    }));
    const report = {
      thresholds: { margin: 0.03 },
      scenes: [{ name: "dock", video: "dock.mp4", perChunk }],
      oneArmCriticalEvents: [
        { scene: "dock", chunk: 2, arm: "ref", type: "fall" },
        { scene: "dock", chunk: 5, arm: "hyp", type: "fall" },
      ],
    } as Report;
    assert.deepEqual(
      regressedMoments(report).map(({ startMs, text }) => [startMs, text]),
      [
        [10_000, "Chunk 1: combined fell from 0.80 to 0.50."],
        [20_000, "Chunk 2: HYP missed a critical event (fall)."],
        [30_000, "Chunk 3: HYP raised a false alarm."],
        [40_000, "Chunk 4: HYP's caption collapsed (looping)."],
      ],
    );
  });

  it("are exported from a run", async () => {
    const folder = scratchFolder();
    const captions = (arm: string, second: string) => {
      const cues = `1\n00:00:50,000 --> 00:01:00,000\nA truck parks.\n\n2\n00:01:00,000 --> 00:01:10,000\n${second}\n`;
      writeText(join(folder, `${arm}.srt`), cues);
      return `--${arm}=${join(folder, `${arm}.srt`)}`;
    };
    const event = "A worker lifts a box onto a shelf.";
    const files = [captions("gt", event), captions("ref", event), captions("hyp", "A bird sings.")];
    const root = `--results-root=${join(folder, "runs")}`;
    assert.equal((await cli(["compare", ...files, "--judge=offline", root])).exitCode, 0);
    const { stdout } = await cli(["export", "--format=edl", "--fps=29.97", root]);
    assert.deepEqual(
      readEdl(stdout).map((edit) => edit.source),
      [["00:00:59;28", "00:01:10;00"]],
    );
  });
});

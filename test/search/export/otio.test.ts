import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { exportMoments } from "../../../src/search/export/export-moments.ts";
import { placeMoment } from "../../../src/search/export/place.ts";
import type { PlacedMoment } from "../../../src/search/export/types.ts";
import { parseRate } from "../../../src/video/time-base.ts";
import { describeTier, findProgram, scratchFolder } from "../../support/harness.ts";
import { write } from "../../support/runs.ts";

type Time = { value: number; rate: number };
type Clip = { OTIO_SCHEMA: string; name: string; source_range: { start_time: Time; duration: Time } };

/** What OpenTimelineIO finds on the one track. An EDL does not state its rate, so its reader is told. */
async function readBack(placed: PlacedMoment[], format: "edl" | "xml", rate: number) {
  const folder = scratchFolder();
  const [input, output] = [join(folder, `hits.${format}`), join(folder, "hits.otio")];
  write(input, exportMoments(placed, format, "R&D <hits>"));
  const options = format === "edl" ? ["-a", `rate=${rate}`] : [];
  await execa(findProgram("otioconvert")!, ["-i", input, "-o", output, ...options]);
  const clips: Clip[] = JSON.parse(readFileSync(output, "utf8")).tracks.children[0].children;
  return clips.map(({ OTIO_SCHEMA: kind, name, source_range: { start_time: start, duration } }) => {
    const startMs = (1000 * start.value) / start.rate;
    return { kind, name, startMs, endMs: startMs + (1000 * duration.value) / duration.rate };
  });
}

function placed(fps: string, startMs: number, endMs: number, scene = "dock") {
  const moment = { id: `m${startMs}`, scene, video: null, text: "A forklift turns.", startMs, endMs };
  return placeMoment(moment, { rate: parseRate(fps)! });
}

async function assertReadBack(moments: PlacedMoment[], listRate: number, slackMs: number) {
  const check = async (format: "edl" | "xml") => {
    const clips = await readBack(moments, format, listRate);
    assert.deepEqual(
      clips.map(({ kind, name }) => [kind.split(".")[0], name]),
      moments.map(({ scene }) => ["Clip", scene]),
    );
    for (const [at, { startMs, endMs }] of moments.entries()) {
      const error = Math.max(Math.abs(clips[at]!.startMs - startMs), Math.abs(clips[at]!.endMs - endMs));
      assert.ok(error <= slackMs, `${format} is off by ${error} ms`);
    }
  };
  await Promise.all([check("edl"), check("xml")]);
}

describeTier("exports, read by OpenTimelineIO", ["otioconvert"], () => {
  // Times are whole milliseconds. At 120 fps the list has only every other frame.
  const cases: [fps: string, listRate: number, slackMs: number][] = [
    ["10", 30, 1],
    ["12.5", 25, 1],
    ["15", 30, 1],
    ["23.976", 24000 / 1001, 1],
    ["29.97", 30000 / 1001, 1],
    ["120", 60, 9],
  ];
  for (const [fps, listRate, slackMs] of cases) {
    it(`keep their times at ${fps} fps`, async () => {
      const moments = await Promise.all([placed(fps, 10_930, 20_975), placed(fps, 59_000, 662_870)]);
      await assertReadBack(moments, listRate, slackMs);
    });
  }

  it("keep the times of videos at different rates", async () => {
    const moments = await Promise.all([placed("7", 1000, 2900, "a"), placed("25", 3000, 4960, "b")]);
    await assertReadBack(moments, 30, 17);
  });
});

import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import fc from "fast-check";
import { parseSync } from "subtitle";
import { exportMoments, formatOfFile } from "../../../src/search/export/export-moments.ts";
import { placeMoment, placeMoments } from "../../../src/search/export/place.ts";
import type { Moment } from "../../../src/search/export/types.ts";
import { makeClip, makeStill } from "../../../src/video/clips.ts";
import { parseRate } from "../../../src/video/time-base.ts";
import { describeTier } from "../../support/harness.ts";
import { count, frameNumbers, numberedVideo, withoutFfmpeg } from "../../video/numbered-video.ts";
import { frameOfLabel, readEdl, readSrt, readXml } from "./read-back.ts";

function moment(startMs: number, endMs: number, more: Partial<Moment> = {}): Moment {
  return { id: `m${startMs}`, scene: "dock", video: null, text: "A forklift turns.", startMs, endMs, ...more };
}

const at = (fps: string) => ({ rate: parseRate(fps)! });

describeTier("exports of a real video", ["ffmpeg", "ffprobe"], () => {
  // The second moment crosses the first minute, where drop-frame skips labels, and ends near a cut.
  const cases = [
    {
      rate: "24000/1001",
      fps: 23.976,
      cut: 1490,
      frames: [
        [239, 480],
        [1414, 1490],
      ],
      out: "00:01:02:02",
    },
    {
      rate: "25/1",
      fps: 25,
      cut: 1540,
      frames: [
        [250, 500],
        [1475, 1540],
      ],
      out: "00:01:01:15",
    },
    {
      rate: "30000/1001",
      fps: 29.97,
      cut: 1870,
      frames: [
        [299, 600],
        [1768, 1870],
      ],
      out: "00:01:02;12",
    },
  ];
  for (const { rate, fps, cut, frames, out } of cases) {
    it(`agree to the frame at ${fps} fps`, async () => {
      const video = await numberedVideo({ rate, frames: 1950, cuts: [cut], name: "док 1 & #2.mp4" });
      const placed = await placeMoments([moment(59_000, 62_000, { video }), moment(10_000, 20_000, { video })]);
      const exact = parseRate(rate)!;
      const toFrame = (ms: number) => Math.round((ms * exact.num) / exact.den / 1000);

      const json = JSON.parse(exportMoments(placed, "json", "Hits"));
      const hits: typeof placed = json.moments;
      assert.deepEqual(
        hits.map((hit) => [hit.frames!.startFrame, hit.frames!.endFrame]),
        frames,
      );
      assert.deepEqual(
        hits.map((hit) => [hit.startMs, hit.endMs].map(toFrame)),
        frames,
      );
      assert.deepEqual([hits[1]!.raw, hits[1]!.frames!.outTimecode], [{ startMs: 59_000, endMs: 62_000 }, out]);
      assert.equal(json.audit.edgesOnCuts, 1);

      const cues = await readSrt(exportMoments(placed, "srt", "Hits"));
      assert.deepEqual(
        cues.map((cue) => cue.map(toFrame)),
        frames,
      );

      const lengths = frames.map(([start, end]) => end! - start!);
      const record = [
        [0, lengths[0]],
        [lengths[0], lengths[0]! + lengths[1]!],
      ];
      const { sequence, clips } = await readXml(exportMoments(placed, "xml", "Hits"));
      assert.deepEqual(
        clips.map((clip) => [Number(clip.in), Number(clip.out)]),
        frames,
      );
      assert.deepEqual(
        clips.map((clip) => [Number(clip.start), Number(clip.end)]),
        record,
      );
      assert.deepEqual({ ...sequence.rate }, { timebase: `${Math.round(fps)}`, ntsc: fps === 25 ? "FALSE" : "TRUE" });
      assert.deepEqual([fileURLToPath(clips[0].file.pathurl), clips[0].file.duration], [video, "1950"]);
      assert.equal(clips[1].file.$.id, clips[0].file.$.id);

      const edl = exportMoments(placed, "edl", "Hits");
      const hour = frameOfLabel("01:00:00:00", fps);
      assert.match(edl, fps === 29.97 ? /^FCM: DROP FRAME/m : /^FCM: NON-DROP FRAME/m);
      assert.deepEqual(
        readEdl(edl).map((event) => event.source.map((tc) => frameOfLabel(tc, fps))),
        frames,
      );
      assert.deepEqual(
        readEdl(edl).map((event) => event.record.map((tc) => frameOfLabel(tc, fps) - hour)),
        record,
      );

      const hit = hits[1]!;
      assert.deepEqual(await frameNumbers((await makeClip(video, hit)).path), count(frames[1]![0]!, cut));
      assert.deepEqual(await frameNumbers(await makeStill(video, hit.keyMs)), [hit.frames!.keyFrame]);
    });
  }

  it("count from the camera's timecode, and lay videos of different rates end to end", async () => {
    const options = ["-timecode", "10:00:00:00"];
    const camera = await numberedVideo({ rate: "25", frames: 100, name: "warehouse-a.mov", options });
    const slow = await numberedVideo({ rate: "25/2", frames: 50, name: "warehouse-b.mp4" });
    const placed = await placeMoments([moment(1000, 3000, { video: camera }), moment(2000, 4000, { video: slow })]);
    const events = readEdl(exportMoments(placed, "edl", "Hits"));
    assert.deepEqual(
      events.map((event) => event.reel),
      ["WAREHOUS", "WAREHOU2"],
    );
    assert.deepEqual(events.map((event) => event.source.join(" ")).sort(), [
      "00:00:02:00 00:00:04:00",
      "10:00:01:00 10:00:03:00",
    ]);
    assert.equal(events[1]!.record[1], "01:00:04:00");
    assert.deepEqual(await readSrt(exportMoments(placed, "srt", "Hits")), [
      [0, 2000],
      [2000, 4000],
    ]);
    const { clips } = await readXml(exportMoments(placed, "xml", "Hits"));
    assert.deepEqual(clips.map((clip) => `${clip.in}-${clip.out} from ${clip.file.timecode.frame}`).sort(), [
      "25-75 from 900000",
      "50-100 from 0",
    ]);
  });

  it("keep the captions' edges for exact moments, and say why when ffmpeg or the footage is missing", async () => {
    const video = await numberedVideo({ rate: "25", frames: 200, cuts: [55] });
    const hit = moment(2000, 6000, { video });
    const unsnapped = await withoutFfmpeg(() => placeMoment(hit));
    assert.equal(unsnapped.frames?.startFrame, 50);
    assert.match(unsnapped.note!, /ffmpeg is not installed/);
    assert.equal((await placeMoment(hit)).frames?.startFrame, 55);
    assert.equal((await placeMoment({ ...hit, exact: true })).frames?.startFrame, 50);
    assert.match((await placeMoment(moment(20_000, 30_000, { video }))).note!, /ends at 8 s, before 20 s/);
    assert.match((await placeMoment({ ...hit, video: `${video}.gone` })).note!, /no such file/);
  });
});

describe("exports without a video", () => {
  it("need a frame rate for XML and EDL only", async () => {
    const placed = await placeMoments([moment(90_000_000, 90_010_500)]);
    assert.match(exportMoments(placed, "srt", "Hits"), /25:00:00,000 --> 25:00:10,500/);
    assert.throws(() => exportMoments(placed, "xml", "Hits"), /Give the video or its frame rate/);
    const framed = await placeMoments([moment(90_000_000, 90_010_500)], at("25"));
    assert.equal((await readXml(exportMoments(framed, "xml", "Hits"))).clips[0].in, "2250000");
    assert.throws(() => exportMoments(framed, "edl", "Hits"), /past 24 hours/);
  });

  it("refuse what the format cannot hold", async () => {
    const many = await placeMoments(
      count(0, 1000).map((n) => moment(n * 1000, n * 1000 + 500)),
      at("25"),
    );
    assert.throws(() => exportMoments(many, "edl", "Hits"), /holds 999 events/);
    assert.throws(() => exportMoments([], "json", "Hits"), /nothing to export/);
    assert.equal(formatOfFile("Cut.EDL"), "edl");
    assert.throws(() => formatOfFile("cut.txt"), /gives no export format/);
  });

  it("keep any text as text", async () => {
    const pieces = [
      "\n\n2\n00:00:01,000 --> 00:00:02,000\n",
      "\r\n002  AX V C",
      "</name>",
      "]]>",
      "&amp;",
      "\0",
      "\ud800",
    ];
    const text = fc.array(fc.oneof(fc.constantFrom(...pieces, "<b>", "{\\an8}"), fc.string({ unit: "binary" })));
    const staysText = fc.asyncProperty(
      text.map((parts) => `x${parts.join("")}`),
      async (text) => {
        const placed = await placeMoments([moment(0, 1000, { text, scene: text, id: text })], at("25"));
        const srt = exportMoments(placed, "srt", text);
        assert.equal(parseSync(srt).length, 1);
        assert.doesNotMatch(srt, /<b>|\{\\/);
        assert.equal(exportMoments(placed, "edl", text).match(/^\d/gm)?.length, 1);
        assert.equal((await readXml(exportMoments(placed, "xml", text))).clips.length, 1);
      },
    );
    await fc.assert(staysText, { seed: 1, numRuns: 150 });
    const placed = await placeMoments([moment(0, 1000, { text: "R&D <b> &amp; 箱" })], at("25"));
    assert.equal((await readXml(exportMoments(placed, "xml", "Hits"))).clips[0].marker.comment, "R&D <b> &amp; 箱");
  });
});

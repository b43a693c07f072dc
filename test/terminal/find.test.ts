import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { hashVideo } from "../../src/capture/video-hash.ts";
import { importedCapture, savePair } from "../../src/results/captures.ts";
import { updateManifest } from "../../src/results/manifest.ts";
import { createRun } from "../../src/results/run-folder.ts";
import { chunksOf } from "../search/footage.ts";
import { cli, projectRoot, scratchFolder } from "../support/harness.ts";
import { captionFileOf, write } from "../support/runs.ts";

const CAPTIONS = ["An empty yard.", "A worker falls.", "A dog barks."];

function file(name: string, content: string, folder = scratchFolder()) {
  write(join(folder, name), content);
  return join(folder, name);
}

function jsonLines(...records: object[]) {
  return `\uFEFF${records.map((record) => JSON.stringify(record)).join("\r\n\r\n")}\r\n`;
}

async function find(...args: string[]) {
  const { stdout, stderr, exitCode } = await cli(["find", ...args, "--json"]);
  assert.equal(exitCode, 0, stderr as string);
  return JSON.parse(stdout as string);
}

describe("find", () => {
  it("prints a hit with its timecode and evidence, and exports it", async () => {
    const [captions, edl] = [file("двор 1.txt", captionFileOf(CAPTIONS)), join(scratchFolder(), "hits.edl")];
    const { stdout } = await cli([
      "find",
      "someone",
      "trips",
      "--captions",
      captions,
      "--fps",
      "25",
      "--export",
      edl,
      "--trace",
    ]);
    assert.match(
      stdout as string,
      /^1\. двор 1 00:00:10.000 to 00:00:20.000 {2}full match\n.*frames 250 to 500.*\n.*seen: A worker falls\.[\s\S]*actions: trips/,
    );
    assert.match(readFileSync(edl, "utf8"), /00:00:10:00 00:00:20:00 01:00:00:00/);
  });

  it("says when it has to guess the chunks' times", async () => {
    const untimed = file("yard.txt", CAPTIONS.map((text, id) => `chunk_id=${id}\n${text}\n`).join(""));
    assert.match((await find("a dog", "--captions", untimed)).notes.join(), /yard has chunks without times/);
    assert.deepEqual((await find("a dog", "--captions", file("yard.txt", captionFileOf(CAPTIONS)))).notes, []);
  });

  it("keeps a copy of the subtitles that an export replaces", async () => {
    const cues = "1\n00:00:01,000 --> 00:00:03,000\nStop.\n\n2\n00:00:21,000 --> 00:00:23,000\nEvacuate.\n";
    const subtitles = file("yard.srt", cues);
    const args = ["find", "evacuate", "--captions", subtitles, "--export", subtitles];
    const [, copy] = /is kept as (.*)\)/.exec((await cli(args)).stderr as string) ?? [];
    assert.equal(readFileSync(copy!, "utf8"), cues);
    assert.doesNotMatch(readFileSync(subtitles, "utf8"), /Stop/);
  });

  it("searches either arm of a run, and a video by its content with the subtitles beside it", async () => {
    const [resultsRoot, folder] = [scratchFolder(), scratchFolder()];
    const [run, video] = [createRun({ resultsRoot }), file("moved.mp4", "footage", folder)];
    file("moved.en.srt", "1\n00:00:21,000 --> 00:00:22,500\nQuiet, Rex!\n", folder);
    savePair(run.scene("yard"), {
      ref: importedCapture(chunksOf(CAPTIONS.toReversed())),
      hyp: importedCapture(chunksOf(CAPTIONS)),
    });
    updateManifest(run, {
      scenes: [{ name: "yard", video: "gone.mp4", videoHash: await hashVideo(video), context: "" }],
    });
    const best = async (...args: string[]) => (await find(...args, "--results-root", resultsRoot)).hits[0];
    assert.deepEqual([(await best("dog")).startMs, (await best("dog", "--arm", "ref")).startMs], [20_000, 0]);
    const { startMs, endMs, evidence } = await best('"quiet rex"', "--video", video);
    assert.deepEqual([startMs, endMs, evidence[0]], [21_000, 22_500, { kind: "dialogue", text: "Quiet, Rex!" }]);
  });

  it("takes frames from the video, and says when the captions do not fit it", async () => {
    const video = join(
      projectRoot,
      "media/demo",
      readdirSync(join(projectRoot, "media/demo")).find((name) => name.endsWith(".mp4"))!,
    );
    const { hits, notes } = await find(
      "a fall",
      "--captions",
      file("yard.txt", captionFileOf(CAPTIONS)),
      "--video",
      video,
      "--no-snap",
    );
    const { num, den } = hits[0].frames.media.rate;
    assert.equal(hits[0].frames.startFrame, (10 * num) / den);
    assert.match(notes[0], /cover \d+% of the video/);
  });

  it("searches each query's video alone, and measures recall", async () => {
    const scene = (id: string, video: string, visual: string) => ({ id, video, start_ms: 0, end_ms: 4000, visual });
    const scenes = file("scenes.jsonl", jsonLines(scene("a1", "a", "A dog barks."), scene("b1", "b", "A cat sleeps.")));
    const queries = jsonLines(
      { id: "q1", video: "a", text: "barking", acceptable_ids: ["a1"] },
      { id: "q2", video: "b", text: "barking", expected: [{ start_ms: 0, end_ms: 4000 }] },
      { id: "q3", video: "b", text: "a dog", negative: true },
    );
    const { results, recall, negatives } = await find("--scenes", scenes, "--queries", file("queries.jsonl", queries));
    const { id, startMs, endMs, match } = results[0].hits[0];
    assert.deepEqual([results[0].id, id, startMs, endMs, match], ["q1", "a1", 0, 4000, "full"]);
    assert.deepEqual(
      [results[1].hits, recall, negatives],
      [[], { queries: 2, at1: 0.5, at3: 0.5 }, { queries: 1, fullMatches: 0 }],
    );
  });

  it("names the cause of bad input in one line", async () => {
    const captions = file("yard.txt", captionFileOf(CAPTIONS));
    const cases: [string[], RegExp][] = [
      [[], /either a query or --queries/],
      [["dog", "--results-root", scratchFolder()], /no runs/],
      [["dog", "--video", file("new.mp4", "new"), "--results-root", scratchFolder()], /no captions yet.*index/],
      [
        ["dog", "--scenes", file("s.jsonl", '{"id":1,"start_ms":0,"end_ms":1,"visual":""}\n{"id":2}')],
        /Line 2 of .* at start_ms/,
      ],
      [
        ["--captions", captions, "--queries", file("q.jsonl", '{"text":"dog","video":"other"}')],
        /video other.*Use one of yard/,
      ],
      [["一只狗", "--captions", captions], /English.*model judge/],
    ];
    for (const [args, message] of cases) {
      const { exitCode, stderr } = await cli(["find", ...args]);
      assert.equal(exitCode, 2);
      assert.match(stderr as string, new RegExp(`^Error: .*${message.source}.*$`));
    }
  });
});

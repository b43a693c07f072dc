import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { readChange } from "../../src/change/read-change.ts";
import { videosIn } from "../../src/review/scenes.ts";
import { probeVideo } from "../../src/video/probe.ts";
import { described, repositoryWith } from "../change/repository.ts";
import { cli, describeTier, describeWithData, scratchFolder, sharedData } from "../support/harness.ts";
import { write } from "../support/runs.ts";
import { numberedVideo } from "../video/numbered-video.ts";

// The other cases are in captions/wrappers, models/field-replies and tasks/compare.

function inCase(name: string, ...args: string[]) {
  return cli(args, { cwd: sharedData("field", name) });
}

async function fullMatches(name: string, ...args: string[]) {
  const { stdout, stderr } = await inCase(name, "find", "--captions", "cap.txt", "--json", ...args);
  assert.ok(stdout, String(stderr));
  const hits: { match: string; startMs: number; endMs: number }[] = JSON.parse(String(stdout)).hits;
  return hits.filter(({ match }) => match === "full").map(({ startMs, endMs }) => `${startMs / 1000}-${endMs / 1000}`);
}

describeWithData("files from public reports", () => {
  for (const [name, subtitles, query, expected] of [
    ["bad-cue-time", "talk.srt", '"cold store"', "24-28"],
    ["entities", "talk.vtt", '"don\'t touch"', "1-4"],
    ["rolling", "talk.en.vtt", '"loading bay"', "13-18"],
  ] as const) {
    it(`${name} is found at ${expected} s`, async () =>
      assert.deepEqual(await fullMatches(name, "--subtitles", subtitles, query), [expected]));
  }

  it("ansi is refused by name", async () => {
    const { exitCode, stderr } = await inCase(
      "ansi",
      "find",
      "café",
      "--captions",
      "cap.txt",
      "--subtitles",
      "talk.srt",
    );
    assert.equal(exitCode, 2);
    assert.match(String(stderr), /talk.srt is not UTF-8/);
  });

  it("sidecar-stops-search does not", async () =>
    assert.deepEqual(await fullMatches("sidecar-stops-search", "--video", "dock.mp4", "a forklift passes"), ["10-20"]));

  it("charxiv-answer-is is all right", async () => {
    const files = ["--data", "data", "--responses", "gen-ref.json", "--hyp-responses", "gen-hyp.json"];
    const { stdout } = await inCase("charxiv-answer-is", "charxiv", "grade", ...files, "--judge", "offline");
    assert.match(String(stdout), /Reasoning +12 +100\.00 +100\.00/);
  });

  it("env-empty-comment gives the comment as the value, as Compose does", async () => {
    const compose = readFileSync(sharedData("field", "env-empty-comment", "compose.yaml"), "utf8");
    const base = { "deploy/compose.yaml": compose, "deploy/.env": "VLM_INPUT_WIDTH=896\n" };
    const cwd = repositoryWith(base, { "deploy/.env": "VLM_INPUT_WIDTH=   # use the default\n" });
    assert.deepEqual(described(await readChange({ cwd })), ["VLM_INPUT_WIDTH 896 -> # use the default @deploy/.env:1"]);
  });

  describeTier("of video", ["ffmpeg", "ffprobe"], () => {
    it("avi-length lasts 30 s at 25 fps, with its cuts and hits in place", async () => {
      const { frameCount, durationMs, cuts } = JSON.parse(
        String((await inCase("avi-length", "cuts", "cam.avi", "--json")).stdout),
      );
      assert.deepEqual(
        [frameCount, durationMs, cuts.map(({ ms }: { ms: number }) => ms)],
        [750, 30_000, [10_000, 20_000]],
      );
      const hits = ["a forklift reverses", "a dog runs"].map((query) =>
        fullMatches("avi-length", "--video", "cam.avi", query),
      );
      assert.deepEqual(await Promise.all(hits), [["10-20"], ["20-30"]]);
    });

    it("ts-video-skipped is a scene, and a TypeScript file is none", async () => {
      const folder = scratchFolder();
      write(join(folder, "gate.ts"), readFileSync(await numberedVideo({ rate: "5", frames: 10, name: "gate.ts" })));
      write(join(folder, "build.ts"), `Gate.open();\n${"// A long file.\n".repeat(50)}`);
      const videos = videosIn(folder);
      assert.deepEqual([[...videos.keys()], (await probeVideo(videos.get("gate")!)).durationMs], [["gate"], 2000]);
    });
  });
});

import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { basename, join } from "node:path";
import { searchCalls } from "../../src/editor/search/engine-calls.ts";
import { importedCapture, savePair } from "../../src/results/captures.ts";
import { updateManifest } from "../../src/results/manifest.ts";
import { createRun } from "../../src/results/run-folder.ts";
import { subtitlesBeside, videoBeside } from "../../src/search/sidecars.ts";
import { readFootage } from "../../src/search/sources.ts";
import { cli, scratchFolder } from "../support/harness.ts";
import { captionFileOf, write } from "../support/runs.ts";
import { chunksOf } from "./footage.ts";

const srt = (text: string) => `1\n00:00:03,000 --> 00:00:05,000\n${text}\n`;

function folderWith(files: Record<string, string | Buffer>) {
  const folder = scratchFolder();
  for (const [name, content] of Object.entries(files)) write(join(folder, name), content);
  return (name: string) => join(folder, name);
}

describe("files beside a video", () => {
  const names = "CLIP.MP4 clip.de.srt Clip.en-US.VTT clip.north.mkv clip.north.srt clip2.srt clip.1.srt clip.ts";
  const at = folderWith(Object.fromEntries(names.split(" ").map((name) => [name, "text"])));

  it("find it in any letter case, and past a language", () => {
    const videos = ["clip.txt", "Clip.en-US.VTT", "clip.north.srt", "clip2.srt"].map((name) => videoBeside(at(name)));
    assert.deepEqual(videos, [at("CLIP.MP4"), at("CLIP.MP4"), at("clip.north.mkv"), undefined]);
  });

  it("are its subtitles, English first, unless another video has their name", () =>
    assert.deepEqual(
      subtitlesBeside(at("CLIP.MP4")).map((file) => basename(file)),
      ["Clip.en-US.VTT", "clip.de.srt"],
    ));

  it("leave a note when they are bad, and are an error only when asked for", () => {
    const at = folderWith({
      "dock.mp4": "video",
      "dock.txt": captionFileOf(["A yard."]),
      "dock.srt": Buffer.from(srt("café"), "latin1"),
      "dock.en.srt": srt("hello"),
    });
    const [footage] = readFootage({ kind: "captions", file: at("dock.txt") });
    assert.equal(footage!.subtitles![0]!.text, "hello");
    assert.match(footage!.notes!.join(), /dock.srt are not searched.*not UTF-8/);
    assert.throws(
      () => readFootage({ kind: "captions", file: at("dock.txt"), subtitles: at("dock.srt") }),
      /not UTF-8/,
    );
  });

  it("are read again by the editor when they are added, edited or removed", async () => {
    const at = folderWith({ "dock.mp4": "video", "dock.txt": captionFileOf(["A yard."]) });
    const source = { kind: "captions", file: at("dock.txt") } as const;
    const heard = async () =>
      (await searchCalls.findMoments({ source, query: '"stop"', top: 1 })).hits[0]?.evidence[0]?.text;
    const seen = [await heard()];
    for (const text of ["Stop!", "Stop now!"]) {
      write(at("dock.srt"), srt(text));
      seen.push(await heard());
    }
    rmSync(at("dock.srt"));
    assert.deepEqual([...seen, await heard()], [undefined, "Stop!", "Stop now!", undefined]);
  });
});

describe("a run of several groups", () => {
  it("is searched in each, and once where they share captions", async () => {
    const resultsRoot = scratchFolder();
    const run = createRun({ resultsRoot });
    updateManifest(run, { groups: 2 });
    for (const [at, hyp] of ["A dog barks.", "A cat sleeps."].entries()) {
      const [ref, own] = ["A bird sings.", hyp].map((text) => importedCapture(chunksOf([text])));
      savePair(run.group(at + 1).scene("yard"), { ref: ref!, hyp: own! });
    }
    assert.equal(readFootage({ kind: "run", folder: run.path, arm: "ref" }).length, 1);
    const find = (...args: string[]) => cli(["find", "a cat", "--results-root", resultsRoot, ...args]);
    const [all, first, third] = await Promise.all([find(), find("--group", "1"), find("--group", "3")]);
    assert.match(String(all.stdout), /^1\. yard \(group 2\) 00:00:00.000 to 00:00:10.000 {2}full/);
    assert.doesNotMatch(String(first.stdout), /group 2|full match/);
    assert.match(String(third.stderr), /no group 3/);
  });
});

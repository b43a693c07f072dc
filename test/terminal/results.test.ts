import assert from "node:assert/strict";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import type { RunFolder } from "../../src/results/layout.ts";
import { cli, describeWithData, scratchFolder, sharedData } from "../support/harness.ts";
import { captionFileOf, referenceRun, write } from "../support/runs.ts";

const on = (run: RunFolder, ...args: string[]) =>
  cli([...args, "--results-root", dirname(run.path), "--desc", run.name]);
const compare = (gt: string, ref: string, hyp: string, ...more: string[]) =>
  cli(["compare", "--gt", gt, "--ref", ref, "--hyp", hyp, ...more], { env: { PATH: "" } });

describeWithData("compare on real captions", () => {
  const [gt, llava, oryx] = ["gt", "llava-onevision", "oryx"].map((name) =>
    sharedData("real-captions/clip-cc", `${name}.txt`),
  ) as [string, string, string];

  it("calls a weaker model worse, and trips --fail-on", async () => {
    const { stdout, exitCode } = await compare(gt, llava, oryx, "--json", "--judge", "offline", "--fail-on", "worse");
    assert.deepEqual([JSON.parse(stdout).verdict, exitCode], ["worse", 1]);
  });

  it("calls a file unchanged against itself", async () => {
    const { verdict, total, judge } = JSON.parse((await compare(gt, llava, llava, "--json")).stdout);
    assert.deepEqual(
      [verdict, total.delta.combined, total.chunks, judge.name, judge.fallback],
      ["unchanged", 0, 199, "offline", true],
    );
  });
});

describe("compare", () => {
  const folder = join(scratchFolder(), "сцена 一");
  const good = write(join(folder, "gt.txt"), captionFileOf(["A worker lifts a box."]));
  const cases: [string, string, RegExp][] = [
    ["a missing file", join(folder, "none.txt"), /no such file or folder: .*none.txt. Check the path/],
    ["a folder", folder, /is a folder, not a file/],
    ["an empty file", write(join(folder, "empty.txt"), ""), /empty: .*empty.txt/],
    [
      "a file that holds no captions",
      write(join(folder, "clip.mp4"), Buffer.from([0, 255, 1])),
      /clip.mp4 is not UTF-8 text/,
    ],
    ["other footage", write(join(folder, "later.txt"), "chunk_id=5 start=50 end=60\nA dog."), /no chunk in common/],
  ];
  for (const [name, hyp, message] of cases) {
    it(`answers ${name} with one line and exit code 2`, async () => {
      const { stdout, stderr, exitCode } = await compare(good, good, hyp, "--json");
      assert.deepEqual([exitCode, stdout, stderr.split("\n").length], [2, "", 1]);
      assert.match(stderr, message);
    });
  }

  it("refuses to gate on a judge that nobody chose", async () => {
    const { stderr, exitCode } = await compare(good, good, good, "--fail-on", "worse");
    assert.deepEqual([exitCode, /fallback/.test(stderr)], [2, true]);
  });

  it("exits with 2 on a wrong flag, since 1 is a verdict", async () => {
    assert.equal((await compare(good, good, good, "--nonsense")).exitCode, 2);
  });
});

describe("commands on a stored run", () => {
  it("table gates on an inconclusive run only when asked to", async () => {
    const run = referenceRun({ chunks: 10 });
    assert.equal((await on(run, "table", "--fail-on", "worse")).exitCode, 0);
    assert.equal((await on(run, "table", "--fail-on", "inconclusive")).exitCode, 1);
    rmSync(join(run.path, "judge"), { recursive: true });
    assert.equal((await on(run, "table", "--fail-on", "worse")).exitCode, 2);
  });

  it("judge takes GT from GT_SRC, for the named scene alone", async () => {
    const [run, source] = [referenceRun({ scenes: 2, chunks: 5 }), referenceRun({ scenes: 2, chunks: 5 })];
    rmSync(run.scene("scene-01").gt);
    const { stdout } = await on(run, "judge", "scene-01", "--judge", "offline", "--gt-src", source.path, "--json");
    assert.deepEqual(
      [JSON.parse(stdout).total.chunks, existsSync(run.scene("scene-00").judgements("offline"))],
      [5, false],
    );
  });

  it("show numbers the items that overrule takes", async () => {
    const run = referenceRun({ chunks: 5, refLoss: 0, hypLoss: 0 });
    assert.match((await on(run, "show", "scene-00", "--chunk", "2")).stdout, /matched +GT 1\. E1:person/);
    await on(
      run,
      "overrule",
      "scene-00",
      ..."--chunk 2 --section entities --truth 1 --candidate 1 --no-match --note other".split(" "),
    );
    assert.match(
      (await on(run, "show", "scene-00")).stdout,
      /chunk 2[\s\S]*missed +GT 1\. E1:person[\s\S]*invented +1\./,
    );
  });

  it("frames does not take equal counts for equal frames", async () => {
    const { stdout } = await on(referenceRun({ chunks: 5 }), "frames", "--against", referenceRun({ chunks: 5 }).path);
    assert.match(stdout, /same counts only/);
  });

  it("export writes the comment, and the regressed chunks", async () => {
    const run = referenceRun({ hypLoss: 0.5 });
    assert.match((await on(run, "export")).stdout, /^## Caption Review: worse/);
    const out = join(scratchFolder(), "regressed.edl");
    await on(run, "export", "--out", out, "--fps", "29.97");
    assert.match(readFileSync(out, "utf8"), /FCM: DROP FRAME/);
  });
});

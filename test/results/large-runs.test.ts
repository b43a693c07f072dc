import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { dirname } from "node:path";
import { judgeRun } from "../../src/checks/captions/judge-run.ts";
import { createOfflineJudge } from "../../src/judge/offline/offline-judge.ts";
import { openRun } from "../../src/report/open-run.ts";
import { cli } from "../support/harness.ts";
import { referenceRun, write } from "../support/runs.ts";

/** Pads the captions of 480 chunks to 180 MB as strings, and scores them in a heap of 64 MB. */
async function paddedTable(run) {
  const padding = `## UNCERTAIN\n- ${"It may be rain. ".repeat(4000)}Or not`;
  for (const scene of run.scenes())
    for (const path of [scene.gt, scene.ref, scene.firstHyp])
      write(path, readFileSync(path, "utf8").replaceAll("## UNCERTAIN\nnone", padding));
  const env = { NODE_OPTIONS: "--max-old-space-size=64", RESULTS_ROOT: dirname(run.path), DESC: run.name };
  const { stdout, stderr, exitCode } = await cli(["table", "--json"], { env });
  assert.equal(exitCode, 0, stderr);
  return JSON.parse(stdout);
}

describe("a large run", () => {
  it("is scored in a heap that is far smaller than its captions", async () => {
    assert.equal((await paddedTable(referenceRun({ scenes: 60, chunks: 8, hypLoss: 0.4 }))).total.chunks, 480);
  });

  it("reads a scene again that it has let go of", async () => {
    const run = referenceRun({ scenes: 3, chunks: 700 });
    const { chunkDetail } = await openRun(run);
    for (const scene of run.scenes())
      assert.ok(readFileSync(scene.ref, "utf8").endsWith(`${chunkDetail(scene.name, 699).ref.text}\n`));
  });

  it("is scored in such a heap also as one scene", async () => {
    const run = referenceRun({ chunks: 480, hypLoss: 0.4 });
    const { total } = (await openRun(run)).report;
    assert.deepEqual((await paddedTable(run)).total, JSON.parse(JSON.stringify(total)));
  });
});

describe("a file of judgements", () => {
  it("gives the same scores however it is laid out, and loses only an entry that is damaged", async () => {
    const run = referenceRun({ chunks: 6 });
    const job = { signal: new AbortController().signal, emit() {} };
    await judgeRun(run, { judge: createOfflineJudge(), fallback: false }, job);
    const path = run.scene("scene-00").judgements("offline");
    const [written, { total }] = [readFileSync(path, "utf8"), (await openRun(run)).report];
    const reportWith = async (text: string) => {
      write(path, text);
      return (await openRun(run)).report;
    };
    for (const text of [JSON.stringify(JSON.parse(written), null, 2), `\uFEFF${written.replaceAll("\n", "\r\n")}`]) {
      const report = await reportWith(text);
      assert.deepEqual([report.total, report.problems], [total, []]);
    }
    const damaged = await reportWith(written.replace(/("chunk":3,.*?"composite":)/, '$1 7, "was":'));
    assert.deepEqual(damaged.total.delta.score, total.delta.score);
    assert.match(damaged.problems.map(({ message }) => message).join(), /entry for chunk 3 .* is not valid/);
  });
});

import assert from "node:assert/strict";
import { readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { reviewCalls } from "../../src/editor/review/engine-calls.ts";
import { RunFolder } from "../../src/results/layout.ts";
import { writeTables } from "../../src/review/table.ts";
import { compareArgs } from "../judge/sample-captions.ts";
import { cli } from "../support/harness.ts";
import { startModelMock } from "../support/model-mock.ts";
import { filesUnder, referenceRun, write } from "../support/runs.ts";

async function on(run: RunFolder, ...args: string[]) {
  const where = ["--results-root", dirname(run.path), "--desc", run.name];
  return JSON.parse((await cli([...args, ...where, "--json"], { reject: true })).stdout);
}

function contents(folder: string) {
  const files = filesUnder(folder).filter((path) => statSync(path).isFile());
  return Object.fromEntries(files.map((path) => [relative(folder, path), readFileSync(path, "latin1")]));
}

/** With tables, a damaged judge file and a missing one. */
async function importedRun() {
  const run = referenceRun({ chunks: 6 });
  const scene = run.scene("scene-00");
  await writeTables(run);
  for (const ours of ["extra", "verdict.json"]) rmSync(join(run.path, ours), { recursive: true });
  write(run.file("summary.md"), Buffer.from("# Caf\xe9 run\r\n", "latin1"));
  for (const table of [scene.scoresCsv, scene.summaryCsv]) write(table, `${readFileSync(table)}\n`);
  const judged = scene.referenceJudgeFolder("claude-opus-4-8");
  write(join(judged, "chunk_001.json"), "{");
  rmSync(join(judged, "chunk_002.json"));
  return run;
}

const ACCEPT = ["accept", "scene-00", "--chunk", "0", "--note", "Seen."];

describe("a folder that NVIDIA's scripts made", () => {
  it("keeps every one of its files through notes and new judgements", async () => {
    const [run, mock] = [await importedRun(), await startModelMock()];
    const own = contents(run.path);
    try {
      const { problems } = await on(run, ...ACCEPT);
      assert.match(problems[0].message, /summary.md and CSV files .* do not show this result/);
      const items = ["--section", "entities", "--truth", "1", "--candidate", "1", "--no-match"];
      await on(run, "overrule", "scene-00", "--chunk", "0", "--note", "Another.", ...items);
      const decision = { kind: "accept", scene: "scene-00", chunk: 3, note: "From the editor." } as const;
      await reviewCalls.recordDecision({ folder: run.path, decision });
      const mended = await on(run, "judge", ...mock.judgeArgs, "--judge-model", "claude-opus-4-8");
      assert.deepEqual([mended.total.chunks, mended.reviewerNotes.length, mock.requests.length], [6, 3, 2]);
      assert.equal((await on(run, "judge", "--judge", "offline")).judge.name, "offline");
      await on(run, ...ACCEPT);
    } finally {
      await mock.close();
    }
    const now = contents(run.path);
    assert.deepEqual(Object.fromEntries(Object.keys(own).map((name) => [name, now[name]])), own);
  });

  it("has its tables copied once before `table` rewrites them, and kept up to date from then on", async () => {
    const run = await importedRun();
    const tables = Object.entries(contents(run.path)).filter(([name]) => /\.(md|csv)$/.test(name));
    await on(run, "table");
    await on(run, ...ACCEPT);
    assert.match(readFileSync(run.file("summary.md"), "utf8"), /chunk 0: accepted/);
    await on(run, "table");
    const copies = readdirSync(join(run.path, "replaced")).map((time) => contents(join(run.path, "replaced", time)));
    assert.deepEqual(copies, [Object.fromEntries(tables)]);
  });
});

describe("a table of ours that someone edited", () => {
  it("is copied before it is replaced", async () => {
    const { stdout } = await cli(["compare", ...compareArgs(3), "--judge", "offline", "--json"]);
    const run = new RunFolder(JSON.parse(stdout).folder);
    write(run.file("summary.md"), "My notes");
    await writeTables(run);
    assert.deepEqual(Object.values(contents(join(run.path, "replaced"))), ["My notes"]);
    assert.notEqual(readFileSync(run.file("summary.md"), "utf8"), "My notes");
  });
});

import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { openRun } from "../../src/report/open-run.ts";
import { RunFolder } from "../../src/results/layout.ts";
import { cli, projectRoot, scratchFolder } from "../support/harness.ts";

// Stored from the simulator by release 0.1.0. Never make it again: every later release must open it as it is.
const FIXTURE = join(projectRoot, "test/fixtures/format-1");

describe("a run stored in format version 1", () => {
  it("opens whole", async () => {
    const { report, chunkDetail } = await openRun(new RunFolder(FIXTURE));
    const { verdict, problems, repeats, total, change, reviewerNotes, search, charts, simulated } = report;
    assert.deepEqual([verdict, problems, repeats, total.chunks, simulated], ["inconclusive", [], 2, 5, true]);
    assert.equal(total.delta.combined?.toFixed(3), "-0.437");
    assert.equal(total.timeSaved?.toFixed(3), "0.467");
    assert.deepEqual(
      change?.settings.map(({ name, status }) => [name, status]),
      [["CHOOSE_FSELECT", "applied"]],
    );
    assert.deepEqual(
      reviewerNotes.map(({ kind }) => kind),
      ["overrule", "accept"],
    );
    assert.deepEqual([search?.queriesFrom, charts?.subsets.length], ["ground truth", 2]);
    assert.match(chunkDetail("aisle", 4, 2).lostEvents[0]!.explanation, /fall.*It saw 3 frames \(41.7, 45.0, 48.3\)/);
  });

  it("keeps its chart check, and can be searched, wherever it is moved", async () => {
    const root = scratchFolder();
    cpSync(FIXTURE, join(root, "moved"), { recursive: true });
    const json = async (...args: string[]) =>
      JSON.parse((await cli([...args, "--results-root", root, "--desc", "moved", "--json"])).stdout);
    const { charts } = await json("table");
    assert.deepEqual([charts.subsets.length, charts.folder], [2, join(root, "moved", "charxiv")]);
    assert.equal((await json("charxiv", "report")).subsets.length, 2);
    assert.equal((await json("find", "the supervisor falls", "--arm", "ref")).hits[0].match, "full");
  });
});

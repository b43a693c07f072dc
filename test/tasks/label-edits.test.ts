import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { openRun } from "../../src/report/open-run.ts";
import { RunFolder } from "../../src/results/layout.ts";
import { editLabels } from "../../src/review/label-edits.ts";
import { repositoryWith } from "../change/repository.ts";
import { folderWithVideos, review, SimulatorTarget, useOwnStore } from "../review/support.ts";
import { cli } from "../support/harness.ts";
import { filesUnder, write } from "../support/runs.ts";

const OWN = { isOwn: true };
const TABLE = "Label;Scene;Start;End;Notes\r\nfall;dock;42;43,2;wet floor\r\n";
const ALERTS = {
  "caption-review.yaml": "prompt: Did anyone fall? Yes or no.\nlabels: labels.csv\n",
  "labels.csv": TABLE,
};

/** The video has a fall at 42 s and another at 122 s. */
async function reviewed(base: Record<string, string>, edits = {}) {
  const cwd = folderWithVideos({ dock: 13 }, repositoryWith({ ".gitignore": "videos\nresults\n", ...base }, edits));
  const report = await review({ cwd, target: new SimulatorTarget() });
  const run = new RunFolder(report.folder);
  const incidents = async () => (await openRun(run)).report.incidents.map(({ type, time }) => `${type} ${time?.start}`);
  return { cwd, run, incidents };
}

describe("labels in a repository", () => {
  useOwnStore();

  it("come from the base revision, so that a change cannot bring or remove its own", async () => {
    const { incidents } = await reviewed(ALERTS, { "labels.csv": "scene,start,end,label\ndock,,,none\n" });
    assert.deepEqual(await incidents(), ["fall 42"]);
    await assert.rejects(
      reviewed({ "caption-review.yaml": "labels: labels.csv\n" }, { "labels.csv": TABLE }),
      /cannot bring its own/,
    );
  });

  it("are marked and dismissed in their own table, of which the run keeps a copy", async () => {
    const { cwd, run, incidents } = await reviewed(ALERTS);
    const file = await editLabels(run, { mark: { scene: "dock", start: 122, end: 123, label: "fall" } }, OWN);
    assert.deepEqual([file, await incidents()], [join(cwd, "labels.csv"), ["fall 42", "fall 122"]]);
    assert.equal(readFileSync(file, "utf8"), `${TABLE}fall;dock;122;123;\r\n`);
    for (const id of [4, 12]) await editLabels(run, { dismiss: { scene: "dock", id, index: 0 } }, OWN);
    assert.deepEqual(
      [readFileSync(file, "utf8"), await incidents()],
      ["Label;Scene;Start;End;Notes\r\nnone;dock;;;\r\n", []],
    );
    const copies = filesUnder(join(run.path, "replaced")).filter((path) => path.endsWith("labels.csv"));
    assert.deepEqual(
      copies.map((path) => readFileSync(path, "utf8")),
      [TABLE],
    );
    await assert.rejects(
      editLabels(run, { mark: { scene: "dock", start: 1, end: 999, label: "x" } }, OWN),
      /not within the 130 s/,
    );
  });

  it("start from GT's incidents, so that one dismissal loses no other", async () => {
    const { cwd, run, incidents } = await reviewed({});
    await editLabels(run, { dismiss: { scene: "dock", id: 4, index: 0 } }, OWN);
    assert.deepEqual(await incidents(), ["fall 122"]);
    assert.equal(
      readFileSync(join(cwd, "labels.csv"), "utf8"),
      "scene,start,end,label,origin\ndock,122,123.2,fall,model\n",
    );
  });

  it("are written only inside a run that is someone else's", async () => {
    const { cwd, run } = await reviewed(ALERTS);
    const file = await editLabels(run, { dismiss: { scene: "dock", id: 4, index: 0 } }, { isOwn: false });
    assert.deepEqual([file, readFileSync(join(cwd, "labels.csv"), "utf8")], [join(run.path, "labels.csv"), TABLE]);
  });

  it("can be replaced in a stored run, from a folder of subtitle files", async () => {
    const { cwd, run, incidents } = await reviewed(ALERTS);
    write(join(cwd, "cues/dock.srt"), "1\n00:02:02,000 --> 00:02:03,000\nA worker falls\n");
    const { exitCode } = await cli(["table", "--results-root", "results", "--desc", run.name, "--labels", "cues"], {
      cwd,
    });
    assert.deepEqual([exitCode, await incidents()], [0, ["a_worker_falls 122"]]);
  });
});

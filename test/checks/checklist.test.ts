import assert from "node:assert/strict";
import { readFileSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { perform } from "../../src/core/lifecycle.ts";
import { pullRequestComment } from "../../src/report/markdown/documents.ts";
import type { Report } from "../../src/report/types.ts";
import { prepareReview } from "../../src/review/jobs.ts";
import { planReview } from "../../src/review/plan.ts";
import { reach } from "../../src/review/plan-cost.ts";
import { writeTables } from "../../src/review/table.ts";
import { writeFiles } from "../change/repository.ts";
import {
  FRAMES,
  folderWithVideos,
  onSimulator,
  type ReviewOptions,
  recordingJob,
  review,
  SimulatorTarget,
  useOwnStore,
  usual,
} from "../review/support.ts";
import { cli } from "../support/harness.ts";
import { referenceRun } from "../support/runs.ts";

const item = ({ checklist }: Report, wanted: string) => checklist.find(({ id }) => id === wanted)!;
const at = (run: string) => ["--results-root", dirname(run), "--desc", basename(run)];
const HARMLESS = ["VLM_INPUT_WIDTH=532"];

function configured(yaml: string, scenes?: Record<string, number>) {
  const cwd = folderWithVideos(scenes);
  writeFiles(cwd, { "caption-review.yaml": yaml });
  return cwd;
}

describe("what a pass needs", () => {
  useOwnStore();

  it("names a configured scene that has no video, until it has been captured", async () => {
    const cwd = configured("scenes:\n  dock: dock.mp4\n  gate: gate.mp4\n", { dock: 3 });
    const resume = async (options: ReviewOptions = {}) => {
      const spec = onSimulator({ resume: join(cwd, "results/pr"), target: new SimulatorTarget(), ...options });
      return (await perform(prepareReview, spec, recordingJob())).result!;
    };
    const first = await review({ cwd, desc: "pr", set: HARMLESS, target: new SimulatorTarget() });
    for (const report of [first, await resume({ scenes: ["dock"] })]) {
      assert.deepEqual([report.verdict, item(report, "footage").met], ["inconclusive", false]);
      assert.match(report.reasons.join(), /Scene gate has no video.*--resume/);
    }
    assert.match(
      pullRequestComment(first),
      /- ❌ All configured footage took part: \*\*not met\*\*.\n {2}- Scene gate has no/,
    );
    assert.equal(pullRequestComment(first).match(/Scene gate has no video/g)?.length, 1);
    folderWithVideos({ gate: 2 }, cwd);
    assert.equal(item(await resume({ scenes: ["dock", "gate"] }), "footage").met, true);
  });

  it("says which scenes the reviewer left out", async () => {
    const footage = item(await review({ scenes: ["dock"], target: new SimulatorTarget() }), "footage");
    assert.deepEqual([footage.met, footage.note], [null, "The reviewer left out gate."]);
  });

  it("says whose question was asked", async () => {
    const builtIn = item(await review({ target: new SimulatorTarget() }), "question");
    assert.deepEqual([builtIn.met, builtIn.missing], [null, []]);
    assert.match(builtIn.note, /^Prompt: the built-in default.*Frames, size: the server's own settings/);
    const cwd = configured("prompt: Describe the video.\nrequest:\n  chunk_duration: 5\n");
    const own = item(await review({ cwd, target: new SimulatorTarget() }), "question");
    assert.equal(own.met, true);
    assert.match(own.note, /^Prompt, chunk length: caption-review.yaml\./);
  });

  it("gives no pass to a run of which only the CSV files are left, and calls its false alarms unknown", async () => {
    const run = referenceRun({ refLoss: 0, hypLoss: 0 });
    assert.equal((await writeTables(run, { rewrite: true })).verdict, "unchanged");
    for (const part of ["captions", "judge/scene-00/raw", "verdict.json"])
      rmSync(join(run.path, part), { recursive: true });
    const report = await writeTables(run, { rewrite: true });
    assert.deepEqual([report.verdict, item(report, "incidents").met], ["inconclusive", false]);
    const { total, scenes } = report;
    assert.deepEqual(
      [total.hyp.falseAlarms, total.ref.collapsed, scenes[0]?.perChunk[0]?.hyp.falseAlarms],
      [null, null, null],
    );
    assert.match(readFileSync(run.file("summary.md"), "utf8"), /\| false alarms \| \| unknown \| unknown \|/);
    const printed = await cli(["table", ...at(run.path), "--fail-on", "inconclusive"]);
    assert.equal(printed.exitCode, 1);
    assert.match(String(printed.stdout), /\[ \] No incident was lost.*\n +- Only CSV files are left/);
  });
});

describe("the plan's forecast", () => {
  useOwnStore();

  it("comes only from a harmless run on the same footage, prompt and judge", async () => {
    const cwd = folderWithVideos({ dock: 30, gate: 30 });
    const forecast = async (options: ReviewOptions = {}) =>
      reach(await planReview(usual({ cwd, target: new SimulatorTarget(), ...options })));
    const nothing = { smallestLoss: null, warnings: [] };
    assert.deepEqual(await forecast(), nothing);
    assert.equal((await review({ cwd, set: [`${FRAMES}=1`], target: new SimulatorTarget() })).verdict, "worse");
    assert.deepEqual(await forecast(), nothing);
    await review({ cwd, desc: "harmless", set: [`${FRAMES}=18`], target: new SimulatorTarget() });
    assert.equal((await forecast()).smallestLoss?.from, "harmless");
    assert.deepEqual(
      await forecast({ judge: "openai", judgeModel: "other", judgeUrl: "http://127.0.0.1:9/v1" }),
      nothing,
    );
    writeFiles(cwd, { "caption-review.yaml": "prompt: Describe the video.\n" });
    assert.deepEqual(await forecast(), nothing);
  });
});

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { pullRequestComment } from "../../src/report/markdown/documents.ts";
import { openRun } from "../../src/report/open-run.ts";
import { RunFolder } from "../../src/results/layout.ts";
import { writeFiles } from "../change/repository.ts";
import { faulty, folderWithVideos, review, SimulatorTarget, useOwnStore } from "../review/support.ts";

const QUESTION = "prompt: Has anyone fallen? Answer yes or no.\n";
/** Every eighth chunk of a scripted video has a fall. */
const FALLS = `scene,start,end,label\n${[4, 12, 20, 28, 36, 44, 52, 60].map((id) => `dock,${id}2,${id}3.2,fall`).join("\n")}`;

function site(config: string, scenes = { dock: 64 }) {
  const cwd = folderWithVideos(scenes);
  writeFiles(cwd, { "caption-review.yaml": config, "labels.csv": FALLS });
  return cwd;
}

describe("a change of chunk_duration from 10 to 5", () => {
  useOwnStore();
  const tasks = {
    records: "",
    prose: "prompt: Say what happens.\n",
    "timed JSON": "prompt: List what happens, in JSON.\n",
    answers: QUESTION,
    "answers with labels": `${QUESTION}labels: labels.csv\n`,
  };
  for (const [task, config] of Object.entries(tasks)) {
    it(`is unchanged on ${task} where it costs nothing, and worse where it loses incidents`, async () => {
      const options = { cwd: site(config), set: ["chunk_duration=5"] };
      const same = await review({ ...options, target: new SimulatorTarget() });
      assert.deepEqual([same.verdict, same.total.chunks], ["unchanged", 64], pullRequestComment(same));
      const lossy = await review({ ...options, target: faulty("short-chunks", "ref", "hyp") });
      assert.deepEqual([lossy.verdict, lossy.oneArmCriticalEvents.length], ["worse", 8], pullRequestComment(lossy));
      const { hyp, ref } = (await openRun(new RunFolder(lossy.folder))).chunkDetail("dock", 4);
      assert.deepEqual([ref.frames.count, hyp.frames.count], [20, 40]);
    });
  }
});

describe("a review of answers", () => {
  useOwnStore();

  it("makes no ground truth and asks no judge when it has labels", async () => {
    const options = {
      cwd: site(QUESTION),
      labels: "labels.csv",
      judge: "anthropic" as const,
      target: new SimulatorTarget(),
    };
    const report = await review({ ...options, set: ["num_frames_per_second_or_fixed_frames_chunk=1"] });
    assert.match(report.headline, /^Worse: HYP caught 0 of 8 incidents \(REF 8\)/);
    assert.ok(!existsSync(join(report.folder, "captions/dock/gt.txt")));
  });

  it("does not take the silence of HYP on a scene without labels for fewer false alarms", async () => {
    const cwd = site(`${QUESTION}labels: labels.csv\n`, { dock: 64, gate: 6 } as { dock: number });
    const { verdict, reasons } = await review({
      cwd,
      set: ["chunk_duration=5"],
      scenes: ["gate"],
      target: faulty("short-chunks", "hyp", "ref"),
    });
    assert.equal(verdict, "inconclusive");
    assert.match(
      reasons.join("\n"),
      /labels do not name gate.* The old config raised an alert there that the new one did not/,
    );
  });

  it("pools the tries of its repeats", async () => {
    const target = new SimulatorTarget(() => ({ SIM_INCIDENT_RECALL: "0.7" }));
    const report = await review({
      cwd: site(QUESTION),
      labels: "labels.csv",
      set: ["temperature=0.2"],
      repeats: 3,
      target,
    });
    assert.deepEqual(
      report.incidents.map(({ tries }) => tries),
      Array(8).fill(3),
    );
    assert.ok(report.incidents.some(({ hyp }) => hyp.caught > 0 && hyp.caught < 3));
    assert.notEqual(report.verdict, "worse");
  });
});

describe("a change from a record to prose", () => {
  useOwnStore();

  it("passes when the prompt asks for it, and not when HYP leaves the form by itself", async () => {
    const asked = await review({ cwd: site(""), set: ["prompt=Say what happens."], target: new SimulatorTarget() });
    assert.equal(asked.verdict, "unchanged", pullRequestComment(asked));
    const unasked = await review({
      cwd: site(""),
      set: ["VLM_INPUT_WIDTH=600", "VLM_INPUT_HEIGHT=320"],
      target: faulty("off-schema", "hyp"),
    });
    assert.deepEqual([unasked.verdict, unasked.oneArmCriticalEvents], ["worse", []]);
  });
});

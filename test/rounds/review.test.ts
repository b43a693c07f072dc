import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { openRun } from "../../src/report/open-run.ts";
import type { Report } from "../../src/report/types.ts";
import { readStoredCaptions } from "../../src/results/captures.ts";
import { RunFolder } from "../../src/results/layout.ts";
import { readManifest } from "../../src/results/manifest.ts";
import { storedLabels } from "../../src/results/records.ts";
import { planReview } from "../../src/review/plan.ts";
import { summarisePlan } from "../../src/review/plan-summary.ts";
import { scriptedVideo } from "../../src/simulator/video.ts";
import { writeFiles } from "../change/repository.ts";
import {
  folderWithVideos,
  type ReviewOptions,
  recordingJob,
  review,
  SimulatorTarget,
  useOwnStore,
  usual,
} from "../review/support.ts";
import { scratchFolder } from "../support/harness.ts";

const HARMLESS = ["VLLM_DEFAULT_REPETITION_PENALTY=1.05"];
const FALL = { type: "fall", start: 1234, end: 1235.5 } as const;

/** Two scenes of 130 chunks, with one fall. */
function footage(cwd = scratchFolder()) {
  writeFiles(cwd, {
    "videos/dock.mp4": scriptedVideo({ seconds: 1300, seed: "dock", incidents: [FALL] }),
    "videos/gate.mp4": scriptedVideo({ seconds: 1300, seed: "gate", incidents: [] }),
  });
  return cwd;
}

const blindHyp = () => new SimulatorTarget((role) => ({ SIM_INCIDENT_RECALL: role === "hyp" ? "0" : "1" }));
const captions = ({ folder }: Report, name: string) => {
  const scene = new RunFolder(folder).scene(name);
  return readStoredCaptions(scene, scene.ref).chunks.map(({ id, window, text, frameCount }) => ({
    id,
    window,
    text,
    frameCount,
  }));
};
const outcome = ({ verdict, reasons, total, incidents, footage }: Report) => ({
  verdict,
  reasons,
  delta: total.delta,
  incidents,
  footage,
});

describe("a review in rounds", function () {
  this.timeout(180_000);
  useOwnStore();

  it("passes a harmless change on a sample, whose chunks are those of the whole file", async () => {
    const [cwd, target] = [footage(), new SimulatorTarget()];
    const sampled = await review({ cwd, target, set: HARMLESS, desc: "pr" });
    assert.deepEqual([sampled.verdict, target.roles], ["unchanged", ["hyp", "ref"]]);
    assert.ok(sampled.total.chunks >= 110 && sampled.total.chunks <= 135, `${sampled.total.chunks}`);
    assert.match(
      sampled.reasons.at(-1)!,
      /^1 round used (19|2\d)(\.\d)? of 43\.3 minutes .* verdict was sure; --all-footage/,
    );
    assert.deepEqual(
      sampled.incidents.map(({ shifted }) => shifted),
      [{ tries: 3, ref: 3, hyp: 3, both: 3 }],
    );
    const part = captions(sampled, "dock");

    const whole = await review({ cwd, target: new SimulatorTarget(), set: HARMLESS, allFootage: true });
    const ids = new Set(part.map(({ id }) => id));
    assert.deepEqual(
      part,
      captions(whole, "dock").filter(({ id }) => ids.has(id)),
    );
    const completed = await review({
      cwd,
      target: new SimulatorTarget(),
      set: HARMLESS,
      resume: "pr",
      allFootage: true,
    });
    assert.deepEqual([completed.total.chunks, completed.footage!.isSample, completed.problems], [260, false, []]);
    assert.deepEqual(captions(completed, "dock"), captions(whole, "dock"));
    assert.deepEqual(readManifest(new RunFolder(completed.folder))!.looks, [sampled.total.chunks, 260]);
  });

  it("passes an alert rule only on enough windows to rule out rare false alarms", async () => {
    const [cwd, target] = [footage(), new SimulatorTarget()];
    writeFiles(cwd, { "caption-review.yaml": "prompt: Has anyone fallen? Answer yes or no.\n" });
    const { verdict, total } = await review({ cwd, target, set: HARMLESS });
    assert.deepEqual([verdict, total.chunks, target.roles], ["unchanged", 260, ["hyp", "ref", "hyp"]]);
  });

  it("tries an incident that HYP seems to lose again, on one more start, and counts the tries", async () => {
    const target = blindHyp();
    const report = await review({ cwd: footage(), target, set: HARMLESS });
    assert.deepEqual([report.verdict, target.roles], ["worse", ["hyp", "ref", "hyp"]]);
    assert.match(report.reasons[0]!, /in (9|1\d) tries of 1 incident, REF caught \1 and HYP 0/);
  });

  it("keeps every finished pair when it is stopped in any round, and reaches the same verdict", async () => {
    const cwd = footage();
    const expected = outcome(await review({ cwd, target: blindHyp(), set: HARMLESS }));
    let [report, stops, kept]: [Report | null, number, number] = [null, 0, 0];
    for (; !report; stops++) {
      const job = recordingJob((event, cancel) => event.type === "scene-done" && event.stage === "capture" && cancel());
      const start = stops === 0 ? { desc: "pr" } : { resume: "pr" };
      report = await review({ cwd, target: blindHyp(), set: HARMLESS, ...start }, job).catch(() => null);
      const opened = (await openRun(new RunFolder(`${cwd}/results/pr`))).report;
      assert.ok(opened.total.chunks >= kept && opened.verdict !== "unchanged");
      kept = opened.total.chunks;
    }
    assert.deepEqual([outcome(report), stops >= 4], [expected, true]);
  });

  it("ignores what an interrupted save left, and captures it again", async () => {
    const cwd = footage();
    const first = await review({ cwd, target: new SimulatorTarget(), set: HARMLESS, desc: "pr" });
    const scene = new RunFolder(first.folder).scene("gate");
    const before = readFileSync(scene.footage);
    const again: ReviewOptions = { cwd, set: HARMLESS, resume: "pr", allFootage: true };
    const expected = captions(await review({ ...again, target: new SimulatorTarget() }), "gate");
    writeFileSync(scene.footage, before);
    const { report } = await openRun(scene.run);
    assert.deepEqual([report.verdict, report.scenes[1]!.chunks], ["inconclusive", first.scenes[1]!.chunks]);
    assert.deepEqual(captions(await review({ ...again, target: new SimulatorTarget() }), "gate"), expected);
  });

  it("does not pass while an incident lies in footage that was not captured", async () => {
    const cwd = footage();
    const { folder, scenes } = await review({ cwd, target: new SimulatorTarget(), set: HARMLESS, desc: "pr" });
    const start = 10 * [...Array(130).keys()].find((id) => !scenes[1]!.perChunk.some((row) => row.id === id))!;
    const labels = [{ scene: "gate", start: start + 2, end: start + 4, label: "fall" }];
    storedLabels.write(new RunFolder(folder), { files: [], labels, edited: true });
    const { report } = await openRun(new RunFolder(folder));
    assert.match(
      `${report.verdict} ${report.reasons[0]}`,
      /^inconclusive gate has 1 incident in footage that was not captured/,
    );
    const resumed = await review({ cwd, target: new SimulatorTarget(), set: HARMLESS, resume: "pr" });
    assert.deepEqual([resumed.total.chunks - report.total.chunks, resumed.incidents.at(-1)!.shifted?.tries], [1, 3]);
  });

  for (const set of ["chunk_duration=15", "chunk_overlap_duration=2"]) {
    it(`pairs every sampled window where HYP has ${set}`, async () => {
      const cwd = folderWithVideos({ dock: 640 });
      const report = await review({ cwd, target: new SimulatorTarget(), set: [set] });
      assert.ok(report.total.chunks >= 110);
      assert.doesNotMatch(JSON.stringify([report.problems, report.reasons]), /incomplete|lacks chunks|differ:/i);
    });
  }

  it("plans at most five starts for 60 scenes, with or without all footage", async () => {
    const cwd = folderWithVideos(Object.fromEntries(Array.from({ length: 60 }, (_, at) => [`clip-${at}`, 1])));
    for (const allFootage of [false, true]) {
      const { starts, pairs } = summarisePlan(
        await planReview(usual({ cwd, target: new SimulatorTarget(), allFootage })),
      );
      assert.ok(starts <= 5 && pairs === 60, `${starts} ${pairs}`);
    }
  });
});

import assert from "node:assert/strict";
import { join } from "node:path";
import { perform } from "../../src/core/lifecycle.ts";
import type { Report } from "../../src/report/types.ts";
import { prepareReview } from "../../src/review/jobs.ts";
import { planReview } from "../../src/review/plan.ts";
import { scriptedVideo } from "../../src/simulator/video.ts";
import { writeFiles } from "../change/repository.ts";
import {
  FRAMES,
  faulty,
  folderWithVideos,
  onSimulator,
  type ReviewOptions,
  readTree,
  recordingJob,
  review,
  SimulatorTarget,
  useOwnStore,
  usual,
} from "./support.ts";

const scores = ({ verdict, total, scenes }: Report) => [verdict, total.delta, scenes.map(({ perChunk }) => perChunk)];

/** With none of the options that the run was started with. */
async function resume(cwd: string, options: ReviewOptions = {}) {
  const target = new SimulatorTarget();
  const spec = onSimulator({ resume: join(cwd, "results/pr"), target, ...options });
  return { report: (await perform(prepareReview, spec, recordingJob())).result!, target };
}

describe("resuming and extending a run", () => {
  useOwnStore();

  it("keeps finished pairs after a cancel, and redoes a half-finished pair whole", async () => {
    const [cwd, target] = [folderWithVideos({ a: 2, b: 2, c: 2 }), new SimulatorTarget()];
    const job = recordingJob((event, cancel) => {
      if (event.type === "step" && event.scene === "b" && event.message === "Captioning REF") cancel();
    });
    await assert.rejects(review({ cwd, target, desc: "pr" }, job), { name: "AbortError" });
    assert.deepEqual(target.running, []);
    const before = readTree(join(cwd, "results/pr/captions"));
    assert.deepEqual(["a/ref.txt" in before, "b/ref.txt" in before], [true, false]);

    assert.match((await planReview(usual({ cwd, target }))).warnings.join(), /keep it with --resume pr/);
    const resumed = await resume(cwd);
    assert.deepEqual(resumed.target.roles, ["hyp", "ref"]);
    assert.equal(readTree(join(cwd, "results/pr/captions"))["a/ref.capture.json"], before["a/ref.capture.json"]);
    assert.deepEqual(scores(resumed.report), scores(await review({ cwd, target: new SimulatorTarget() })));
  });

  it("redoes both arms when the second did not start", async () => {
    const cwd = folderWithVideos();
    await assert.rejects(review({ cwd, target: faulty("out-of-memory", "ref"), desc: "pr" }));
    const { report, target } = await resume(cwd);
    assert.deepEqual(target.roles, ["hyp", "ref"]);
    assert.deepEqual([report.total.chunks, report.change?.settings[0]?.status], [5, "applied"]);
  });

  it("adds scenes and repeats to what a run has", async () => {
    const cwd = folderWithVideos();
    await review({ cwd, target: new SimulatorTarget(), desc: "pr", scenes: ["dock"] });
    const wider = await resume(cwd, { scenes: ["gate"] });
    assert.deepEqual([wider.target.roles, wider.report.total.chunks], [["hyp", "ref"], 5]);
    const repeated = await resume(cwd, { repeats: 2 });
    assert.deepEqual([repeated.target.roles, repeated.report.repeats], [["hyp", "ref"], 2]);
    const again = await resume(cwd);
    assert.deepEqual([again.target.roles, again.report.change?.settings[0]?.status], [[], "applied"]);
  });

  it("never mixes captures of other settings or other footage into a run", async () => {
    const cwd = folderWithVideos();
    await review({ cwd, target: new SimulatorTarget(), desc: "pr", scenes: ["dock"] });
    await assert.rejects(resume(cwd, { set: [`${FRAMES}=4`], scenes: ["gate"] }), /other settings/);
    const other = await review({ cwd, target: new SimulatorTarget(), desc: "pr", set: [`${FRAMES}=4`] });
    assert.equal(other.name, "pr-2");
    writeFiles(cwd, { "videos/dock.mp4": scriptedVideo({ seconds: 30, seed: "other" }) });
    await assert.rejects(resume(cwd, { repeats: 2 }), /video of scene dock has changed/);
  });

  it("makes a new run of a finished one that is asked for again", async () => {
    const options = { cwd: folderWithVideos(), desc: "pr" };
    await review({ ...options, target: new SimulatorTarget() });
    assert.equal((await review({ ...options, target: new SimulatorTarget() })).name, "pr-2");
  });
});

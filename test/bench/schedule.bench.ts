import { captionVideo } from "../../src/capture/caption-video.ts";
import { launch } from "../../src/capture/launch.ts";
import { armRequest, armServer } from "../../src/capture/settings.ts";
import { judgeScene, recordJudge } from "../../src/checks/captions/judge-run.ts";
import { perform } from "../../src/core/lifecycle.ts";
import { watchFor } from "../../src/core/watch.ts";
import { saveGroundTruth, savePair } from "../../src/results/captures.ts";
import { createRun } from "../../src/results/run-folder.ts";
import { prepareReview, prepareTruth } from "../../src/review/jobs.ts";
import { planReview } from "../../src/review/plan.ts";
import { writeTables } from "../../src/review/table.ts";
import type { WorkerSpec } from "../../src/workers/kinds.ts";
import {
  folderWithVideos,
  onSimulator,
  type ReviewOptions,
  review,
  SimulatorTarget,
  usual,
} from "../review/support.ts";
import { quietJob, scratchFolder } from "../support/harness.ts";
import { startModelMock } from "../support/model-mock.ts";
import type { Row } from "./measure.ts";

// Assumed times in seconds, each run a hundred times as fast. Our own work is not scaled, so it weighs a hundredfold.
const [START, CHUNK, JUDGE_CALL, MS_PER_SECOND] = [180, 2.5, 25, 10];
const [SCENES, CHUNKS, WORKERS] = [6, 30, 32];
// Neither changes the frame count, so both arms take the assumed time.
const [SERVER_CHANGE, REQUEST_CHANGE] = [["VLLM_DEFAULT_REPETITION_PENALTY=1.05"], ["temperature=0.2"]];

const sceneSet = (scenes: number, chunks: number) =>
  folderWithVideos(Object.fromEntries(Array.from({ length: scenes }, (_, index) => [`scene-${index}`, chunks])));

/** Two starts for each scene, and then judging scene by scene. It has no warm-up. */
async function referenceSchedule(options: WorkerSpec, target: SimulatorTarget) {
  const { groups, judge } = await planReview(options);
  const {
    truth: { scenes },
    group: change,
  } = groups[0]!;
  const [run, job] = [createRun(options), quietJob()];
  const watch = watchFor(job, "capture", options);
  for (const { name, video, truth } of scenes) {
    const capture = async (arm: "ref" | "hyp") => {
      const server = await launch(target, armServer(change.arms, arm), watch);
      return captionVideo(server, { video, fields: armRequest(change.arms, arm) }, watch).finally(() => target.stop());
    };
    saveGroundTruth(run.scene(name), truth!.capture);
    savePair(run.scene(name), { hyp: await capture("hyp"), ref: await capture("ref") });
  }
  recordJudge(run, judge!);
  for (const { name } of scenes) await judgeScene(run.scene(name), judge!.judge, job);
  await writeTables(run);
}

async function ourSchedule(options: WorkerSpec) {
  await perform(prepareReview, options, quietJob());
}

/** With a store of its own, so that no judge reply is cached, and with GT already in it. */
async function timed(schedule: typeof referenceSchedule, chosen: ReviewOptions) {
  process.env.CAPTION_REVIEW_HOME = scratchFolder();
  const cwd = sceneSet(SCENES, CHUNKS);
  await perform(prepareTruth, onSimulator({ cwd, target: new SimulatorTarget() }), quietJob());
  const mock = await startModelMock({ latencyMs: JUDGE_CALL * MS_PER_SECOND });
  const target = new SimulatorTarget(() => ({
    SIM_START_MS: `${START * MS_PER_SECOND}`,
    SIM_CHUNK_MS: `${CHUNK * MS_PER_SECOND}`,
  }));
  const judging = { judge: "openai", judgeModel: "mock", judgeUrl: `${mock.url}/v1`, maxWorkers: WORKERS } as const;
  const began = performance.now();
  await schedule(usual({ cwd, target, ...judging, ...chosen }), target);
  const seconds = (performance.now() - began) / MS_PER_SECOND;
  await mock.close();
  return { seconds, starts: target.starts.length, calls: mock.requests.length };
}

export default async function* (): AsyncGenerator<Row> {
  const store = process.env.CAPTION_REVIEW_HOME;
  // On other footage. It loads the lexicon and warms the compiler, whose one second would count as a hundred.
  await review({ cwd: folderWithVideos({ a: 90, b: 90 }), target: new SimulatorTarget() });
  const reference = await timed(referenceSchedule, { set: SERVER_CHANGE });
  const cases = [
    { name: "default", options: { set: SERVER_CHANGE }, starts: SCENES + 1, speedUp: 1.4 },
    { name: "two starts", options: { set: SERVER_CHANGE, schedule: "two-starts" as const }, starts: 2, speedUp: 2 },
    { name: "request-only change", options: { set: REQUEST_CHANGE }, starts: 1, speedUp: 2 },
  ];
  for (const { name, options, starts, speedUp } of cases) {
    const ours = await timed(ourSchedule, options);
    const bound = starts * START + 2 * SCENES * CHUNKS * CHUNK + Math.ceil(CHUNKS / WORKERS) * JUDGE_CALL;
    yield {
      name: `${name}: server starts`,
      value: ours.starts,
      baseline: { name: "reference", value: reference.starts },
      target: { text: `${starts}`, met: ours.starts === starts },
    };
    yield {
      name: `${name}: times as fast as the reference (${ours.calls} judge calls, the reference ${reference.calls})`,
      value: reference.seconds / ours.seconds,
      target: { text: `at least ${speedUp}`, met: reference.seconds / ours.seconds >= speedUp },
    };
    yield {
      name: `${name}: scaled time`,
      value: ours.seconds,
      unit: "s",
      baseline: { name: "its lower bound", value: bound },
      target: { text: "within 10%", met: ours.seconds <= 1.1 * bound },
    };
  }
  process.env.CAPTION_REVIEW_HOME = store;
}

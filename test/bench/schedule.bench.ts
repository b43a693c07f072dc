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
import { scriptedVideo } from "../../src/simulator/video.ts";
import type { WorkerSpec } from "../../src/workers/kinds.ts";
import { writeFiles } from "../change/repository.ts";
import {
  folderWithVideos,
  onSimulator,
  type ReviewOptions,
  review,
  SimulatorTarget,
  usual,
} from "../review/support.ts";
import { incidentsAt, reviewRates, STAGE, type World } from "../rounds/simulation.ts";
import { quietJob, scratchFolder } from "../support/harness.ts";
import { startModelMock } from "../support/model-mock.ts";
import type { Row } from "./measure.ts";

// Real reviews run the assumed times fifty times as fast. Our own work is not scaled, so it weighs fiftyfold.
const [START, CHUNK, JUDGE_CALL, MS_PER_SECOND] = [STAGE.start, STAGE.chunk, STAGE.judgeCall, 20];
const [SCENES, CHUNKS, WORKERS] = [6, 60, STAGE.callsAtOnce];
const TRIALS = 1000;
// Neither changes the frame count, so both arms take the assumed time.
const [SERVER_CHANGE, REQUEST_CHANGE] = [["VLLM_DEFAULT_REPETITION_PENALTY=1.05"], ["temperature=0.2"]];

/** Each scene has one fall. */
function sceneSet() {
  const cwd = scratchFolder();
  for (let index = 0; index < SCENES; index++) {
    const incidents = [{ type: "fall", start: 93 * index + 24, end: 93 * index + 25.5 } as const];
    writeFiles(cwd, {
      [`videos/scene-${index}.mp4`]: scriptedVideo({ seconds: CHUNKS * 10, seed: `${index}`, incidents }),
    });
  }
  return cwd;
}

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
  const cwd = sceneSet();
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
  return { seconds, starts: target.starts.length };
}

function* speeds(): Generator<Row> {
  const incidents = incidentsAt(6, 0.9);
  const cases: [string, World, number][] = [
    ["a harmless change", { incidents }, 2],
    ["a loss of 0.1", { incidents, shift: -0.1 }, 3.5],
    ["a harmless change, 60 scenes", { incidents, scenes: 60 }, 10],
  ];
  for (const [name, world, least] of cases) {
    const { speed, mostStarts } = reviewRates(world, world.scenes ? TRIALS / 4 : TRIALS);
    yield {
      name: `Simulated, ${name}: times as fast as the reference`,
      value: speed,
      target: { text: `at least ${least}`, met: speed >= least },
    };
    if (world.scenes)
      yield {
        name: `Simulated, ${name}: most server starts`,
        value: mostStarts,
        target: { text: "at most 5", met: mostStarts <= 5 },
      };
  }
}

export default async function* (): AsyncGenerator<Row> {
  yield* speeds();
  const store = process.env.CAPTION_REVIEW_HOME;
  // On other footage. It loads the lexicon and warms the compiler, whose one second would count as fifty.
  await review({ cwd: folderWithVideos({ a: 90, b: 90 }), target: new SimulatorTarget() });
  const reference = await timed(referenceSchedule, { set: SERVER_CHANGE });
  const cases = {
    "a harmless change": { set: SERVER_CHANGE },
    "a change to the request only": { set: REQUEST_CHANGE },
    "all footage": { set: SERVER_CHANGE, allFootage: true },
  };
  for (const [name, options] of Object.entries(cases)) {
    const { seconds, starts } = await timed(ourSchedule, options);
    yield {
      name: `Run, ${name}: scaled time, with ${starts} of the reference's ${reference.starts} starts`,
      value: seconds,
      unit: "s",
      baseline: { name: "reference", value: reference.seconds },
    };
  }
  process.env.CAPTION_REVIEW_HOME = store;
}

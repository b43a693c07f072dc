import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import type { ArmName } from "../../src/captions/types.ts";
import type { Target } from "../../src/capture/target.ts";
import { FRAMES_VARIABLE } from "../../src/change/names.ts";
import type { JobContext, ProgressEvent } from "../../src/core/job.ts";
import { perform } from "../../src/core/lifecycle.ts";
import { prepareReview } from "../../src/review/jobs.ts";
import type { Simulator } from "../../src/simulator/simulator.ts";
import { scriptedVideo } from "../../src/simulator/video.ts";
import type { Spec } from "../../src/spec/options.ts";
import type { WorkerSpec } from "../../src/workers/kinds.ts";
import { simulatorTarget } from "../../src/workers/simulator/target.ts";
import { simulatorWorker } from "../../src/workers/simulator/worker.ts";
import { useEnvironment, writeFiles } from "../change/repository.ts";
import { scratchFolder } from "../support/harness.ts";

export const FRAMES = FRAMES_VARIABLE;
export const GT_SERVER = { VLM_MODEL_TO_USE: "openai-compat" };
type Env = Record<string, string>;

/** The demo's in-process target, with a record of its starts. `ownEnv` can give one arm a fault. */
export class SimulatorTarget implements Target {
  readonly starts: { role: ArmName; env: Env; simulator: Simulator }[] = [];
  readonly start: Target["start"];
  readonly log: Target["log"];
  readonly stop: Target["stop"];

  constructor(ownEnv: (role: ArmName, start: number) => Env = () => ({})) {
    const record = (simulator: Simulator, role: ArmName, env: Env) => {
      if (this.running.length > 0) throw new Error("Two servers do not fit on one GPU.");
      this.starts.push({ role, env, simulator });
    };
    const { start, log, stop } = simulatorTarget((role) => ownEnv(role, this.starts.length), record);
    [this.start, this.log, this.stop] = [start, log, stop];
  }

  get running() {
    return this.starts.filter(({ simulator }) => simulator.exitCode() === null);
  }

  get roles() {
    return this.starts.map(({ role }) => role);
  }
}

export function faulty(fault: string, ...roles: ArmName[]) {
  return new SimulatorTarget((role): Env => (roles.includes(role) ? { SIM_FAULT: fault } : {}));
}

/** Gives each test of the calling suite a per-user store of its own. */
export function useOwnStore() {
  useEnvironment(() => ({ CAPTION_REVIEW_HOME: scratchFolder() }));
}

/** Puts a scripted video of so many chunks for each scene in the folder's `videos`. */
export function folderWithVideos(scenes: Record<string, number> = { dock: 3, gate: 2 }, cwd = scratchFolder()) {
  for (const [name, chunks] of Object.entries(scenes)) {
    writeFiles(cwd, { [`videos/${name}.mp4`]: scriptedVideo({ seconds: chunks * 10, seed: name }) });
  }
  return cwd;
}

export function recordingJob(onEvent: (event: ProgressEvent, cancel: () => void) => void = () => {}) {
  const controller = new AbortController();
  const events: ProgressEvent[] = [];
  const job: JobContext = {
    signal: controller.signal,
    emit(event) {
      events.push(event);
      onEvent(event, () => controller.abort());
    },
  };
  const warnings = () =>
    events
      .flatMap((event) => (event.type === "warning" ? event.message : event.type === "plan" ? event.plan.warnings : []))
      .join("\n");
  return { ...job, events, warnings };
}

export type ReviewOptions = Omit<Spec, "target"> & { target?: SimulatorTarget };

export function onSimulator({ target, ...spec }: ReviewOptions): WorkerSpec {
  return { ...spec, worker: target && simulatorWorker(target) };
}

/** A review of fewer frames, with the offline judge, unless the options say otherwise. */
export function usual(options: ReviewOptions): WorkerSpec {
  const cwd = options.cwd ?? folderWithVideos();
  return onSimulator({ set: [`${FRAMES}=10`], judge: "offline", resultsRoot: join(cwd, "results"), ...options, cwd });
}

export async function review(options: ReviewOptions, job: JobContext = recordingJob()) {
  return (await perform(prepareReview, usual(options), job)).result!;
}

/** The text of every file below a folder, by its relative path. */
export function readTree(folder: string): Env {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = files.map((entry) => join(entry.parentPath, entry.name));
  return Object.fromEntries(paths.map((path) => [relative(folder, path), readFileSync(path, "utf8")]));
}

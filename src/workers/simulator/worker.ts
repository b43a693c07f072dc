import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Target } from "../../capture/target.ts";
import type { Group } from "../../change/types.ts";
import type { Spec } from "../../spec/options.ts";
import type { Worker, WorkerKind } from "../worker.ts";
import { simulatorTarget } from "./target.ts";

/** Marks a repository that `demo` made. It lies inside .git, where no change can put it. */
export const DEMO_MARKER = ".git/caption-review-demo";
/** Long enough for a difference in time to show through the noise, and short enough not to wait for. */
const DEMO_CHUNK_MS = "15";

export function runsOnSimulator({ target, refUrl, hypUrl }: Spec, { summary: { repository } }: Group): boolean {
  return !(target || refUrl || hypUrl) && repository !== null && existsSync(join(repository, DEMO_MARKER));
}

export function simulatorWorker(target: Target): Worker {
  return { description: "the simulator", target, locks: [], unsafe: [], simulated: { start: 0.1, chunk: 0.03 } };
}

export const open: WorkerKind["open"] = async (spec, groups) =>
  groups.some((group) => runsOnSimulator(spec, group))
    ? simulatorWorker(simulatorTarget(() => ({ SIM_CHUNK_MS: DEMO_CHUNK_MS })))
    : null;

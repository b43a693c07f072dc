import { join } from "node:path";
import type { Report } from "../../src/report/types.ts";
import { poolOf } from "../../src/workers/pool.ts";
import { simulatorWorker } from "../../src/workers/simulator/worker.ts";
import type { Worker } from "../../src/workers/worker.ts";
import { readTree, type SimulatorTarget } from "../review/support.ts";

/** Members whose start costs nothing, so that all are used. */
export function poolOn(targets: SimulatorTarget[], more: Partial<Worker> = {}) {
  const simulated = { start: 0, chunk: 0.03 };
  return poolOf(
    targets.map((target, at) => ({ ...simulatorWorker(target), description: `GPU ${at}`, simulated, ...more })),
  );
}

/** All of a report that must not depend on the workers. */
export function scoresOf({ folder, verdict, total, scenes, change }: Report) {
  const captions = Object.entries(readTree(join(folder, "captions")))
    .filter(([path]) => path.endsWith(".txt"))
    .map(([path, text]) => [path.replace(/hyp_.*/, "hyp"), text.replace(/^\S+ \S+ INFO/gm, "")])
    .sort();
  const statuses = change?.settings.map(({ status }) => status);
  return { verdict, delta: total.delta, chunks: scenes.map(({ perChunk }) => perChunk), statuses, captions };
}

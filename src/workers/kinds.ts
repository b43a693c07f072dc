import type { Group } from "../change/types.ts";
import { UserError } from "../platform/errors.ts";
import { nameOption } from "../spec/naming.ts";
import type { Spec } from "../spec/options.ts";
import type { Worker, WorkerKind } from "./worker.ts";

/** In the order in which they are tried. Each is loaded only when its turn comes. */
export const WORKER_KINDS: Record<string, () => Promise<WorkerKind>> = {
  vision: () => import("./vision/worker.ts"),
  urls: () => import("./urls/worker.ts"),
  simulator: () => import("./simulator/worker.ts"),
  container: () => import("./container/worker.ts"),
  compose: () => import("./compose/worker.ts"),
  kubernetes: () => import("./kubernetes/worker.ts"),
};

/** A spec may bring a worker of its own, which then runs every group. */
export type WorkerSpec = Spec & { worker?: Worker };

/** A cluster is used only when it is asked for, so a Helm release that has nowhere to run is told how to ask. */
function offerCluster<Failure>(failure: Failure, groups: Group[], { target }: Spec): Failure | UserError {
  if (target || !(failure instanceof UserError) || !groups.some(({ chart }) => chart)) return failure;
  const nextStep = `Give ${nameOption("target", "kubernetes")} to run the chart's pods in a cluster. Otherwise: ${failure.nextStep}`;
  return new UserError(failure.reason, nextStep, { cause: failure });
}

/** Each group's worker, or why it has none. Starts and changes nothing. */
export async function assignWorkers(spec: WorkerSpec, groups: Group[]): Promise<Map<Group, Worker | UserError>> {
  const assigned = await tryKinds(spec, groups).catch((error) => Promise.reject(offerCluster(error, groups, spec)));
  return new Map([...assigned].map(([group, place]) => [group, offerCluster(place, [group], spec)]));
}

async function tryKinds(spec: WorkerSpec, groups: Group[]): Promise<Map<Group, Worker | UserError>> {
  const assigned = new Map<Group, Worker | UserError>();
  for (const [name, load] of Object.entries(WORKER_KINDS)) {
    const waiting = groups.filter((group) => !assigned.has(group) || assigned.get(group) instanceof UserError);
    if (waiting.length === 0) break;
    const worker = spec.worker ?? ((spec.target ?? name) === name ? await (await load()).open(spec, waiting) : null);
    if (!worker) continue;
    for (const group of waiting) {
      const refusal = worker instanceof UserError ? worker : worker.refuses?.(group);
      const earlier = assigned.get(group);
      const both =
        refusal &&
        earlier instanceof UserError &&
        new UserError(`${earlier.reason} ${refusal.reason}`, earlier.nextStep);
      assigned.set(group, both || refusal || worker);
    }
  }
  return assigned;
}

/** For a job on one group. */
export async function workerFor(spec: WorkerSpec, group: Group): Promise<Worker> {
  const worker = (await assignWorkers(spec, [group])).get(group);
  if (!worker || worker instanceof UserError) throw worker;
  return worker;
}

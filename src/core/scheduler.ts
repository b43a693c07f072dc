import { sum } from "../platform/arithmetic.ts";
import type { Spec } from "../spec/options.ts";
import { recoverAbandoned } from "../workers/lease.ts";
import { membersWorth } from "../workers/pace.ts";
import { membersOf } from "../workers/pool.ts";
import type { Worker } from "../workers/worker.ts";
import { Crew } from "./crew.ts";
import type { JobContext } from "./job.ts";
import type { Scheduling, WorkItem } from "./work.ts";

export type { StartedServer, WorkItem } from "./work.ts";

/** How many servers these items start one after the other, in this order. A pool's members do so side by side. */
export function countStarts(items: Pick<WorkItem, "worker" | "arm">[]): number {
  const workers = [...new Set(items.map(({ worker }) => worker))].filter(({ standing }) => !standing);
  return workers
    .map((worker) => items.filter((item) => item.worker === worker).map(({ arm }) => arm.serverKey))
    .flatMap((keys) => keys.filter((key, index) => key !== keys[index - 1])).length;
}

/** A standing server costs no start. */
function membersFor(worker: Worker, items: WorkItem[]): number {
  const units = new Set(items.map((item) => item.unit ?? item)).size;
  const worth = membersWorth(worker, sum(items.map(({ chunks }) => chunks ?? Infinity)));
  return worker.standing ? membersOf(worker).length : Math.min(units, worth);
}

type Batches = AsyncGenerator<WorkItem[]> | ArrayIterator<WorkItem[]>;

/**
 * Runs each worker's items in their order, starting a server only where the arm's differs from the one before. A batch
 * is asked for once the one before is done, and a worker that gets none is left alone. A pool's members take the units
 * as they become free.
 */
export async function runBatches(
  work: Map<Worker, Batches>,
  spec: Spec,
  job: JobContext,
  scheduling: Scheduling,
): Promise<void> {
  const waiting = [...work.keys()];
  const recover = async (skipped: Worker[]): Promise<void> =>
    scheduling.skipsRecovery ? undefined : recoverAbandoned(job, skipped);
  await recover(waiting);
  for (const [worker, batches] of work) {
    waiting.shift();
    const crew = new Crew(worker, spec, job, scheduling);
    try {
      for await (const items of batches) await crew.run(items, membersFor(worker, items));
    } finally {
      await crew.dismiss();
    }
    // Members that got no work have not been restored by their use.
    await recover([...waiting, ...crew.used]);
  }
}

export function runItems(items: WorkItem[], spec: Spec, job: JobContext, scheduling: Scheduling): Promise<void> {
  const workers = [...new Set(items.map(({ worker }) => worker))];
  const work = new Map(workers.map((worker) => [worker, [items.filter((item) => item.worker === worker)].values()]));
  return runBatches(work, spec, job, scheduling);
}

import { launch, type ReadyServer } from "../capture/launch.ts";
import type { Spec } from "../spec/options.ts";
import { recoverAbandoned, withWorker } from "../workers/lease.ts";
import type { Worker } from "../workers/worker.ts";
import type { Arm } from "./arms.ts";
import type { JobContext, Stage } from "./job.ts";
import { watchFor } from "./watch.ts";

/** One piece of work for one arm's server. */
export interface WorkItem {
  /** May be a pool. `run` finds the member in `server.member`. */
  worker: Worker;
  arm: Arm;
  /**
   * Items of one batch with the same unit run on the same member. If that is lost before the last of them is done, all
   * are run again elsewhere, so `run` may be called twice and the later result counts. Without one, an item is alone.
   */
  unit?: string;
  /** Its unit starts again elsewhere: what `run` gave must not be compared with what the other items give next. */
  onUndone?(): void;
  /** Asked just before its turn, so that no server is started for work that has become needless. */
  isWanted?(): boolean;
  run(server: StartedServer, job: JobContext): Promise<void>;
  /** Gets a failure of the item or of its server's start. The other items go on unless this throws. */
  onFailure?(error: unknown): void;
}

export interface StartedServer extends ReadyServer {
  member: Worker;
  startedAt: string;
  startSeconds: number;
}

interface Scheduling {
  stage: Stage;
  /** For items that are not timed against each other: those on standing servers then run at once. */
  together?: boolean;
}

/** How many servers these items start, in this order. */
export function countStarts(items: Pick<WorkItem, "worker" | "arm">[]): number {
  const workers = [...new Set(items.map(({ worker }) => worker))].filter(({ standing }) => !standing);
  return workers
    .map((worker) => items.filter((item) => item.worker === worker).map(({ arm }) => arm.serverKey))
    .flatMap((keys) => keys.filter((key, index) => key !== keys[index - 1])).length;
}

/** Runs all at once, and stops the others at the first failure. */
export async function allOrNone(job: JobContext, works: ((job: JobContext) => Promise<void>)[]): Promise<void> {
  const failed = new AbortController();
  const linked = { ...job, signal: AbortSignal.any([job.signal, failed.signal]) };
  await Promise.all(works.map((work) => work(linked).catch((error) => failed.abort(error))));
  failed.signal.throwIfAborted();
}

/** Gives a way to run batch after batch. The last server of one batch stays up for the next. */
function runnerOn(
  worker: Worker,
  spec: Spec,
  job: JobContext,
  { stage, together }: Scheduling,
): (items: WorkItem[]) => Promise<void> {
  let items: WorkItem[] = [];
  const watch = watchFor(job, stage, spec);
  const running = new Map<string, StartedServer>();
  // A start takes minutes, so one that failed is not tried again for the next item.
  const failedStarts = new Map<string, unknown>();
  async function serverFor({ name, server, serverKey }: Arm): Promise<StartedServer> {
    const known = running.get(serverKey);
    if (known) return known;
    if (failedStarts.has(serverKey)) throw failedStarts.get(serverKey);
    const [startedAt, began] = [new Date().toISOString(), performance.now()];
    if (!worker.standing) {
      const isShared = items.some(({ arm }) => arm.serverKey === serverKey && arm.name !== name);
      watch.say(isShared ? "Starting the server" : `Starting the ${name} server`);
      running.clear();
      await worker.target.stop();
    }
    const ready = await launch(worker.target, server, watch).catch((error) => {
      failedStarts.set(serverKey, error);
      throw error;
    });
    const started = { ...ready, member: worker, startedAt, startSeconds: (performance.now() - began) / 1000 };
    running.set(serverKey, started);
    return started;
  }
  async function run(item: WorkItem, itemJob: JobContext): Promise<void> {
    try {
      if (item.isWanted?.() !== false) await item.run(await serverFor(item.arm), itemJob);
    } catch (error) {
      if (!item.onFailure || itemJob.signal.aborted) throw error;
      item.onFailure(error);
    }
  }
  return async (batch) => {
    items = batch;
    // A wrong address for one arm should not come out only after the other has done its work.
    if (worker.standing) for (const { arm } of items) await serverFor(arm);
    if (worker.standing && together)
      return allOrNone(
        job,
        items.map((item) => (linked) => run(item, linked)),
      );
    for (const item of items) await run(item, job);
  };
}

type Batches = AsyncGenerator<WorkItem[]> | ArrayIterator<WorkItem[]>;

/**
 * Runs each worker's items in their order, starting a server only where the arm's differs from the one before. A batch
 * is asked for once the one before is done, and a worker that gets none is left alone.
 */
export async function runBatches(
  work: Map<Worker, Batches>,
  spec: Spec,
  job: JobContext,
  scheduling: Scheduling,
): Promise<void> {
  const waiting = [...work.keys()];
  await recoverAbandoned(job, waiting);
  for (const [worker, batches] of work) {
    waiting.shift();
    const first = await batches.next();
    if (first.done) {
      await recoverAbandoned(job, waiting);
      continue;
    }
    await withWorker(worker, job, async () => {
      const run = runnerOn(worker, spec, job, scheduling);
      await run(first.value);
      for await (const items of batches) await run(items);
    });
  }
}

export function runItems(items: WorkItem[], spec: Spec, job: JobContext, scheduling: Scheduling): Promise<void> {
  const workers = [...new Set(items.map(({ worker }) => worker))];
  const work = new Map(workers.map((worker) => [worker, [items.filter((item) => item.worker === worker)].values()]));
  return runBatches(work, spec, job, scheduling);
}

import { rmSync } from "node:fs";
import * as z from "zod";
import type { JobContext } from "../core/job.ts";
import { describeError, UserError } from "../platform/errors.ts";
import { readJson, writeJson } from "../platform/files.ts";
import { contentKey } from "../platform/hash.ts";
import { storePath } from "../platform/locations.ts";
import { isLocked, withLock } from "../platform/lock.ts";
import { listFolder } from "../results/layout.ts";
import { WORKER_KINDS } from "./kinds.ts";
import { membersOf } from "./pool.ts";
import type { Worker, WorkerAddress } from "./worker.ts";

/** Written before a worker is touched and removed once it is as it was, so one that remains tells of a crash. */
const Lease = z.object({
  locks: z.array(z.string()),
  address: z.object({ kind: z.string(), engine: z.string(), name: z.string() }),
});
const LEASES = "loans";

const lockPath = (name: string): string => storePath("locks", contentKey(name));
const leaseFile = ({ kind, engine, name }: WorkerAddress): string =>
  storePath(LEASES, `${contentKey(kind, engine, name)}.json`);

function inUse(description: string): UserError {
  return new UserError(`Another review is using ${description}.`, "Wait for it to finish, or cancel it.");
}

function withLocks<T>([name, ...others]: string[], description: string, work: () => Promise<T>): Promise<T> {
  if (name === undefined) return work();
  return withLock(
    lockPath(name),
    () => inUse(description),
    () => withLocks(others, description, work),
  );
}

/** What holds the locks and leases of a worker's members. */
function leased(worker: Worker): Worker[] {
  return membersOf(worker).flatMap((member) => (member.problem ? [] : (member.host ?? member)));
}

/** Refuses before anything is created or confirmed. `withWorker` takes the locks, and a pool goes on without a busy member. */
export function checkFree(worker: Worker): void {
  if (leased(worker).every(({ locks }) => locks.some((name) => isLocked(lockPath(name)))))
    throw inUse(worker.description);
}

/** Puts right what crashed reviews left. The workers in `next` are skipped, since using one ends by restoring it. */
export async function recoverAbandoned(job: JobContext, next: Worker[]): Promise<void> {
  const skipped = next.flatMap(leased).flatMap(({ address }) => (address ? leaseFile(address) : []));
  for (const path of listFolder(storePath(LEASES)).map((file) => storePath(LEASES, file))) {
    if (!path.endsWith(".json") || skipped.includes(path)) continue;
    try {
      const { locks, address } = readJson(path, Lease);
      if (locks.some((name) => isLocked(lockPath(name)))) continue;
      job.emit({ type: "step", stage: "capture", message: "Putting back what an interrupted review left behind" });
      await withLocks(locks, address.name, async () => (await WORKER_KINDS[address.kind]?.())?.recover?.(address));
      rmSync(path, { force: true });
    } catch (error) {
      const message = `What an interrupted review left behind (see ${path}) could not be put back. ${describeError(error)}`;
      job.emit({ type: "warning", message });
    }
  }
}

/** Has the worker to itself while `work` goes on, and leaves it as it was found however `work` ends. */
export function withWorker<T>(worker: Worker, job: JobContext, work: () => Promise<T>): Promise<T> {
  const { host } = worker;
  return host ? withHost(host, job, () => withLease(worker, job, work)) : withLease(worker, job, work);
}

interface Hold {
  members: number;
  acquired: Promise<void>;
  release(): Promise<void>;
}
const holds = new WeakMap<Worker, Hold>();

function hold(host: Worker, job: JobContext, earlier: Hold | undefined): Hold {
  let [onAcquired, letGo] = [(): void => {}, (): void => {}];
  const [acquired, released] = [
    new Promise<void>((resolve) => (onAcquired = resolve)),
    new Promise<void>((resolve) => (letGo = resolve)),
  ];
  const held = Promise.resolve(earlier?.release()).then(() =>
    withLease(host, job, () => {
      onAcquired();
      return released;
    }),
  );
  const release = (): Promise<void> => {
    letGo();
    return held.catch(() => {});
  };
  return { members: 0, acquired: Promise.race([acquired, held]), release };
}

/** Holds the host for as long as any of its members is in use. */
async function withHost<T>(host: Worker, job: JobContext, work: () => Promise<T>): Promise<T> {
  const earlier = holds.get(host);
  const shared = earlier?.members ? earlier : hold(host, job, earlier);
  holds.set(host, shared);
  shared.members++;
  try {
    await shared.acquired;
    return await work();
  } finally {
    if (--shared.members === 0) await shared.release();
  }
}

function withLease<T>(worker: Worker, job: JobContext, work: () => Promise<T>): Promise<T> {
  return withLocks(worker.locks, worker.description, async () => {
    const lease = worker.address && leaseFile(worker.address);
    if (lease) writeJson(lease, { locks: worker.locks, address: worker.address });
    let acquired = false;
    try {
      await worker.acquire?.(job.signal);
      acquired = true;
      return await work();
    } finally {
      try {
        // If the worker could not be acquired, a server that runs there is someone else's.
        if (acquired) await worker.target.stop();
        await worker.release?.();
        if (lease) rmSync(lease, { force: true });
      } catch (error) {
        const message = `${worker.description} could not be put back as it was; the next review tries again. ${describeError(error)}`;
        if (acquired) job.emit({ type: "warning", message });
      }
    }
  });
}

// The stall timeout must allow for the slowest server. A pool has its other members to go by, and need not wait it out.
import { WorkerLost } from "../capture/target.ts";
import { nameOption } from "../spec/naming.ts";
import type { JobContext } from "./job.ts";
import type { WorkItem } from "./work.ts";

/** A member has stalled when it is silent for this many times the longest item so far, and for the least time. */
const SILENCE = { times: 3, leastSeconds: 20 };

export class Laggards {
  private longestMs = 0;
  /** An item that is just slow gets all its time on the next member. */
  private readonly takenAway = new WeakSet<WorkItem>();

  constructor(
    private readonly isAnyIdle: () => boolean,
    private readonly leastMs = 1000 * SILENCE.leastSeconds,
  ) {}

  /** Calls `run` off with `WorkerLost` if it reports no progress while another member could do its work. */
  async watch(item: WorkItem, job: JobContext, run: (job: JobContext) => Promise<void>): Promise<void> {
    const [stalled, began] = [new AbortController(), performance.now()];
    let heardAt = began;
    const timer = setInterval(() => {
      const silentMs = performance.now() - heardAt;
      const isOverdue = this.longestMs > 0 && silentMs > Math.max(this.leastMs, SILENCE.times * this.longestMs);
      if (!isOverdue || this.takenAway.has(item) || !this.isAnyIdle()) return;
      this.takenAway.add(item);
      const cause = `It stalled: nothing came for ${Math.round(silentMs / 1000)} s, while other workers finished.`;
      stalled.abort(new WorkerLost(cause, `If it is only slow, give ${nameOption("stallTimeout")}.`));
    }, this.leastMs / 10);
    const emit: JobContext["emit"] = (event) => {
      heardAt = performance.now();
      job.emit(event);
    };
    try {
      await run({ ...job, signal: AbortSignal.any([job.signal, stalled.signal]), emit });
      this.longestMs = Math.max(this.longestMs, performance.now() - began);
    } catch (error) {
      throw stalled.signal.reason ?? error;
    } finally {
      clearInterval(timer);
    }
  }
}

import type { ReadyServer } from "../capture/launch.ts";
import type { Worker } from "../workers/worker.ts";
import type { Arm } from "./arms.ts";
import type { JobContext, Stage } from "./job.ts";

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
  /** About how many chunks it captions, which decides how many members repay their start. */
  chunks?: number;
  /** Its unit starts again elsewhere: what `run` gave must not be compared with what the other items give next. */
  onUndone?(): void;
  /** Asked just before its turn, so that no server is started for work that has become needless. */
  isWanted?(): boolean;
  run(server: StartedServer, job: JobContext): Promise<void>;
  /**
   * Gets a failure of the item or of its server's start, once no other member is to try. The other items go on
   * unless this throws.
   */
  onFailure?(error: unknown): void;
}

export interface StartedServer extends ReadyServer {
  member: Worker;
  startedAt: string;
  startSeconds: number;
}

export interface Scheduling {
  stage: Stage;
  /** For items that are not timed against each other: on standing servers, those of a unit then run at once. */
  together?: boolean;
  /** Leaves alone what crashed reviews left, since the job has other workers, whose plan counts on finding them so. */
  skipsRecovery?: boolean;
}

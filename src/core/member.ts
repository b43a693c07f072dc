// One worker's servers while a job uses it.
import { NoAnswer, Refusal } from "../capture/client.ts";
import { launch, ServerFailure } from "../capture/launch.ts";
import { WorkerLost } from "../capture/target.ts";
import type { Watch } from "../capture/watch.ts";
import type { Worker } from "../workers/worker.ts";
import type { Arm } from "./arms.ts";
import type { StartedServer, WorkItem } from "./work.ts";

/** A failure that may be the member's or the work's. `of` is the item, or the key of the server that did not start. */
export interface Fault {
  of: WorkItem | string;
  error: unknown;
}

export class Member {
  readonly servers = new Map<string, StartedServer>();
  /** `lost` is for good. */
  state: "spare" | "engaged" | "lost" = "spare";
  /** It gets no work while it has one, and has it until the work is blamed instead. */
  fault: Fault | null = null;
  /** While a server is starting. A late one's units are open to the others. */
  starting: { key: string; isLate: boolean; lacksGpu: boolean; callOff: AbortController } | null = null;
  renewals = 0;

  constructor(readonly worker: Worker) {}

  get isSound(): boolean {
    return this.state === "engaged" && !this.fault;
  }

  get isKeepingUp(): boolean {
    return this.isSound && !this.starting?.isLate;
  }

  async start({ name, server, serverKey }: Arm, watch: Watch): Promise<StartedServer> {
    const [startedAt, began] = [new Date().toISOString(), performance.now()];
    if (!this.worker.standing) await this.stop();
    const ready = await launch(this.worker.target, server, watch, this.worker.standing && name);
    const started = { ...ready, member: this.worker, startedAt, startSeconds: (performance.now() - began) / 1000 };
    this.servers.set(serverKey, started);
    return started;
  }

  async stop(): Promise<void> {
    this.servers.clear();
    await this.worker.target.stop();
  }
}

/** Why the member is lost, where this failure of an item shows that it is. */
export async function lossBehind(error: unknown, server: StartedServer): Promise<Error | null> {
  if (error instanceof WorkerLost) return error;
  try {
    await server.ending?.();
  } catch (ending) {
    if (ending instanceof WorkerLost) return ending;
  }
  return server.member.standing && error instanceof NoAnswer ? error : null;
}

/** A refused request, an unreadable video and a full disk would be the same on every member. */
export function mayBeTheMembers(error: unknown): boolean {
  return (
    error instanceof ServerFailure || error instanceof NoAnswer || (error instanceof Refusal && error.status >= 500)
  );
}

// Hands one worker's batches out to its members. A worker that is no pool is a crew of one.
import { EventEmitter, once } from "node:events";
import { WorkerLost } from "../capture/target.ts";
import { describeError, UserError } from "../platform/errors.ts";
import type { Sighting } from "../results/records.ts";
import type { Spec } from "../spec/options.ts";
import { withWorker } from "../workers/lease.ts";
import { refuseUnlike } from "../workers/likeness.ts";
import { paceOf } from "../workers/pace.ts";
import { membersOf } from "../workers/pool.ts";
import type { Worker } from "../workers/worker.ts";
import type { Arm } from "./arms.ts";
import { Batch } from "./batch.ts";
import { allOrNone, type JobContext } from "./job.ts";
import { Laggards } from "./laggards.ts";
import { type Fault, lossBehind, Member, mayBeTheMembers } from "./member.ts";
import { watchFor } from "./watch.ts";
import type { Scheduling, StartedServer, WorkItem } from "./work.ts";

/** Work that has failed on this many members is blamed itself, and tried on no more. */
const MOST_TRIES = 2;
const MOST_RENEWALS = 2;
/** A start is late after this many times the usual, or after the grace without a GPU. */
const LATE = { times: 2, graceSeconds: 5 };

export class Crew {
  private readonly members: Member[];
  private readonly changes = new EventEmitter().setMaxListeners(0);
  private readonly end = new AbortController();
  private readonly signal: AbortSignal;
  private readonly shifts: Promise<void>[] = [];
  /** By key, the first server that became ready. */
  private readonly firstServers = new Map<string, StartedServer>();
  /** By key. A start takes minutes, so one that fails for its settings is not tried again for the next item. */
  private readonly failedStarts = new Map<string, unknown>();
  private readonly laggards = new Laggards(() =>
    this.members.some((member) => member.isSound && !member.starting && !this.nextFor(member)),
  );
  private batch = new Batch<Member>([]);
  private wanted = 0;
  private lastLoss: unknown;

  constructor(
    private readonly worker: Worker,
    private readonly spec: Spec,
    private readonly job: JobContext,
    private readonly scheduling: Scheduling,
  ) {
    this.members = membersOf(worker).map((member) => new Member(member));
    this.signal = AbortSignal.any([job.signal, this.end.signal]);
    this.signal.addEventListener("abort", () => this.changes.emit("change"));
  }

  get used(): Worker[] {
    return this.members.flatMap(({ state, worker }) => (state === "spare" ? [] : worker));
  }

  /** `wanted` members are kept at work, while there are spares. The servers stay up for the next batch. */
  async run(items: WorkItem[], wanted: number): Promise<void> {
    [this.batch, this.wanted] = [new Batch(items), wanted];
    this.update();
    while (!this.batch.isDone && !this.signal.aborted) await once(this.changes, "change");
    this.signal.throwIfAborted();
  }

  /** Calls off what is under way, and waits until every member is as it was found. */
  async dismiss(): Promise<void> {
    this.end.abort();
    await Promise.all(this.shifts);
  }

  /** Follows every change of a member or of the batch. */
  private update(): void {
    if (this.signal.aborted) return;
    try {
      this.blameWork();
      this.engageSpares();
      // A member that waits for a GPU would take the one that another frees between two of its servers.
      for (const member of this.members)
        if (member.starting?.lacksGpu && !this.nextFor(member)) member.starting.callOff.abort();
    } catch (error) {
      this.end.abort(error);
    }
    this.changes.emit("change");
  }

  private engageSpares(): void {
    const lacking = this.wanted - this.members.filter((member) => member.isKeepingUp).length;
    if (lacking <= 0 || this.members.some(({ fault }) => fault && this.pointsAtWork(fault))) return;
    if (this.batch.openTo(null, (owner) => !owner.isKeepingUp).length === 0) return;
    for (const member of this.members.filter(({ state }) => state === "spare").slice(0, lacking)) {
      member.state = "engaged";
      this.shifts.push(this.shift(member));
    }
  }

  /** Clears the members whose faults have turned out to be the work's, and fails that work. */
  private blameWork(): void {
    const isNobodyLeft = !this.members.some((member) => member.isSound || member.state === "spare");
    for (const { fault } of this.members) {
      if (!fault) continue;
      const { of, error } = fault;
      const mayYetStart = this.members.some(({ starting }) => starting?.key === of && !starting.lacksGpu);
      if (!(isNobodyLeft ? this.isOpen(fault) : this.pointsAtWork(fault) && !mayYetStart)) continue;
      for (const member of this.members) if (member.fault?.of === of) member.fault = null;
      if (typeof of === "string") this.failedStarts.set(of, error);
      else this.fail(of, error);
    }
    if (!this.batch.isDone && isNobodyLeft && !this.members.some((member) => member.isSound)) throw this.noneLeft();
  }

  private pointsAtWork(fault: Fault): boolean {
    const { of } = fault;
    const hasStarted = typeof of === "string" && this.firstServers.has(of);
    return (
      !hasStarted && this.members.filter((member) => member.fault?.of === of).length >= MOST_TRIES && this.isOpen(fault)
    );
  }

  /** A member that was dropped in an earlier batch has no work here to be blamed in its place. */
  private isOpen({ of }: Fault): boolean {
    return this.batch.openTo(null, () => true).some((item) => item === of || item.arm.serverKey === of);
  }

  private noneLeft(): unknown {
    const error = this.lastLoss;
    if (this.members.length === 1 || !(error instanceof UserError)) return error;
    return new UserError(`No worker is left. ${error.reason}`, error.nextStep, { cause: error });
  }

  private fail(item: WorkItem, error: unknown): void {
    this.batch.finish(item, "passed over");
    if (!item.onFailure) throw error;
    item.onFailure(error);
  }

  /** In a pool, a member does all that its running server can do before it starts another. */
  private nextFor(member: Member): WorkItem | undefined {
    const mayOvertake = !member.starting?.isLate;
    const open = this.batch.openTo(member, (owner) => !owner.isSound || (mayOvertake && !owner.isKeepingUp));
    return (this.worker.members && open.find(({ arm }) => member.servers.has(arm.serverKey))) ?? open[0];
  }

  /** A member's whole part in the job. It never rejects. */
  private async shift(member: Member): Promise<void> {
    const { worker } = member;
    const job: JobContext = {
      ...this.job,
      // Of its own, as Node warns of a signal with many listeners.
      signal: AbortSignal.any([this.signal]),
      emit: (event) =>
        this.job.emit(event.type === "step" && this.worker.members ? { ...event, worker: this.nameOf(member) } : event),
    };
    const serve = async (): Promise<void> => {
      while (!this.signal.aborted && member.state === "engaged") {
        const item = member.fault ? undefined : this.nextFor(member);
        if (!item) await once(this.changes, "change");
        else {
          await this.step(member, item, job).catch((error) => this.end.abort(error));
          this.update();
        }
      }
    };
    await withWorker(worker, job, serve).catch((error) => this.drop(member, error));
    this.update();
  }

  /** A unit is claimed only once its server is ready, so a member that never comes up holds no work. */
  private async step(member: Member, item: WorkItem, job: JobContext): Promise<void> {
    const { serverKey } = item.arm;
    // A wrong address for one arm should not come out only after the other has done its work.
    const needed = member.worker.standing ? this.batch.items : [item];
    const lacking = needed.find(({ arm }) => !member.servers.has(arm.serverKey));
    if (item.isWanted?.() === false) this.batch.finish(item, "passed over");
    else if (!member.servers.has(serverKey) && this.failedStarts.has(serverKey))
      this.fail(item, this.failedStarts.get(serverKey));
    else if (lacking) await this.start(member, lacking.arm, job);
    else await this.attempt(member, item, job);
  }

  private async start(member: Member, arm: Arm, job: JobContext): Promise<void> {
    const { name, serverKey: key } = arm;
    const starting = { key, isLate: false, lacksGpu: false, callOff: new AbortController() };
    const { signal } = starting.callOff;
    const watch = watchFor({ ...job, signal: AbortSignal.any([job.signal, signal]) }, this.scheduling.stage, this.spec);
    const usual = this.firstServers.get(key)?.startSeconds ?? paceOf(this.worker).start;
    let timer: NodeJS.Timeout | undefined;
    const onWaiting = (lacksGpu: boolean): void => {
      Object.assign(starting, { lacksGpu, isLate: false });
      clearTimeout(timer);
      timer = setTimeout(
        () => {
          starting.isLate = true;
          this.update();
        },
        1000 * Math.max(lacksGpu ? 0 : LATE.times * usual, LATE.graceSeconds),
      );
      this.update();
    };
    while (!this.signal.aborted && this.members.some((other) => other.starting?.callOff.signal.aborted))
      await once(this.changes, "change");
    member.starting = starting;
    onWaiting(false);
    const isShared = this.batch.items.some((item) => item.arm.serverKey === key && item.arm.name !== name);
    if (!member.worker.standing) watch.say(isShared ? "Starting the server" : `Starting the ${name} server`);
    let server: StartedServer;
    try {
      job.signal.throwIfAborted();
      server = await member.start(arm, { ...watch, onWaiting });
    } catch (error) {
      job.signal.throwIfAborted();
      starting.lacksGpu = false;
      if (signal.aborted) await member.stop().catch((failure) => this.lose(member, failure));
      else if (error instanceof WorkerLost || member.worker.standing) await this.lose(member, error);
      else await this.suspect(member, { of: key, error });
      return;
    } finally {
      clearTimeout(timer);
      member.starting = null;
    }
    const first = this.firstServers.get(key) ?? server;
    this.firstServers.set(key, first);
    const seen = ({ member, model, version }: StartedServer): Sighting => ({
      member: member.description,
      model,
      version,
    });
    if (first.member !== server.member) refuseUnlike(name, seen(first), seen(server));
  }

  private async attempt(member: Member, first: WorkItem, job: JobContext): Promise<void> {
    const unit = this.batch.claim(first, member);
    this.update();
    const serverOf = ({ arm }: WorkItem): StartedServer => member.servers.get(arm.serverKey) as StartedServer;
    let failed: WorkItem | undefined;
    const run = (item: WorkItem) => async (linked: JobContext) => {
      try {
        const own = (watched: JobContext): Promise<void> => item.run(serverOf(item), watched);
        await (this.worker.members && !this.spec.stallTimeout ? this.laggards.watch(item, linked, own) : own(linked));
        this.batch.finish(item, "ran");
      } catch (error) {
        failed ??= item;
        throw error;
      }
    };
    try {
      await (member.worker.standing && this.scheduling.together ? allOrNone(job, unit.map(run)) : run(first)(job));
    } catch (error) {
      job.signal.throwIfAborted();
      const item = failed ?? first;
      const loss = await lossBehind(error, serverOf(item));
      if (loss && (this.worker.members || member.worker.renew)) await this.lose(member, loss);
      else if (mayBeTheMembers(error) && this.worker.members) await this.suspect(member, { of: item, error });
      else this.fail(item, loss ?? error);
    }
  }

  private async suspect(member: Member, fault: Fault): Promise<void> {
    [member.fault, member.starting, this.lastLoss] = [fault, null, fault.error];
    this.blameWork();
    if (member.fault) this.warn(member, "is dropped", fault.error);
    this.update();
    // A stalled server keeps its GPU busy, and the work needs a fresh one if the member is cleared.
    await member.stop().catch(() => null);
  }

  private async lose(member: Member, error: unknown): Promise<void> {
    const { worker } = member;
    if (!worker.renew || member.renewals++ >= MOST_RENEWALS) return this.drop(member, error);
    this.batch.release(member);
    this.warn(member, "was lost and starts afresh", error);
    try {
      await member.stop();
      worker.renew();
    } catch (failure) {
      this.drop(member, failure);
    }
  }

  private drop(member: Member, error: unknown): void {
    [member.state, this.lastLoss] = ["lost", error];
    if (this.signal.aborted) return;
    this.batch.release(member);
    if (this.members.some(({ state }) => state !== "lost")) this.warn(member, "is dropped", error);
  }

  /** As the plan numbers it. */
  private nameOf(member: Member): string {
    return `Worker ${this.members.indexOf(member) + 1}`;
  }

  private warn(member: Member, what: string, error: unknown): void {
    const message = `${this.nameOf(member)} (${member.worker.description}) ${what}; any work that it has begun is done again. ${describeError(error)}`;
    this.job.emit({ type: "warning", message });
  }
}

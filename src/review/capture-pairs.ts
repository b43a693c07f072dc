import { ARMS, type ArmName } from "../captions/types.ts";
import { UnreadableVideo } from "../capture/caption-video.ts";
import { Refusal } from "../capture/client.ts";
import { ServerFailure } from "../capture/launch.ts";
import type { Arm } from "../core/arms.ts";
import type { JobContext } from "../core/job.ts";
import type { StartedServer, WorkItem } from "../core/scheduler.ts";
import { watchFor } from "../core/watch.ts";
import { UserError } from "../platform/errors.ts";
import { redact } from "../platform/secrets.ts";
import { keepFailedCapture } from "../results/captures.ts";
import type { RunFolder, SceneFolder } from "../results/layout.ts";
import { readManifest, updateManifest } from "../results/manifest.ts";
import { recordPace } from "../workers/pace.ts";
import { captureFlight, type Half } from "./capture-flight.ts";
import { chunksOf } from "./flights.ts";
import { refuseSimulatedTruth } from "./ground-truth.ts";
import type { GroupPlan, ReviewPlan } from "./plan.ts";
import { admit } from "./pool-evidence.ts";
import { type CapturedPart, storeParts, TELLING_CHUNKS } from "./store-pair.ts";
import type { Turn, TurnPair, TurnPart } from "./turns.ts";

/** A pair that is cut into parts is stored when it is whole, or when this many of its chunks wait. */
const CHUNKS_TO_STORE = 60;

type Halves = Partial<Record<ArmName, Half>>;

/** Captures pairs, arm by arm, and stores each once it has both. */
export class PairCapture {
  private readonly warm = new WeakMap<StartedServer, Set<Arm>>();
  /** The parts that are not stored yet. One that lacks an arm after an interruption is redone whole. */
  private readonly open = new Map<TurnPair, Map<TurnPart, Halves>>();
  private readonly failed = new Set<GroupPlan>();
  private readonly unreadable: Set<string>;

  constructor(
    private readonly plan: ReviewPlan,
    private readonly run: RunFolder,
    private readonly job: JobContext,
    skipped: string[],
    private readonly onStored: () => void,
  ) {
    this.unreadable = new Set(skipped);
  }

  isWanted(group: GroupPlan, scene: { name: string }): boolean {
    return !this.unreadable.has(scene.name) && !this.failed.has(group);
  }

  itemsFor(turns: Turn[]): WorkItem[] {
    for (const part of turns.flatMap(({ parts }) => parts))
      this.open.set(part.pair, (this.open.get(part.pair) ?? new Map()).set(part, {}));
    return turns.map((turn) => ({
      worker: turn.worker,
      arm: turn.arm,
      unit: String(turn.share),
      chunks: chunksOf(turn.parts),
      isWanted: () => this.lackedBy(turn).length > 0,
      run: (server, job) => this.capture({ ...turn, parts: this.lackedBy(turn) }, server, job),
      onUndone: () => {
        for (const part of turn.parts) {
          const halves = this.halvesOf(part);
          if (halves && !(halves.ref && halves.hyp)) this.setAside(part, halves);
        }
      },
      onFailure: (error) => this.passOver(turn, error),
    }));
  }

  /** After an interruption: stores what both arms have, and sets the rest aside. */
  keepTheRest(): void {
    for (const [pair, parts] of this.open) {
      this.store(pair, TELLING_CHUNKS);
      for (const [part, halves] of parts) this.setAside(part, halves);
    }
  }

  private halvesOf(part: TurnPart): Halves | undefined {
    return this.open.get(part.pair)?.get(part);
  }

  private lackedBy({ group, parts, side }: Turn): TurnPart[] {
    return parts.filter((part) => {
      const halves = this.halvesOf(part);
      return halves && !halves[side] && this.isWanted(group, part.pair.scene);
    });
  }

  private setAside({ pair }: TurnPart, halves: Halves): void {
    for (const side of ARMS) {
      const capture = halves[side]?.evidence?.capture;
      if (capture) keepFailedCapture(this.folderOf(pair), side, capture);
      delete halves[side];
    }
  }

  private folderOf({ group, scene, repeat }: TurnPair): SceneFolder {
    return this.run.group(group.number).scene(scene.name, repeat);
  }

  private warn(message: string): void {
    this.job.emit({ type: "warning", message });
  }

  /** A server's failure skips its group, while another is left. */
  private passOver({ group, parts, side }: Turn, error: unknown): void {
    const failure = withLogKept(error, this.folderOf((parts[0] as TurnPart).pair), side, parts.length - 1);
    const isOfServer = error instanceof ServerFailure || error instanceof Refusal;
    if (isOfServer && this.failed.has(group)) return;
    const isLast = this.failed.add(group).size === this.plan.groups.filter(({ refusal }) => !refusal).length;
    if (!isOfServer || isLast || !(failure instanceof UserError)) throw failure;
    updateManifest(this.run.group(group.number), { failure: redact(failure.message) });
    this.warn(`Group ${group.number} is given up; the others go on. ${failure.message}`);
  }

  /** A video that cannot be read skips its scene, while another is left. */
  private skip({ scene }: TurnPair, error: UnreadableVideo): void {
    if (this.unreadable.has(scene.name)) return;
    if (this.unreadable.add(scene.name).size >= this.plan.scenes.length) throw error;
    this.warn(`Scene ${scene.name} is skipped. ${error.message}`);
  }

  private async capture(turn: Turn, server: StartedServer, job: JobContext): Promise<void> {
    const { plan } = this;
    const { group, arm, side, worker } = turn;
    const folder = this.run.group(group.number);
    if (!server.simulated) refuseSimulatedTruth(plan, this.run);
    else if (!readManifest(folder)?.simulated) updateManifest(folder, { simulated: true });
    const warm = this.warm.get(server) ?? new Set();
    this.warm.set(server, warm);
    if (worker.members && !warm.has(arm)) {
      await admit(folder, turn, server, plan.scenes, watchFor(job, "capture", plan.spec));
      if (worker.standing) warm.add(arm);
    }
    for (const [part, half] of await captureFlight(turn, server, !warm.has(arm), plan, job)) {
      if (half instanceof UnreadableVideo) {
        this.skip(part.pair, half);
        continue;
      }
      Object.assign(this.halvesOf(part) ?? {}, { [side]: half });
      if (half.evidence) warm.add(arm);
      const { seconds, chunks = [] } = half.evidence?.capture ?? {};
      if (side === "ref" && seconds && part === turn.parts[0])
        recordPace(worker, { start: server.startSeconds, chunk: seconds / chunks.length });
      this.store(part.pair, CHUNKS_TO_STORE);
    }
  }

  /** Stores the pair's parts that have both arms, if they are all of it or have this many chunks. */
  private store(pair: TurnPair, leastChunks: number): void {
    const parts = this.open.get(pair) ?? new Map<TurnPart, Halves>();
    const ready = [...parts].flatMap(([part, { ref, hyp }]): CapturedPart[] =>
      ref && hyp ? [{ part, ref, hyp }] : [],
    );
    if (ready.length < parts.size && chunksOf(ready.map(({ part }) => part)) < leastChunks) return;
    const folder = this.folderOf(pair);
    for (const { part } of ready) parts.delete(part);
    if (parts.size === 0) this.open.delete(pair);
    for (const { name, evidence } of storeParts(folder, pair.group, ready))
      this.warn(`${name} was not applied, so this review cannot pass. ${evidence}`);
    if (parts.size === 0) this.job.emit({ type: "scene-done", stage: "capture", scene: folder.name });
    this.onStored();
  }
}

/** Saves a failed server's log in the run, and gives the error to show. */
function withLogKept(error: unknown, scene: SceneFolder, arm: ArmName, others: number): unknown {
  if (!(error instanceof ServerFailure || error instanceof Refusal)) return error;
  const logFile = error instanceof ServerFailure && keepFailedCapture(scene, arm, { chunks: [], log: error.log });
  const nextStep = error.nextStep + (logFile ? ` The log is in ${logFile}.` : "");
  return new UserError(
    `${arm.toUpperCase()} of ${scene.name}${others > 0 ? ` and ${others} more` : ""}: ${error.reason}`,
    nextStep,
    { cause: error },
  );
}

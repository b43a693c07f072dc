import type { ArmName } from "../captions/types.ts";
import { captionVideo, UnreadableVideo } from "../capture/caption-video.ts";
import { Refusal } from "../capture/client.ts";
import { ServerFailure } from "../capture/launch.ts";
import { type Evidence, settleStatus } from "../capture/setting-status.ts";
import { forRepeat } from "../capture/settings.ts";
import type { Arm } from "../core/arms.ts";
import type { JobContext } from "../core/job.ts";
import { runItems, type StartedServer, type WorkItem } from "../core/scheduler.ts";
import { chunkCounter, watchFor } from "../core/watch.ts";
import { UserError } from "../platform/errors.ts";
import { redact } from "../platform/secrets.ts";
import { hasPair, keepFailedCapture, savePair } from "../results/captures.ts";
import type { RunFolder, SceneFolder } from "../results/layout.ts";
import { readManifest, updateManifest } from "../results/manifest.ts";
import { recordPace } from "../workers/pace.ts";
import { refuseSimulatedTruth } from "./ground-truth.ts";
import type { GroupPlan, PairToCapture, ReviewPlan } from "./plan.ts";
import { type Turn, turnsOf } from "./turns.ts";

/** Captures the pairs that a plan lacks. */
export class PairCapture {
  private readonly warm = new WeakMap<StartedServer, Set<Arm>>();
  /** First halves that wait for their other arm. After an interruption, such a pair is redone whole. */
  private readonly halves = new Map<PairToCapture, { turn: Turn; evidence: Evidence }>();
  private readonly failed = new Set<GroupPlan>();
  private readonly unreadable = new Set<string>();

  constructor(
    private readonly plan: ReviewPlan,
    private readonly run: RunFolder,
    private readonly job: JobContext,
  ) {}

  /** Calls `onPair` as each pair is stored. */
  async captureAll(skipped: string[], onPair: () => void): Promise<void> {
    // Another process may have added pairs between the plan and the lock.
    const turns = turnsOf(this.plan.groups).filter(
      (turn) => !skipped.includes(turn.pair.scene.name) && !hasPair(this.folderOf(turn)),
    );
    const items = turns.map(
      (turn): WorkItem => ({
        ...turn,
        isWanted: () => !this.unreadable.has(turn.pair.scene.name) && !this.failed.has(turn.group),
        run: async (server) => {
          if (this.complete(turn, server, await this.captureArm(turn, server))) onPair();
        },
        onFailure: (error) => this.passOver(turn, error),
      }),
    );
    try {
      await runItems(items, this.plan.spec, this.job, { stage: "capture" });
    } finally {
      for (const { turn, evidence } of this.halves.values())
        keepFailedCapture(this.folderOf(turn), turn.side, evidence.capture);
    }
  }

  private folderOf({ group, pair }: Turn): SceneFolder {
    return this.run.group(group.number).scene(pair.scene.name, pair.repeat);
  }

  private warn(message: string): void {
    this.job.emit({ type: "warning", message });
  }

  /** A video that cannot be read skips its scene, and a server's failure its group, while something else is left. */
  private passOver(turn: Turn, error: unknown): void {
    const { group, pair, side } = turn;
    const isSkipped =
      error instanceof UnreadableVideo && this.unreadable.add(pair.scene.name).size < this.plan.scenes.length;
    if (isSkipped) {
      this.warn(`Scene ${pair.scene.name} is skipped. ${error.message}`);
      return;
    }
    const failure = withLogKept(error, this.folderOf(turn), side);
    const isOfServer = error instanceof ServerFailure || error instanceof Refusal;
    const isLast = this.failed.add(group).size === this.plan.groups.filter(({ refusal }) => !refusal).length;
    if (!isOfServer || isLast || !(failure instanceof UserError)) throw failure;
    updateManifest(this.run.group(group.number), { failure: redact(failure.message) });
    this.warn(`Group ${group.number} is given up; the others go on. ${failure.message}`);
  }

  private async captureArm(
    { group, pair: { scene, repeat }, arm, worker }: Turn,
    server: StartedServer,
  ): Promise<Evidence> {
    const { plan, job } = this;
    const folder = this.run.group(group.number);
    if (!server.simulated) refuseSimulatedTruth(plan, this.run);
    else if (!readManifest(folder)?.simulated) updateManifest(folder, { simulated: true });
    const watch = watchFor(job, "capture", plan.spec, scene.name);
    const label = [arm.name, plan.groups.length > 1 && `group ${group.number}`, plan.repeats > 1 && `repeat ${repeat}`]
      .filter(Boolean)
      .join(", ");
    const request = forRepeat(arm.request, repeat);
    const onChunk = chunkCounter(job, "capture", scene, `Captioning ${label}`);
    const warm = this.warm.get(server) ?? new Set();
    const captured = await captionVideo(
      server,
      { video: scene.video, fields: request, warmUp: !warm.has(arm), onChunk },
      watch,
    );
    this.warm.set(server, warm.add(arm));
    for (const warning of captured.warnings) watch.warn(`${label}: ${warning}`);
    const origin = {
      worker: worker.description,
      serverStart: server.startedAt,
      seed: typeof request.seed === "number" ? request.seed : null,
    };
    return { capture: { ...captured, origin }, server, request, intended: arm.intended };
  }

  /** False while the pair's other arm is still to come. */
  private complete(turn: Turn, server: StartedServer, evidence: Evidence): boolean {
    const other = this.halves.get(turn.pair)?.evidence;
    if (!other) {
      this.halves.set(turn.pair, { turn, evidence });
      return false;
    }
    const [ref, hyp] = turn.side === "ref" ? [evidence, other] : [other, evidence];
    const folder = this.folderOf(turn);
    // Before the pair is saved, so that no stored pair lacks what it showed about the settings.
    this.settleSettings(folder.run, { ref, hyp });
    savePair(folder, { ref: ref.capture, hyp: hyp.capture });
    this.halves.delete(turn.pair);
    const { seconds, chunks } = ref.capture;
    if (seconds !== null) recordPace(turn.worker, { start: server.startSeconds, chunk: seconds / chunks.length });
    this.job.emit({ type: "scene-done", stage: "capture", scene: folder.name });
    return true;
  }

  private settleSettings(folder: RunFolder, pair: Record<ArmName, Evidence>): void {
    const change = readManifest(folder)?.change;
    if (!change) return;
    const settings = change.settings.map((before) => {
      const after = settleStatus(before, pair);
      if (after.status === "not applied" && before.status !== after.status) {
        this.warn(`${after.name} was not applied, so this review cannot pass. ${after.evidence}`);
      }
      return after;
    });
    if (JSON.stringify(settings) !== JSON.stringify(change.settings))
      updateManifest(folder, { change: { ...change, settings } });
  }
}

/** Saves a failed server's log in the run, and gives the error to show. */
function withLogKept(error: unknown, scene: SceneFolder, arm: ArmName): unknown {
  if (!(error instanceof ServerFailure || error instanceof Refusal)) return error;
  const logFile = error instanceof ServerFailure && keepFailedCapture(scene, arm, { chunks: [], log: error.log });
  const nextStep = error.nextStep + (logFile ? ` The log is in ${logFile}.` : "");
  return new UserError(`${arm.toUpperCase()} of ${scene.name}: ${error.reason}`, nextStep, { cause: error });
}

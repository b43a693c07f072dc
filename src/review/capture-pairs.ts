import type { ArmName } from "../captions/types.ts";
import { UnreadableVideo } from "../capture/caption-video.ts";
import { Refusal } from "../capture/client.ts";
import { ServerFailure } from "../capture/launch.ts";
import { joinCaptures } from "../capture/pieces.ts";
import { type Evidence, settleStatus } from "../capture/setting-status.ts";
import { forRepeat } from "../capture/settings.ts";
import type { Capture, CapturedChunk } from "../capture/types.ts";
import type { Arm } from "../core/arms.ts";
import type { JobContext } from "../core/job.ts";
import type { StartedServer, WorkItem } from "../core/scheduler.ts";
import { chunkCounter, watchFor } from "../core/watch.ts";
import { UserError } from "../platform/errors.ts";
import { redact } from "../platform/secrets.ts";
import { keepFailedCapture } from "../results/captures.ts";
import { addFootage, addTries, earlierCapture } from "../results/footage.ts";
import type { RunFolder, SceneFolder } from "../results/layout.ts";
import { readManifest, updateManifest } from "../results/manifest.ts";
import { recordPace } from "../workers/pace.ts";
import { captureFootage, captureTries } from "./capture-half.ts";
import { refuseSimulatedTruth } from "./ground-truth.ts";
import type { GroupPlan, ReviewPlan } from "./plan.ts";
import { chunksIn } from "./plan-cost.ts";
import type { PairToCapture } from "./rounds.ts";
import type { Turn } from "./turns.ts";

interface Half {
  /** Null where the pair has only tries. */
  evidence: Evidence | null;
  tries: CapturedChunk[][];
}

/** Captures pairs, arm by arm, and stores each once it has both. */
export class PairCapture {
  private readonly warm = new WeakMap<StartedServer, Set<Arm>>();
  /** First halves that wait for their other arm. After an interruption, such a pair is redone whole. */
  private readonly halves = new Map<PairToCapture, Half & { turn: Turn }>();
  private readonly failed = new Set<GroupPlan>();
  private readonly unreadable: Set<string>;

  constructor(
    private readonly plan: ReviewPlan,
    private readonly run: RunFolder,
    private readonly job: JobContext,
    skipped: string[],
  ) {
    this.unreadable = new Set(skipped);
  }

  isWanted(group: GroupPlan, scene: { name: string }): boolean {
    return !this.unreadable.has(scene.name) && !this.failed.has(group);
  }

  /** Calls `onPair` if this turn completes its pair. */
  itemFor(turn: Turn, onPair: () => void): WorkItem {
    return {
      ...turn,
      unit: `${turn.group.number}/${turn.pair.repeat}/${turn.pair.scene.name}`,
      onUndone: () => this.halves.delete(turn.pair),
      isWanted: () => this.isWanted(turn.group, turn.pair.scene),
      run: async (server) => {
        if (this.complete(turn, server, await this.captureArm(turn, server))) onPair();
      },
      onFailure: (error) => this.passOver(turn, error),
    };
  }

  keepHalves(): void {
    for (const { turn, evidence } of this.halves.values())
      if (evidence) keepFailedCapture(this.folderOf(turn), turn.side, evidence.capture);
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

  private async captureArm({ group, pair, arm, worker }: Turn, server: StartedServer): Promise<Half> {
    const { scene, repeat, footage } = pair;
    const { plan, job } = this;
    const folder = this.run.group(group.number);
    if (!server.simulated) refuseSimulatedTruth(plan, this.run);
    else if (!readManifest(folder)?.simulated) updateManifest(folder, { simulated: true });
    const watch = watchFor(job, "capture", plan.spec, scene.name);
    const label = [arm.name, plan.groups.length > 1 && `group ${group.number}`, plan.repeats > 1 && `repeat ${repeat}`]
      .filter(Boolean)
      .join(", ");
    const request = forRepeat(arm.request, repeat);
    const onChunk = chunkCounter(
      job,
      "capture",
      { name: scene.name, chunks: chunksIn(footage, scene) },
      `Captioning ${label}`,
    );
    const warm = this.warm.get(server) ?? new Set();
    const captioning = {
      video: scene.video,
      fields: request,
      warmUp: !warm.has(arm),
      onChunk,
      piecesAtOnce: plan.spec.requestsAtOnce,
    };
    const captured = footage.length > 0 ? await captureFootage(server, captioning, footage, watch) : null;
    if (pair.tries.length > 0) watch.say(`Trying ${label} in ${pair.tries.length} shifted windows`);
    const tries = await captureTries(server, captioning, pair.tries, watch);
    if (!captured) return { evidence: null, tries };
    this.warm.set(server, warm.add(arm));
    for (const warning of captured.warnings) watch.warn(`${label}: ${warning}`);
    const origin = {
      worker: worker.description,
      serverStart: server.startedAt,
      seed: typeof request.seed === "number" ? request.seed : null,
    };
    return { evidence: { capture: { ...captured, origin }, server, request, intended: arm.intended }, tries };
  }

  /** False while the pair's other arm is still to come. */
  private complete(turn: Turn, server: StartedServer, half: Half): boolean {
    const other = this.halves.get(turn.pair);
    if (!other) {
      this.halves.set(turn.pair, { ...half, turn });
      return false;
    }
    const [ref, hyp] = turn.side === "ref" ? [half, other] : [other, half];
    const folder = this.folderOf(turn);
    if (ref.evidence && hyp.evidence) {
      this.store(folder, turn.pair, { ref: ref.evidence, hyp: hyp.evidence });
      const { seconds, chunks } = ref.evidence.capture;
      if (seconds !== null) recordPace(turn.worker, { start: server.startSeconds, chunk: seconds / chunks.length });
    }
    const tries = turn.pair.tries.map((window, at) => ({ window, ref: ref.tries[at] ?? [], hyp: hyp.tries[at] ?? [] }));
    if (tries.length > 0) addTries(folder, tries);
    this.halves.delete(turn.pair);
    this.job.emit({ type: "scene-done", stage: "capture", scene: folder.name });
    return true;
  }

  private store(folder: SceneFolder, { footage }: PairToCapture, added: Record<ArmName, Evidence>): void {
    const joined = (arm: ArmName): Capture => {
      const earlier = earlierCapture(folder, arm);
      return earlier ? joinCaptures(earlier, added[arm].capture, added[arm].request) : added[arm].capture;
    };
    const [ref, hyp] = [joined("ref"), joined("hyp")];
    // Before the pair is saved, so that no stored pair lacks what it showed about the settings.
    this.settleSettings(folder.run, { ref: { ...added.ref, capture: ref }, hyp: { ...added.hyp, capture: hyp } });
    addFootage(folder, footage, { ref: added.ref.capture, hyp: added.hyp.capture }, { ref, hyp });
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

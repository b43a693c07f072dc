import { ARMS, type ArmName } from "../captions/types.ts";
import { captionVideo, UnreadableVideo } from "../capture/caption-video.ts";
import { Refusal } from "../capture/client.ts";
import { launch, type ReadyServer, ServerFailure } from "../capture/launch.ts";
import { turnsFor } from "../capture/schedule.ts";
import { type Evidence, settleStatus } from "../capture/setting-status.ts";
import { armRequest, armServer } from "../capture/settings.ts";
import type { Site } from "../capture/target.ts";
import { UserError } from "../platform/errors.ts";
import { keepFailedCapture, savePair } from "../results/captures.ts";
import type { RunFolder, SceneFolder } from "../results/layout.ts";
import { readManifest, updateManifest } from "../results/manifest.ts";
import { refuseSimulatedTruth } from "./ground-truth.ts";
import { recordPace } from "./pace.ts";
import { type PairToCapture, type Plan, settingsOf } from "./plan.ts";
import type { JobContext } from "./progress.ts";
import { chunkCounter, watchFor } from "./watch.ts";

/** Captures pairs on a borrowed site, in the order of the plan's schedule. */
export class PairCapture {
  private server: ReadyServer | null = null;
  private readonly connected = new Map<ArmName, ReadyServer>();
  private startSeconds = 0;
  private readonly warm = new Set<ArmName>();
  /** First halves that wait for their other arm. After an interruption, such a pair is redone whole. */
  private readonly halves = new Map<PairToCapture, { arm: ArmName; evidence: Evidence }>();

  constructor(
    private readonly plan: Plan,
    private readonly run: RunFolder,
    private readonly site: Site,
    private readonly job: JobContext,
  ) {}

  /** Calls `onPair` as each pair is stored. A video that the server cannot read is skipped, unless none can be. */
  async captureAll(pairs: PairToCapture[], onPair: (scene: SceneFolder) => void): Promise<void> {
    const unreadable = new Set<string>();
    // A wrong address for one arm should not come out only after the other has captioned a scene.
    if (this.site.kind === "urls") for (const arm of ARMS) this.connected.set(arm, await this.startServer(arm));
    try {
      for (const { pair, arm, newServer } of turnsFor(pairs, this.plan.schedule)) {
        if (newServer) this.server = this.connected.get(arm) ?? null;
        if (unreadable.has(pair.scene.name)) continue;
        const folder = this.run.scene(pair.scene.name, pair.repeat);
        try {
          if (this.complete(pair, arm, await this.captureArm(pair, arm))) onPair(folder);
        } catch (error) {
          const isLast =
            error instanceof UnreadableVideo && unreadable.add(folder.name).size === this.plan.scenes.length;
          if (!(error instanceof UnreadableVideo) || isLast) throw withLogKept(error, folder, arm);
          this.job.emit({ type: "warning", message: `Scene ${folder.name} is skipped. ${error.message}` });
        }
      }
    } finally {
      for (const [{ scene, repeat }, { arm, evidence }] of this.halves) {
        keepFailedCapture(this.run.scene(scene.name, repeat), arm, evidence.capture);
      }
    }
  }

  private async startServer(arm: ArmName): Promise<ReadyServer> {
    const { plan, site } = this;
    const watch = watchFor(this.job, "capture", plan.options);
    const began = performance.now();
    if (site.kind !== "urls") {
      watch.say(plan.schedule === "one-start" ? "Starting the server" : `Starting the ${arm.toUpperCase()} server`);
      await site.target.stop();
      this.warm.clear();
    }
    const server = await launch(site.target, armServer(plan.change.arms, settingsOf(arm, plan.options)), watch);
    this.startSeconds = (performance.now() - began) / 1000;
    if (!server.simulated) refuseSimulatedTruth(plan, this.run);
    if (server.simulated && !readManifest(this.run)?.simulated) updateManifest(this.run, { simulated: true });
    return server;
  }

  private async captureArm({ scene, repeat }: PairToCapture, arm: ArmName): Promise<Evidence> {
    const { plan, job } = this;
    this.server ??= await this.startServer(arm);
    const { server } = this;
    const watch = watchFor(job, "capture", plan.options, scene.name);
    const label = arm.toUpperCase() + (plan.repeats > 1 ? `, repeat ${repeat}` : "");
    const request = armRequest(plan.change.arms, settingsOf(arm, plan.options), repeat);
    const onChunk = chunkCounter(job, "capture", scene, `Captioning ${label}`);
    const capture = await captionVideo(
      server,
      { video: scene.video, fields: request, warmUp: !this.warm.has(arm), onChunk },
      watch,
    );
    this.warm.add(arm);
    for (const warning of capture.warnings) watch.warn(`${label}: ${warning}`);
    return { capture, server, request, intended: plan.change.arms[settingsOf(arm, plan.options)].env };
  }

  /** False while the pair's other arm is still to come. */
  private complete(pair: PairToCapture, arm: ArmName, evidence: Evidence): boolean {
    const other = this.halves.get(pair)?.evidence;
    if (!other) {
      this.halves.set(pair, { arm, evidence });
      return false;
    }
    const [ref, hyp] = arm === "ref" ? [evidence, other] : [other, evidence];
    // Before the pair is saved, so that no stored pair lacks what it showed about the settings.
    this.settleSettings({ ref, hyp });
    savePair(this.run.scene(pair.scene.name, pair.repeat), { ref: ref.capture, hyp: hyp.capture });
    this.halves.delete(pair);
    recordPace(this.site, { start: this.startSeconds, chunk: (ref.capture.seconds ?? 0) / ref.capture.chunks.length });
    this.job.emit({ type: "scene-done", stage: "capture", scene: pair.scene.name });
    return true;
  }

  private settleSettings(pair: Record<ArmName, Evidence>): void {
    const change = readManifest(this.run)?.change;
    if (!change) return;
    const settings = change.settings.map((before) => {
      const after = settleStatus(before, pair);
      if (after.status === "not applied" && before.status !== after.status) {
        this.job.emit({
          type: "warning",
          message: `${after.name} was not applied, so this review cannot pass. ${after.evidence}`,
        });
      }
      return after;
    });
    if (JSON.stringify(settings) !== JSON.stringify(change.settings))
      updateManifest(this.run, { change: { ...change, settings } });
  }
}

/** Saves a failed server's log in the run, and gives the error to show. */
export function withLogKept(error: unknown, scene: SceneFolder, arm: ArmName | "gt"): unknown {
  if (!(error instanceof ServerFailure || error instanceof Refusal)) return error;
  const logFile = error instanceof ServerFailure && keepFailedCapture(scene, arm, { chunks: [], log: error.log });
  const nextStep = error.nextStep + (logFile ? ` The log is in ${logFile}.` : "");
  return new UserError(`${arm.toUpperCase()} of ${scene.name}: ${error.reason}`, nextStep, { cause: error });
}

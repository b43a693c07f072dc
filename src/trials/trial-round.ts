// One round of trials. REF is captured once, for all of them.
import { UnreadableVideo } from "../capture/caption-video.ts";
import { Refusal } from "../capture/client.ts";
import { ServerFailure } from "../capture/launch.ts";
import { PIECES_AT_ONCE } from "../capture/reply.ts";
import { finishAll, judgeScene, recordJudge } from "../checks/captions/judge-run.ts";
import type { Arm } from "../core/arms.ts";
import type { JobContext } from "../core/job.ts";
import type { StartedServer, WorkItem } from "../core/scheduler.ts";
import { UserError } from "../platform/errors.ts";
import { redact } from "../platform/secrets.ts";
import { hasPair, keepFailedCapture } from "../results/captures.ts";
import { isEmpty } from "../results/footage.ts";
import { readManifest, updateManifest } from "../results/manifest.ts";
import { captureFlight, type Half } from "../review/capture-flight.ts";
import { chunksOf, type Flight, flightsOf } from "../review/flights.ts";
import type { ReviewPlan } from "../review/plan.ts";
import { chunksIn } from "../review/rounds.ts";
import { storeParts } from "../review/store-pair.ts";
import { groupBy, mayShareFlights, type TurnPair, type TurnPart } from "../review/turns.ts";
import { membersWorth } from "../workers/pace.ts";
import { byServer, type Trial, teamsOf } from "./trial.ts";
import type { TrialRun } from "./trial-run.ts";

/** No review has this repeat, so no trial draws the noise that a review drew. */
const REPEAT = 101;

export class TrialRound {
  private readonly warm = new WeakMap<StartedServer, Set<string>>();
  /** By scene folder. */
  private readonly judging = new Map<string, Promise<void>>();

  constructor(
    private readonly trials: TrialRun,
    private readonly members: Trial[],
    private readonly plan: ReviewPlan,
    private readonly job: JobContext,
  ) {}

  /** Trials share REF's capture where they ask it the same and lack the same footage, as they nearly always do. */
  items(): WorkItem[] {
    const alike = groupBy(this.members, ({ id, arms }) => JSON.stringify([arms.ref.request, this.trials.lackedBy(id)]));
    const teams = alike.flatMap((trials) => teamsOf(this.trials.setting.group.placed.worker, trials));
    return byServer(teams.flatMap((team, at) => this.itemsOf(team, teams.length > alike.length ? at : null)));
  }

  /** `team` numbers these trials where a pool shares out trials, and is null where it shares out the footage. */
  private itemsOf(trials: [Trial, ...Trial[]], team: number | null): WorkItem[] {
    const { group, scenes: cut } = this.trials.setting;
    const { worker } = group.placed;
    const [{ id, arms }] = trials;
    const mayShare = trials.every((trial) => mayShareFlights({ worker, arms: trial.arms }));
    const pairs = this.trials.lackedBy(id).flatMap(([name, wanted]): TurnPair[] => {
      const scene = group.truth.scenes.find((one) => one.name === name);
      if (!scene || isEmpty(wanted)) return [];
      const cutting = cut.find((one) => one.name === name)?.cutting ?? null;
      return [
        {
          ...wanted,
          scene,
          group,
          cutting,
          repeat: REPEAT,
          chunks: chunksIn(wanted.footage, scene),
          flightKey: mayShare ? "" : null,
        },
      ];
    });
    const flights = flightsOf(
      pairs,
      (chunks) => (team === null ? membersWorth(worker, 2 * chunks) : 1),
      this.plan.spec.requestsAtOnce ?? PIECES_AT_ONCE,
    );
    return flights.flatMap((flight) => {
      const waiting = new Set(trials);
      const isOpen = (trial: Trial): boolean =>
        waiting.has(trial) && !readManifest(this.trials.folderOf(trial.id))?.failure;
      const place = { worker, unit: String(team ?? flight.share), chunks: chunksOf(flight.parts) };
      let ref = new Map<TurnPart, Half>();
      const ofRef: WorkItem = {
        ...{ ...place, arm: arms.ref, isWanted: () => trials.some(isOpen) },
        run: async (server, job) => {
          ref = await this.capture(flight, arms.ref, server, job);
        },
      };
      const ofTrial = (trial: Trial): WorkItem => ({
        ...{ ...place, arm: trial.arms.hyp, isWanted: () => isOpen(trial) },
        run: async (server, job) => {
          for (const [part, hyp] of await this.capture(flight, trial.arms.hyp, server, job))
            this.store(trial, { part, ref: ref.get(part) as Half, hyp }, server);
          waiting.delete(trial);
        },
        onFailure: (error) => this.giveUp(trial, flight, error),
      });
      return [ofRef, ...trials.map(ofTrial)];
    });
  }

  private async capture(
    flight: Flight<TurnPair>,
    arm: Arm,
    server: StartedServer,
    job: JobContext,
  ): Promise<Map<TurnPart, Half>> {
    if (!server.simulated && flight.parts.some(({ pair }) => pair.scene.truth?.simulated))
      throw new UserError(
        "This server is real, but the ground truth is the simulator's.",
        "Review the change on real servers first.",
      );
    const warm = this.warm.get(server) ?? new Set();
    const turn = { ...flight, group: this.trials.setting.group, arm };
    const halves = await captureFlight(turn, server, !warm.has(arm.name), { ...this.plan, repeats: 1 }, job);
    this.warm.set(server, warm.add(arm.name));
    this.trials.note(Math.round(chunksOf(flight.parts)));
    const unreadable = [...halves.values()].find((half) => half instanceof UnreadableVideo);
    if (unreadable) throw unreadable;
    return halves as Map<TurnPart, Half>;
  }

  private store(trial: Trial, captured: Parameters<typeof storeParts>[2][number], { simulated }: StartedServer): void {
    const folder = this.trials.folderOf(trial.id);
    const scene = folder.scene(captured.part.pair.scene.name);
    if (simulated && !readManifest(folder)?.simulated) updateManifest(folder, { simulated });
    storeParts(scene, this.trials.setting.group, [captured]);
    // The offline judge works in this process, where it would slow the capture that is being timed.
    const { judge } = this.plan;
    if (!judge?.model) return;
    const earlier = this.judging.get(scene.ref) ?? Promise.resolve();
    this.judging.set(
      scene.ref,
      earlier.then(() => judgeScene(scene, judge.judge, this.job)).catch(() => {}),
    );
  }

  /** A server that fails under one trial's settings says something about them, and the others go on. */
  private giveUp(trial: Trial, { parts: [first] }: Flight<TurnPair>, error: unknown): void {
    if (!(error instanceof ServerFailure || error instanceof Refusal)) throw error;
    const folder = this.trials.folderOf(trial.id);
    if (first && error instanceof ServerFailure)
      keepFailedCapture(folder.scene(first.pair.scene.name), "hyp", { chunks: [], log: error.log });
    updateManifest(folder, { status: "failed", failure: redact(error.reason) });
    this.job.emit({ type: "warning", message: `${trial.arms.hyp.name} could not be tried. ${error.reason}` });
  }

  /** Nothing is written once this has resolved. */
  settle(): Promise<void> {
    return finishAll([...this.judging.values()]);
  }

  /** Judges what is left. A judge that failed during the capture is asked again here, and then stops the run. */
  async judge(): Promise<void> {
    await this.settle();
    const { judge } = this.plan;
    if (!judge) return;
    const folders = this.members.map(({ id }) => this.trials.folderOf(id));
    await finishAll(
      folders
        .flatMap((folder) => folder.scenes().filter(hasPair))
        .map((scene) => judgeScene(scene, judge.judge, this.job)),
    );
    for (const folder of folders) {
      recordJudge(folder, judge);
      if (!readManifest(folder)?.failure) updateManifest(folder, { status: "finished" });
    }
  }
}

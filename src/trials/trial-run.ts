// A run of trials on disk. Each trial is laid out as a run of its own, so it is scored and opened as any other.
import { existsSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { readJson, writeJson } from "../platform/files.ts";
import { type Assessment, assessRun } from "../report/assess-run.ts";
import { hasPair, saveGroundTruth } from "../results/captures.ts";
import { lackedBy, type Wanted, wantedBy } from "../results/footage.ts";
import { RunFolder } from "../results/layout.ts";
import { readManifest, updateManifest } from "../results/manifest.ts";
import { type StoredLabels, storedLabels } from "../results/records.ts";
import type { PlacedPlan } from "../review/turns.ts";
import type { Addition } from "../rounds/next-round.ts";
import type { CutScene } from "./sample.ts";
import type { Readings } from "./standing.ts";
import type { Symptom } from "./symptoms.ts";
import type { Trial } from "./trial.ts";

const CANNOT_PASS = "This is a trial on a little footage, which can show a loss and cannot earn a pass.";

const Journal = z.object({
  /** The ids of each round's trials. */
  rounds: z.array(z.array(z.string())),
  /** Of all arms, shifted windows included. */
  chunks: z.number(),
});

export interface TrialResult {
  /** How many rounds it has been in. */
  looks: number;
  /** Why its server did not start, or refused its request. */
  failure: string | null;
  /** One for each symptom, in their order. */
  readings: Readings;
  assessment: Assessment | null;
}

/** What all trials of a run have in common. */
export interface TrialSetting {
  group: PlacedPlan;
  labels: StoredLabels | null;
  scenes: CutScene[];
  symptoms: Symptom[];
}

/** The caller holds the run's lock. */
export class TrialRun {
  readonly journal: z.infer<typeof Journal>;
  private readonly results = new Map<string, TrialResult>();

  constructor(
    readonly run: RunFolder,
    readonly setting: TrialSetting,
  ) {
    const path = run.extraFile("trials.json");
    this.journal = existsSync(path) ? readJson(path, Journal) : { rounds: [], chunks: 0 };
    // What stopped the run may have been what failed them.
    for (const folder of (this.journal.rounds.at(-1) ?? []).map((id) => this.folderOf(id)))
      if (readManifest(folder)?.failure) updateManifest(folder, { failure: null });
  }

  folderOf(id: string): RunFolder {
    return new RunFolder(join(this.run.path, "trials", id));
  }

  private roundsOf(id: string): number[] {
    return this.journal.rounds.flatMap((ids, round) => (ids.includes(id) ? round : []));
  }

  sample(round: number): Addition[] {
    return this.setting.symptoms.flatMap((symptom) => symptom.sample(round));
  }

  note(chunks: number, round?: Trial[]): void {
    this.journal.chunks += chunks;
    if (round) this.journal.rounds.push(round.map(({ id }) => id));
    writeJson(this.run.extraFile("trials.json"), this.journal, { fsync: Boolean(round) });
  }

  /** Readies a trial's folder for the rounds that it is in. */
  describe({ id, change }: Trial): void {
    const { group, labels } = this.setting;
    const folder = this.folderOf(id);
    const rounds = this.roundsOf(id).map((round) => this.sample(round));
    const wanted = wantedBy(rounds);
    const scenes = group.truth.scenes.filter(({ name }) => wanted.has(name));
    const { margin, incidents: incidentKinds } = group.group.config;
    updateManifest(folder, {
      ...{
        kind: "trial",
        status: "stopped",
        task: group.task,
        margin,
        incidentKinds,
        rounds,
        obstacles: [CANNOT_PASS],
      },
      change: readManifest(folder)?.change ?? change,
      scenes: scenes.map(({ name, video, videoHash, context, seconds }) => ({
        name,
        video,
        videoHash,
        context,
        seconds,
      })),
    });
    if (labels) storedLabels.write(folder, labels);
    for (const { name, truth } of scenes) if (truth) saveGroundTruth(folder.scene(name), truth.capture);
    this.results.delete(id);
  }

  /** By scene, what the trial's rounds ask for and it does not have. */
  lackedBy(id: string): [string, Wanted][] {
    const folder = this.folderOf(id);
    return [...wantedBy(readManifest(folder)?.rounds ?? [])].map(([scene, { footage, tries }]) => {
      const distinct = [...new Map(tries.map((window) => [window.start, window])).values()];
      return [scene, lackedBy(folder.scene(scene), { footage, tries: distinct })];
    });
  }

  /** Scores the trials that have had a round since they were last scored. */
  async score(): Promise<Map<string, TrialResult>> {
    for (const id of new Set(this.journal.rounds.flat())) {
      if (this.results.has(id)) continue;
      const [folder, rounds] = [this.folderOf(id), this.roundsOf(id)];
      const failure = readManifest(folder)?.failure ?? null;
      const assessment =
        !failure && folder.scenes().some(hasPair) ? await assessRun(folder, { withoutControl: true }) : null;
      const readings = this.setting.symptoms.map((symptom) => ({
        symptom,
        reading: symptom.read(assessment?.scenes ?? [], rounds),
      }));
      this.results.set(id, { looks: rounds.length, failure, readings, assessment });
    }
    return this.results;
  }
}

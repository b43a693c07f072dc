import { UserError } from "../platform/errors.ts";
import type { RunFolder } from "../results/layout.ts";
import { readManifest } from "../results/manifest.ts";
import { groupsOf } from "../results/run-folder.ts";
import { type Assessment, type AssessOptions, assessRun } from "./assess-run.ts";
import { addBaseline } from "./baseline.ts";
import { chunkDetail } from "./chunk-detail.ts";
import { type ChunkReview, reviewChunk } from "./chunk-review.ts";
import type { ChunkDetail } from "./detail-types.ts";
import { reportOnGroups } from "./groups.ts";
import { KeptScenes } from "./kept-scenes.ts";
import type { RepeatResult } from "./repeat-result.ts";
import { withStanding } from "./run-state.ts";
import type { Report } from "./types.ts";

export interface OpenOptions extends Omit<AssessOptions, "keep" | "withoutControl"> {
  /** Empty for none, whatever the run remembers. */
  baseline?: string | undefined;
  /** The baseline was chosen earlier, and may have gone since. */
  mayLackBaseline?: boolean;
  /** Whose figures to show, in a review of several groups. By default the least favourable one's. */
  group?: number | undefined;
}

/** A group's assessment by the chosen judge, and after it those of the run's other judges. */
export type Assessments = [Assessment, ...Assessment[]];

export interface OpenedRun {
  report: Report;
  /** False for a folder that holds only the CSV files. */
  hasCaptions(scene: string): boolean;
  chunkReview(scene: string, id: number, repeat?: number): ChunkReview;
  chunkDetail(scene: string, id: number, repeat?: number): ChunkDetail;
}

async function assessWithAllJudges(run: RunFolder, options: AssessOptions): Promise<Assessments> {
  const shown = await assessRun(run, options);
  const { report } = shown;
  const others: Assessment[] = [];
  for (const judge of shown.judges) {
    if (judge !== report.judge.name) others.push(await assessRun(run, { ...options, judge, keep: undefined }));
  }
  report.otherJudges = others.map(({ report: { judge, verdict } }) => ({ name: judge.name, verdict }));
  for (const { name, verdict } of report.otherJudges) {
    if (verdict !== report.verdict) report.reasons.push(`The judges differ: by ${name}, this run is ${verdict}.`);
  }
  return [shown, ...others];
}

/** Scores every group of a run. `keep` is told which group each scene belongs to. Reads only. */
export async function assessGroups(
  run: RunFolder,
  options: OpenOptions,
  keep?: (group: number) => AssessOptions["keep"],
): Promise<{ report: Report; groups: Assessments[] }> {
  const groups: Assessments[] = [];
  for (const folder of groupsOf(run))
    groups.push(await assessWithAllJudges(folder, { ...options, keep: keep?.(groups.length + 1) }));
  const report = reportOnGroups(run, groups.map(([{ report }]) => report) as [Report, ...Report[]], options.group);
  const baseline = options.baseline ?? readManifest(run)?.baseline;
  try {
    if (baseline) await addBaseline(report, run, baseline);
  } catch (error) {
    // A run must still open after the baseline that it remembers was deleted.
    if ((options.baseline && !options.mayLackBaseline) || !(error instanceof UserError)) throw error;
    report.problems.push({ message: `The baseline is left out. ${error.reason}` });
  }
  return { report, groups };
}

/** The number of the group that the run's report shows. With only one, nothing is scored to find it. */
export async function shownGroup(run: RunFolder, options: OpenOptions): Promise<number> {
  if (groupsOf(run).length === 1 && (options.group ?? 1) === 1) return 1;
  return (await assessGroups(run, { ...options, scenes: [] })).report.group;
}

/** Scores a run and keeps its captions at hand for the scene view. Changes none of its files. */
export async function openRun(run: RunFolder, options: OpenOptions = {}): Promise<OpenedRun> {
  const scored = await scoreRun(run, options);
  return { ...scored, report: await withStanding(run, scored.report) };
}

/** The slow part of `openRun`, which depends on the run's folder alone. Show its report only through `withStanding`. */
export async function scoreRun(run: RunFolder, options: OpenOptions = {}): Promise<OpenedRun> {
  const kept = new KeptScenes();
  const { report } = await assessGroups(
    run,
    options,
    (group) => (material, evidence, reread) =>
      kept.add(`${group}/${material.repeat}/${material.name}`, material, evidence, reread),
  );

  function find(
    scene: string,
    id: number,
    repeat: number,
  ): { review: ChunkReview; evidence: RepeatResult["evidence"] } {
    const stored = kept.get(`${report.group}/${repeat}/${scene}`);
    if (!stored)
      throw new UserError(
        `Run ${run.name} holds no captions for ${scene}.`,
        "Open a folder that has its captions/ part.",
      );
    const chunk = stored.byId.get(id);
    if (!chunk)
      throw new UserError(`Scene ${scene} has no chunk ${id} in all three caption files.`, "Choose another chunk.");
    return { review: reviewChunk(stored.material, chunk), evidence: stored.evidence };
  }
  return {
    report,
    hasCaptions: (scene) => kept.has(`${report.group}/1/${scene}`),
    chunkReview: (scene, id, repeat = 1) => find(scene, id, repeat).review,
    chunkDetail(scene, id, repeat = 1) {
      const { review, evidence } = find(scene, id, repeat);
      return chunkDetail({ scene, repeat }, review, evidence);
    },
  };
}

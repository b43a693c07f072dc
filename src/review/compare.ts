import { basename, dirname, resolve } from "node:path";
import { readCaptionFile } from "../captions/file.ts";
import { pairChunks } from "../captions/pairing.ts";
import { recogniseTask, type Task } from "../captions/task.ts";
import type { ArmName, CaptionChunk } from "../captions/types.ts";
import type { LabelsFile } from "../change/config.ts";
import { withChecks } from "../checks/checks.ts";
import type { JobContext } from "../core/job.ts";
import { inRun } from "../core/lifecycle.ts";
import type { Judge } from "../judge/judgement.ts";
import { createOfflineJudge } from "../judge/offline/offline-judge.ts";
import { writtenLabels } from "../labels/formats.ts";
import { UserError } from "../platform/errors.ts";
import type { Report } from "../report/types.ts";
import { importedCapture, saveGroundTruth, savePair } from "../results/captures.ts";
import { checkName, type RunFolder } from "../results/layout.ts";
import { storedLabels } from "../results/records.ts";
import { createRun, type RunChoice } from "../results/run-folder.ts";
import { blankTruth, refuseEmptyFiles } from "../results/scene-captions.ts";
import { nameOption } from "../spec/naming.ts";
import { namedLabelFiles, readLabels } from "./labels.ts";
import { writeTables } from "./table.ts";

export interface CompareOptions extends Record<ArmName, string>, RunChoice {
  /** Answers need none if there are labels. */
  gt?: string | undefined;
  labels?: string | undefined;
  incident?: string[] | undefined;
  scene?: string | undefined;
  context?: string | undefined;
  video?: string | undefined;
  queries?: string | undefined;
  margin?: number | undefined;
}

type Choice = { judge: Judge; fallback: boolean };

function readFile(path: string): CaptionChunk[] {
  const chunks = readCaptionFile(path);
  refuseEmptyFiles([{ path, chunks }]);
  return chunks;
}

/** Without a name, the scene is the one that the labels name, or else called after the files' folder. */
function sceneName(options: CompareOptions, labels: LabelsFile[]): string {
  const written = labels.flatMap(({ path, text }) =>
    writtenLabels(text ?? "", path).flatMap(({ scene }) => scene || []),
  );
  const folder = basename(dirname(resolve(options.gt ?? options.ref))) || "captions";
  return checkName(options.scene ?? (new Set(written).size === 1 ? written[0] : undefined) ?? folder, "scene");
}

type Files = Record<ArmName, CaptionChunk[]> & { gt: CaptionChunk[] | null };

/** `take` gives the captions once, so that they are not held while the stored copy is judged and scored. */
function readFiles(options: CompareOptions): { task: Task; seconds: number; take(): Files | undefined } {
  const [gt, ref, hyp] = [
    options.gt === undefined ? null : readFile(options.gt),
    readFile(options.ref),
    readFile(options.hyp),
  ];
  const task = recogniseTask(ref, options.labels ? null : gt);
  if (!gt && task !== "answers")
    throw new UserError(
      `${options.ref} holds no yes-or-no answers, so labels alone cannot score it.`,
      `Give ${nameOption("gt")}.`,
    );
  const { chunks, gaps } = pairChunks({ gt: gt ?? blankTruth(ref, hyp), ref, hyp });
  if (chunks.length === 0 && gaps.every(({ chunk }) => chunk === undefined)) {
    throw new UserError("The three files have no chunk in common.", "Give captions of the same footage.");
  }
  const seconds = [...ref, ...hyp].reduce((end, { window }) => Math.max(end, window?.end ?? Infinity), 0);
  const held: Files[] = [{ gt, ref, hyp }];
  return { task, seconds, take: () => held.pop() };
}

/** Scores caption files as a new run of one scene, so that it opens like any other. Answers choose no judge. */
export async function compareFiles(
  options: CompareOptions,
  choose: () => Promise<Choice>,
  job: JobContext,
): Promise<Report> {
  const { task, seconds, take } = readFiles(options);
  const labelFiles = options.labels ? namedLabelFiles(options.labels) : [];
  const [name, video] = [sceneName(options, labelFiles), options.video ? resolve(options.video) : null];
  const labels = await readLabels(labelFiles, [{ name, video, seconds }]);
  const judge = task === "answers" ? { judge: createOfflineJudge(), fallback: false } : await choose();

  const manifest = {
    kind: "compare" as const,
    subject: `${basename(options.ref)} → ${basename(options.hyp)}`,
    askedName: options.desc ?? null,
    scenes: [{ name, video, videoHash: null, context: options.context ?? "" }],
    task,
    incidentKinds: options.incident ?? [],
    ...(options.margin && { margin: options.margin }),
  };
  async function work(run: RunFolder): Promise<Report> {
    job.emit({ type: "run", folder: run.path });
    if (labels) storedLabels.write(run, labels);
    const context = { run, config: { queries: [] }, spec: { queries: options.queries }, judge, job };
    await withChecks([context], async () => {
      const files = take();
      if (files?.gt) saveGroundTruth(run.scene(name), importedCapture(files.gt));
      if (files) savePair(run.scene(name), { ref: importedCapture(files.ref), hyp: importedCapture(files.hyp) });
    });
    return writeTables(run);
  }
  return inRun({ claimRun: () => createRun(options, "compare"), manifest, work }, job);
}

import { existsSync } from "node:fs";
import { type Pairing, pairChunks, type Source } from "../captions/pairing.ts";
import { differInForm, holdsAnswers, recogniseTask, type Task } from "../captions/task.ts";
import type { CaptionChunk, Span } from "../captions/types.ts";
import type { Label } from "../labels/types.ts";
import { sum } from "../platform/arithmetic.ts";
import { UserError } from "../platform/errors.ts";
import { readText, writeText } from "../platform/files.ts";
import { isWhole } from "../rounds/spans.ts";
import { nameOption } from "../spec/naming.ts";
import { captionFile, readStoredCaptions, type StoredCaptions } from "./captures.ts";
import { chunksWithin, coveredBy } from "./footage.ts";
import type { SceneFolder } from "./layout.ts";
import { type Manifest, readManifest } from "./manifest.ts";
import { storedLabels } from "./records.ts";

export interface SceneCaptions extends Record<Source, StoredCaptions> {
  pairing: Pairing;
  /** The footage that the arms captured. All else here is of that alone. */
  covered: Span[];
  /** GT's chunks outside it. */
  unusedTruth: CaptionChunk[];
  /** Which of several HYP versions this is. The reference keeps the first judgements and the last logs. */
  hypVersion: { isFirst: boolean; isLast: boolean };
  task: Task;
  /** People's labels, which are then all the scene's incidents. Null where GT's stand. */
  labels: Label[] | null;
  /** There is no GT, and the labels do not name the scene. It is taken to have no incidents. */
  isUnlabelled: boolean;
  /** False where GT describes the video although the arms answer a question. */
  gtHoldsAnswers: boolean;
  incidentKinds: string[];
}

export function refuseEmptyFiles(files: { path: string; chunks: unknown[] }[]): void {
  const empty = files.filter(({ chunks }) => chunks.length === 0).map(({ path }) => path);
  if (empty.length > 0)
    throw new UserError(`These caption files are empty: ${empty.join(", ")}.`, "Capture them again.");
}

function needsNoTruth({ run }: SceneFolder): boolean {
  return existsSync(run.file("labels.json")) && readManifest(run)?.task === "answers";
}

/** The caption files that a scene still lacks. */
export function missingSources(scene: SceneFolder): Source[] {
  const missing = (["gt", "ref", "hyp"] as const).filter((source) => !captionFile(scene, source));
  return missing.filter((source) => source !== "gt" || !needsNoTruth(scene));
}

/** Stands in for GT where labels are all the truth: the windows of the arm that covers more, with no text. */
export function blankTruth(ref: CaptionChunk[], hyp: CaptionChunk[]): CaptionChunk[] {
  const covered = (chunks: CaptionChunk[]): number =>
    sum(chunks.map(({ window }) => (window ? window.end - window.start : 0)));
  const isFuller = hyp.length > ref.length && covered(hyp) > covered(ref) + 1;
  return (isFuller ? hyp : ref).map(({ id, window }) => ({ id, window, text: "" }));
}

function taskOf(scene: SceneFolder, manifest: Manifest | null, ref: StoredCaptions, gt: StoredCaptions): Task {
  // Replies that a judge has scored keep their scores.
  return manifest?.task ?? (scene.judges().length > 0 ? "captions" : recogniseTask(ref.chunks, gt.chunks));
}

/** Span by span, since chunks must not be joined across footage that was left out. */
function pairWithin(spans: Span[], files: Record<Source, CaptionChunk[]>): Pairing {
  if (isWhole(spans)) return pairChunks(files);
  const parts = spans.map((span) => {
    const own = (source: Source): CaptionChunk[] => chunksWithin([span], files[source]);
    return pairChunks({ gt: own("gt"), ref: own("ref"), hyp: own("hyp") });
  });
  return {
    chunks: parts.flatMap(({ chunks }) => chunks),
    gaps: parts.flatMap(({ gaps }) => gaps),
    unfinished: parts.flatMap(({ unfinished }) => unfinished),
  };
}

/** Reads a scene's caption files and pairs their chunks. */
export function readSceneCaptions(scene: SceneFolder, hypVer?: string): SceneCaptions {
  const read = (source: Source): StoredCaptions & { path: string } => {
    const path = captionFile(scene, source, hypVer);
    if (path) return { ...readStoredCaptions(scene, path), path };
    const nextStep =
      source === "gt" ? `Run "caption-review gt", or give ${nameOption("gtSrc")}.` : 'Run "caption-review capture".';
    throw new UserError(`Scene ${scene.name} has no ${source.toUpperCase()} captions.`, nextStep);
  };
  const written = !captionFile(scene, "gt") && needsNoTruth(scene) ? null : read("gt");
  const arms = [read("ref"), read("hyp")] as const;
  refuseEmptyFiles([...(written ? [written] : []), ...arms]);
  const covered = coveredBy(scene);
  const sampled = <File extends StoredCaptions>(file: File): File =>
    isWhole(covered) ? file : { ...file, chunks: chunksWithin(covered, file.chunks) };
  const [ref, hyp] = [sampled(arms[0]), sampled(arms[1])];
  const gt = written ? sampled(written) : { chunks: blankTruth(ref.chunks, hyp.chunks), record: null };
  const pairing = pairWithin(covered, { gt: gt.chunks, ref: ref.chunks, hyp: hyp.chunks });
  const labels = storedLabels.read(scene.run)?.labels.filter((label) => label.scene === scene.name) ?? [];
  if (labels.length > 0 && pairing.chunks.some(({ ref, hyp }) => !ref.window && !hyp.window))
    throw new UserError(
      `The captions of ${scene.name} have no times, so labels cannot be placed.`,
      "Give each chunk's start and end.",
    );
  const [manifest, versions] = [readManifest(scene.run), scene.hypVersions()];
  const used = new Set(gt.chunks);
  const task = taskOf(scene, manifest, ref, gt);
  return {
    gt,
    ref,
    hyp,
    pairing,
    covered,
    unusedTruth: written?.chunks.filter((chunk) => !used.has(chunk)) ?? [],
    hypVersion: { isFirst: versions[0]?.path === hyp.path, isLast: versions.at(-1)?.path === hyp.path },
    task,
    labels: labels.length > 0 || !written ? labels : null,
    isUnlabelled: labels.length === 0 && !written,
    // A review asks GT the arms' own question.
    gtHoldsAnswers: task === "answers" && (Boolean(manifest?.change) || holdsAnswers(gt.chunks)),
    incidentKinds: manifest?.incidentKinds ?? [],
  };
}

/** Whether the arms were asked for different forms. An arm that leaves the form that it was asked for is at fault. */
export function comparesForms(scene: SceneFolder, { ref, hyp }: SceneCaptions): boolean {
  const settings = readManifest(scene.run)?.change?.settings;
  const mayAskOtherwise = !settings || settings.some(({ name, serverName }) => /prompt/i.test(serverName ?? name));
  return mayAskOtherwise && differInForm(ref.chunks, hyp.chunks);
}

/** The judge's context for a scene: the one planned for it, else the reference's file. It is kept in that file. */
export function settleContext(scene: SceneFolder): string {
  const path = scene.run.scene(scene.name).context;
  const planned = readManifest(scene.run)?.scenes.find(({ name }) => name === scene.name)?.context;
  if (!planned) return existsSync(path) ? readText(path).trim() : "";
  if (!existsSync(path)) writeText(path, `${planned}\n`, { fsync: false });
  return planned;
}

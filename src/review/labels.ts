// People's labels for a review: where they come from, and how a run gets them.
import { statSync } from "node:fs";
import { join, resolve } from "node:path";
import { CONFIG_FILE, type LabelsFile } from "../change/config.ts";
import { parseLabels } from "../labels/read.ts";
import type { LabelledScene } from "../labels/types.ts";
import { UserError } from "../platform/errors.ts";
import { readText } from "../platform/files.ts";
import { LIMITS } from "../platform/limits.ts";
import { captionFile, readStoredCaptions } from "../results/captures.ts";
import { listFolder, type RunFolder } from "../results/layout.ts";
import { readManifest } from "../results/manifest.ts";
import { type StoredLabels, storedLabels } from "../results/records.ts";
import { groupsOf } from "../results/run-folder.ts";
import { nameOption } from "../spec/naming.ts";
import { probeVideo } from "../video/probe.ts";

const LABELS_FILE = /^[^.].*\.(?:csv|tsv|srt|vtt|json)$/i;

/** The file that the user names, or each labels file in that folder. */
export function namedLabelFiles(path: string): LabelsFile[] {
  const paths = statSync(path).isDirectory()
    ? listFolder(path).flatMap((name) => (LABELS_FILE.test(name) ? join(path, name) : []))
    : [path];
  if (paths.length === 0) throw new UserError(`${path} holds no labels.`, "Name a CSV, SRT, WebVTT or JSON file.");
  return paths.map((file) => ({ path: resolve(file), text: readText(file, LIMITS.labelsBytes) }));
}

async function withLength(scene: LabelledScene): Promise<LabelledScene> {
  const info = scene.video ? await probeVideo(scene.video).catch(() => null) : null;
  return info ? { ...scene, seconds: info.durationMs / 1000 } : scene;
}

/** Null where there are no files. Each row is checked against its scene and the length of its video. */
export async function readLabels(files: LabelsFile[], scenes: LabelledScene[]): Promise<StoredLabels | null> {
  if (files.length === 0) return null;
  const parse = (known: LabelledScene[]): StoredLabels["labels"] =>
    files.flatMap(({ path, text }) => {
      if (text !== null) return parseLabels(text, path, known);
      throw new UserError(
        `${CONFIG_FILE} names the labels ${path}, which are not beside it. A change cannot bring its own.`,
        `If you trust a file, give ${nameOption("labels", "FILE")}.`,
      );
    });
  const labelled = new Set(parse(scenes).map(({ scene }) => scene));
  const measured: LabelledScene[] = [];
  for (const scene of scenes) measured.push(labelled.has(scene.name) ? await withLength(scene) : scene);
  return { files: files.map(({ path }) => path), labels: parse(measured), edited: false };
}

/** A stored run's scenes, each as long as its video or else its captions. */
export function scenesOfRun(run: RunFolder): LabelledScene[] {
  const planned = readManifest(run)?.scenes ?? [];
  return [...new Set([...run.sceneNames(), ...planned.map(({ name }) => name)])].map((name) => {
    const path = captionFile(run.scene(name), "ref");
    const ends = path
      ? readStoredCaptions(run.scene(name), path).chunks.flatMap(({ window }) => window?.end ?? [])
      : [];
    const { video, seconds } = planned.find((scene) => scene.name === name) ?? {};
    return { name, video, seconds: seconds ?? (ends.length > 0 ? ends.reduce((a, b) => Math.max(a, b)) : null) };
  });
}

/** Gives a stored run these labels in place of its own. The caller holds the lock. */
export async function applyLabels(run: RunFolder, path: string | undefined): Promise<void> {
  const labels = path && (await readLabels(namedLabelFiles(path), scenesOfRun(run)));
  if (labels) for (const group of groupsOf(run)) storedLabels.write(group, labels);
}

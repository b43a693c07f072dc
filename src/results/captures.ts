import { existsSync } from "node:fs";
import * as z from "zod";
import { readStoredCaptionFile } from "../captions/file.ts";
import { writeHeaderFormat } from "../captions/header-format.ts";
import type { ArmName, CaptionChunk } from "../captions/types.ts";
import { StoredCapture, StoredChunk } from "../capture/stored.ts";
import type { Capture, CapturedChunk } from "../capture/types.ts";
import { UserError } from "../platform/errors.ts";
import { readJson, readLossyText, writeJson, writeParts, writeText } from "../platform/files.ts";
import { nameOption } from "../spec/naming.ts";
import type { RunFolder, SceneFolder } from "./layout.ts";

const captureRecord = StoredCapture.omit({ log: true }).extend({
  chunks: z.array(StoredChunk.omit({ text: true, window: true })),
});

/** A caption file with what its capture recorded. `record` is null for files that the reference made. */
export interface StoredCaptions {
  chunks: CapturedChunk[];
  record: Omit<z.infer<typeof captureRecord>, "chunks"> | null;
}

/** The caption file goes last, so that its presence means that the capture is stored whole. */
function writeCapture(
  scene: SceneFolder,
  arm: Parameters<SceneFolder["log"]>[0],
  path: string,
  capture: Capture,
): void {
  const { log, chunks, ...record } = capture;
  if (log !== null) writeText(scene.log(arm), log);
  writeJson(scene.captureRecord(path), {
    ...record,
    chunks: chunks.map(({ text: _text, window: _window, frameTimes: _times, ...figures }) => figures),
  });
  writeParts(path, writeHeaderFormat(chunks, scene.name));
}

/** Captions that no server of ours made, as `compare` gets them. */
export function importedCapture(chunks: CaptionChunk[]): Capture {
  const unknown = { seconds: null, model: "", maxTokens: null, sampling: "unknown", log: null } as const;
  return { ...unknown, chunks, plannedChunks: chunks.length, warnings: [] };
}

export function hasGroundTruth(scene: SceneFolder): boolean {
  return existsSync(scene.gt);
}

/** Keeps a GT that is already there. Every repeat reads the GT of repeat 1. */
export function saveGroundTruth(scene: SceneFolder, capture: Capture): void {
  if (!hasGroundTruth(scene)) writeCapture(scene, "gt", scene.gt, capture);
}

/** `GT_SRC`: copies the other run's GT for each of these scenes that has none. Returns the scenes that it lacks. */
export function adoptGroundTruth(run: RunFolder, source: RunFolder, scenes: string[]): string[] {
  const wanted = scenes.filter((name) => !hasGroundTruth(run.scene(name)));
  for (const name of wanted) {
    if (hasGroundTruth(source.scene(name))) writeText(run.scene(name).gt, readLossyText(source.scene(name).gt));
  }
  return wanted.filter((name) => !hasGroundTruth(run.scene(name)));
}

export function hasPair(scene: SceneFolder): boolean {
  return existsSync(scene.ref) && scene.hypVersions().length > 0;
}

/** HYP goes last, so a new pair that was interrupted while being saved does not count and is done again whole. */
export function writePair(scene: SceneFolder, pair: Record<ArmName, Capture>): void {
  writeCapture(scene, "ref", scene.ref, pair.ref);
  writeCapture(scene, "hyp", scene.hypVersions()[0]?.path ?? scene.firstHyp, pair.hyp);
}

export function savePair(scene: SceneFolder, pair: Record<ArmName, Capture>): void {
  if (hasPair(scene)) {
    const cause = `Run ${scene.run.name} already holds captions for ${scene.name}.`;
    throw new UserError(cause, `A recapture is a new run: choose another ${nameOption("desc")}.`);
  }
  writePair(scene, pair);
}

/** For `index`, whose run has one arm. */
export function saveLoneCapture(scene: SceneFolder, capture: Capture): void {
  writeCapture(scene, "index", scene.lone, capture);
}

let lastStamp = 0;

/** Sets aside what a failed or orphaned capture gave; it is never scored. Returns the path of its log, if it has one. */
export function keepFailedCapture(
  scene: SceneFolder,
  arm: ArmName | "gt",
  { chunks, log }: Pick<Capture, "chunks" | "log">,
): string | null {
  // Parts of one scene can be set aside within a millisecond.
  lastStamp = Math.max(lastStamp + 1, Date.now());
  const stamp = String(lastStamp);
  if (chunks.length > 0) writeParts(scene.failedCapture(arm, stamp, "txt"), writeHeaderFormat(chunks, scene.name));
  if (!log) return null;
  const logFile = scene.failedCapture(arm, stamp, "log");
  writeText(logFile, log);
  return logFile;
}

/** `v2`, `V2` or `2`. */
function versionNumber(hypVer: string): number {
  const digits = /^v?(\d+)$/i.exec(hypVer.trim())?.[1];
  if (!digits) throw new UserError(`HYP_VER is ${JSON.stringify(hypVer)}.`, "Write it like v2.");
  return Number(digits);
}

/** The caption file of GT or an arm, or null when it has not been captured. HYP is the highest version by default, or a lone arm. */
export function captionFile(scene: SceneFolder, source: ArmName | "gt", hypVer?: string): string | null {
  if (source !== "hyp") {
    const places = source === "ref" ? [scene.ref] : [scene.gt, scene.run.scene(scene.name).gt];
    return places.find((path) => existsSync(path)) ?? null;
  }
  const versions = scene.hypVersions();
  if (versions.length === 0) return existsSync(scene.lone) ? scene.lone : null;
  if (!hypVer) return versions.at(-1)?.path ?? null;
  const wanted = versionNumber(hypVer);
  const found = versions.find(({ version }) => version === wanted);
  if (found) return found.path;
  const known = versions.map(({ version }) => `v${version}`).join(", ");
  throw new UserError(`Scene ${scene.name} has no HYP version v${wanted}.`, `Set HYP_VER to one of ${known}.`);
}

export function readStoredCaptions(scene: SceneFolder, path: string): StoredCaptions {
  const chunks = readStoredCaptionFile(path);
  if (!existsSync(scene.captureRecord(path))) return { chunks, record: null };
  const { chunks: figures, ...record } = readJson(scene.captureRecord(path), captureRecord);
  const byId = new Map(figures.map((chunk) => [chunk.id, chunk]));
  return { chunks: chunks.map((chunk) => Object.assign(chunk, byId.get(chunk.id))), record };
}

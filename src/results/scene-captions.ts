import { existsSync } from "node:fs";
import { type Pairing, pairChunks, type Source } from "../captions/pairing.ts";
import { UserError } from "../platform/errors.ts";
import { readText, writeText } from "../platform/files.ts";
import { captionFile, readStoredCaptions, type StoredCaptions } from "./captures.ts";
import type { SceneFolder } from "./layout.ts";
import { readManifest } from "./manifest.ts";

export interface SceneCaptions extends Record<Source, StoredCaptions> {
  pairing: Pairing;
  /** Which of several HYP versions this is. The reference keeps the first judgements and the last logs. */
  hypVersion: { isFirst: boolean; isLast: boolean };
}

export function refuseEmptyFiles(files: { path: string; chunks: unknown[] }[]): void {
  const empty = files.filter(({ chunks }) => chunks.length === 0).map(({ path }) => path);
  if (empty.length > 0)
    throw new UserError(`These caption files are empty: ${empty.join(", ")}.`, "Capture them again.");
}

/** The caption files that a scene still lacks. */
export function missingSources(scene: SceneFolder): Source[] {
  return (["gt", "ref", "hyp"] as const).filter((source) => !captionFile(scene, source));
}

/** Reads a scene's three caption files and pairs their chunks. */
export function readSceneCaptions(scene: SceneFolder, hypVer?: string): SceneCaptions {
  const read = (source: Source): StoredCaptions & { path: string } => {
    const path = captionFile(scene, source, hypVer);
    if (path) return { ...readStoredCaptions(scene, path), path };
    const nextStep = source === "gt" ? 'Run "caption-review gt", or set GT_SRC.' : 'Run "caption-review capture".';
    throw new UserError(`Scene ${scene.name} has no ${source.toUpperCase()} captions.`, nextStep);
  };
  const [gt, ref, hyp] = [read("gt"), read("ref"), read("hyp")];
  refuseEmptyFiles([gt, ref, hyp]);
  const versions = scene.hypVersions();
  return {
    gt,
    ref,
    hyp,
    pairing: pairChunks({ gt: gt.chunks, ref: ref.chunks, hyp: hyp.chunks }),
    hypVersion: { isFirst: versions[0]?.path === hyp.path, isLast: versions.at(-1)?.path === hyp.path },
  };
}

/** The judge's context for a scene: the one planned for it, else the reference's file. It is kept in that file. */
export function settleContext(scene: SceneFolder): string {
  const path = scene.run.scene(scene.name).context;
  const planned = readManifest(scene.run)?.scenes.find(({ name }) => name === scene.name)?.context;
  if (!planned) return existsSync(path) ? readText(path).trim() : "";
  if (!existsSync(path)) writeText(path, `${planned}\n`, { fsync: false });
  return planned;
}

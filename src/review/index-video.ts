import { rmSync } from "node:fs";
import { parse, resolve } from "node:path";
import { readCaptionFile } from "../captions/file.ts";
import { captionResumably } from "../capture/resumable.ts";
import { armRequest, chunking } from "../capture/settings.ts";
import { hashVideo } from "../capture/video-hash.ts";
import { UserError } from "../platform/errors.ts";
import { contentKey } from "../platform/hash.ts";
import { storePath } from "../platform/locations.ts";
import { captionFile, saveLoneCapture } from "../results/captures.ts";
import { checkName } from "../results/layout.ts";
import { readManifest, updateManifest } from "../results/manifest.ts";
import { createRun, listRuns, type RunChoice, resultsRoot, withRunLock } from "../results/run-folder.ts";
import { planArms, withArmServers } from "./arms.ts";
import type { ArmOptions } from "./options.ts";
import type { JobContext } from "./progress.ts";
import { estimateChunks, isFile, type VideoScene } from "./scenes.ts";
import { chunkCounter, watchFor } from "./watch.ts";

export interface IndexOptions extends ArmOptions, RunChoice {
  /** A running server. */
  url?: string;
  /** Caption the video even if it has been indexed. */
  again?: boolean;
}

export interface IndexedVideo {
  folder: string;
  scene: string;
  video: string;
  chunks: number;
  /** The video had been indexed already. */
  reused: boolean;
}

function findIndexed({ name, video, videoHash }: VideoScene, options: IndexOptions): IndexedVideo | null {
  for (const run of listRuns(resultsRoot(options))) {
    const manifest = readManifest(run);
    const [scene] = manifest?.kind === "index" ? manifest.scenes : [];
    const path = scene?.video === video && scene.videoHash === videoHash && captionFile(run.scene(name), "hyp");
    if (!path) continue;
    return { folder: run.path, scene: name, video, chunks: readCaptionFile(path).length, reused: true };
  }
  return null;
}

/** Captions one video with the working tree's settings, for `find`. Run again, it goes on where it was stopped. */
export async function indexVideo(path: string, options: IndexOptions, job: JobContext): Promise<IndexedVideo> {
  const video = resolve(path);
  if (!isFile(video)) throw new UserError(`There is no video at ${video}.`, "Check the path.");
  const scene = { name: checkName(parse(video).name, "scene"), video, videoHash: await hashVideo(video), context: "" };
  const indexed = options.again ? null : findIndexed(scene, options);
  if (indexed) return indexed;

  const arms = await planArms({ ...options, hypUrl: options.url });
  const request = armRequest(arms.change.arms, "hyp", 1);
  const chunks = await estimateChunks(video, chunking(request).step);
  return withArmServers(arms, job, "index", async (startArm) => {
    const server = await startArm("hyp");
    const fields = server.hearsAudio ? { enable_audio: true, ...request } : request;
    const journal = storePath("indexing", contentKey(scene.videoHash, fields, arms.change.arms.hyp.env, server.model));
    const onChunk = chunkCounter(job, "index", { name: scene.name, chunks }, "Captioning");
    const watch = watchFor(job, "index", options, scene.name);
    const capture = await captionResumably(server, { video, fields, onChunk }, journal, watch);
    for (const warning of capture.warnings) watch.warn(warning);
    const run = createRun(options, "index");
    await withRunLock(run, async () => {
      updateManifest(run, { kind: "index", scenes: [scene], simulated: server.simulated });
      saveLoneCapture(run.scene(scene.name), capture);
    });
    rmSync(journal, { force: true });
    job.emit({ type: "scene-done", stage: "index", scene: scene.name });
    return { folder: run.path, scene: scene.name, video, chunks: capture.chunks.length, reused: false };
  });
}

import { parse, resolve } from "node:path";
import { readCaptionFile } from "../captions/file.ts";
import { chunking, type RequestFields } from "../capture/settings.ts";
import { hashVideo } from "../capture/video-hash.ts";
import { captionItems } from "../core/caption-on-pool.ts";
import type { Prepared } from "../core/lifecycle.ts";
import { planLoneArm } from "../core/lone-arm.ts";
import { unfinishedRuns } from "../core/resume.ts";
import { runItems, type StartedServer, type WorkItem } from "../core/scheduler.ts";
import { chunkCounter, watchFor } from "../core/watch.ts";
import { UserError } from "../platform/errors.ts";
import { contentKey } from "../platform/hash.ts";
import { storePath } from "../platform/locations.ts";
import { captionFile, saveLoneCapture } from "../results/captures.ts";
import { checkName, type RunFolder } from "../results/layout.ts";
import { updateManifest } from "../results/manifest.ts";
import { createRun, runsOfKind } from "../results/run-folder.ts";
import type { WorkerSpec } from "../workers/kinds.ts";
import { chunksOfLength, isFile, type VideoScene, videoSeconds } from "./scenes.ts";

export interface IndexedVideo {
  folder: string;
  scene: string;
  video: string;
  chunks: number;
  /** The video had been indexed already. */
  reused: boolean;
}

function indexedIn(run: RunFolder, { name, video }: VideoScene, reused: boolean): IndexedVideo | null {
  const path = captionFile(run.scene(name), "hyp");
  return path === null ? null : { folder: run.path, scene: name, video, chunks: readCaptionFile(path).length, reused };
}

function findIndexed(wanted: VideoScene, spec: WorkerSpec): IndexedVideo | null {
  for (const { run, manifest } of runsOfKind(spec, "index")) {
    const [scene] = manifest.scenes;
    const found = scene?.video === wanted.video && scene.videoHash === wanted.videoHash && indexedIn(run, wanted, true);
    if (found) return found;
  }
  return null;
}

/** Captions one video with the working tree's settings, for `find`. Run again, it goes on where it was stopped. */
export async function prepareIndex(path: string, spec: WorkerSpec): Promise<Prepared<IndexedVideo>> {
  const video = resolve(path);
  if (!isFile(video)) throw new UserError(`There is no video at ${video}.`, "Check the path.");
  const scene = { name: checkName(parse(video).name, "scene"), video, videoHash: await hashVideo(video), context: "" };
  const indexed = spec.again ? null : findIndexed(scene, spec);
  if (indexed)
    return {
      plan: { hash: scene.videoHash, question: null, lines: [], warnings: [], unsafe: [] },
      start: async () => indexed,
    };

  const { arm, worker, plan, identity: settings } = await planLoneArm({ ...spec, hypUrl: spec.url });
  const seconds = await videoSeconds(video);
  const chunks = chunksOfLength(seconds, chunking(arm.request).step);
  const identity = contentKey(scene, settings);
  const fields = ({ hearsAudio }: StartedServer): RequestFields =>
    hearsAudio ? { enable_audio: true, ...arm.request } : arm.request;
  const itemsFor = (run: RunFolder): WorkItem[] =>
    captionItems(worker, arm, {
      ...{ video, seconds, fields },
      journal(server) {
        // At temperature 0, top_k changes nothing that would be worth captioning again for.
        const sent = fields(server);
        const asked = { ...sent, top_k: sent.temperature === 0 ? undefined : sent.top_k };
        return storePath("indexing", contentKey(scene.videoHash, asked, arm.intended, server.model));
      },
      watch: (job) => watchFor(job, "index", spec, scene.name),
      onChunks: (done, job) => chunkCounter(job, "index", { name: scene.name, chunks }, "Captioning")(null, done),
      async store(captioning, { simulated }, job) {
        const capture = await captioning();
        for (const warning of capture.warnings) watchFor(job, "index", spec, scene.name).warn(warning);
        updateManifest(run, { simulated });
        saveLoneCapture(run.scene(scene.name), capture);
      },
    });
  return {
    plan: { ...plan, hash: contentKey(plan.hash, scene) },
    start: {
      claimRun: () =>
        unfinishedRuns(spec, "index", identity).find(({ name }) => name === (spec.desc ?? name)) ??
        createRun(spec, "index"),
      manifest: { kind: "index", scenes: [scene], identity },
      async work(run, job) {
        await runItems(itemsFor(run), spec, job, { stage: "index" });
        job.emit({ type: "scene-done", stage: "index", scene: scene.name });
        return indexedIn(run, scene, false) as IndexedVideo;
      },
    },
  };
}

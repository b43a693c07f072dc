import { rmSync } from "node:fs";
import { UnreadableVideo } from "../capture/caption-video.ts";
import { RtvlmClient } from "../capture/client.ts";
import { DEFAULT_GT_MODEL, gtServer } from "../capture/gt-settings.ts";
import { launch } from "../capture/launch.ts";
import { captionResumably } from "../capture/resumable.ts";
import type { RequestFields } from "../capture/settings.ts";
import type { Site } from "../capture/target.ts";
import { serverIdentity } from "../capture/targets/running-servers.ts";
import { UserError } from "../platform/errors.ts";
import { rememberSecret } from "../platform/secrets.ts";
import { captionFile, hasGroundTruth, readStoredCaptions } from "../results/captures.ts";
import type { RunFolder } from "../results/layout.ts";
import { readManifest } from "../results/manifest.ts";
import { type StoredTruth, TruthShelf } from "./gt-store.ts";
import type { ReviewOptions } from "./options.ts";
import type { JobContext } from "./progress.ts";
import type { VideoScene } from "./scenes.ts";
import { usesUrls } from "./site.ts";
import { chunkCounter, watchFor } from "./watch.ts";

/** Where a scene's GT comes from, when it exists already. */
export type FoundTruth = StoredTruth & { from: "this run" | "another run" | "the store" };

export interface TruthSearch {
  request: RequestFields;
  /** The run being continued, and the one that `GT_SRC` names. */
  run: RunFolder | null;
  source: RunFolder | null;
}

function readFromRun(run: RunFolder | null, scene: VideoScene): StoredTruth | null {
  const folder = run?.scene(scene.name);
  const path = folder && hasGroundTruth(folder) && captionFile(folder, "gt");
  if (!run || !folder || !path) return null;
  const manifest = readManifest(run);
  const madeFrom = manifest?.scenes.find(({ name }) => name === scene.name)?.videoHash;
  if (madeFrom && madeFrom !== scene.videoHash) {
    const cause = `Run ${run.name} holds ground truth for ${scene.name}, but of other footage than ${scene.video}.`;
    throw new UserError(cause, "Put the earlier video back, or start a new run without --gt-src.");
  }
  const { chunks, record } = readStoredCaptions(folder, path);
  const unknown = { plannedChunks: chunks.length, seconds: null, model: "", maxTokens: null, warnings: [] };
  return {
    simulated: manifest?.simulated ?? false,
    capture: { ...unknown, sampling: "unknown", ...record, chunks, log: null },
  };
}

/** A running GT server's model is whatever it says it is. Null when it does not answer. */
async function gtModel({ gtUrl, gtModel }: ReviewOptions): Promise<string | null> {
  if (!gtUrl) return gtModel ?? DEFAULT_GT_MODEL;
  serverIdentity(gtUrl);
  return (await new RtvlmClient(gtUrl).model().catch(() => null))?.id ?? null;
}

/** Each scene's existing GT, by name. */
export async function findTruth(
  scenes: VideoScene[],
  search: TruthSearch,
  options: ReviewOptions,
): Promise<Map<string, FoundTruth>> {
  const model = await gtModel(options);
  // Where no GT can be made, any model's will do unless one was asked for.
  const takesAny = !options.gtModel && (options.gtUrl ? model === null : usesUrls(options));
  const fromStore = (scene: VideoScene): StoredTruth | null => {
    if (options.refreshGt) return null;
    const shelf = new TruthShelf(scene.videoHash, search.request);
    return shelf.read(model ?? options.gtModel ?? DEFAULT_GT_MODEL) ?? (takesAny ? shelf.readNewest() : null);
  };
  const places = [
    ["this run", (scene: VideoScene) => readFromRun(search.run, scene)],
    ["another run", (scene: VideoScene) => readFromRun(search.source, scene)],
    ["the store", fromStore],
  ] as const;
  const found = new Map<string, FoundTruth>();
  for (const scene of scenes) {
    for (const [from, read] of places) {
      const truth = found.has(scene.name) ? null : read(scene);
      if (truth) found.set(scene.name, { ...truth, from });
    }
  }
  return found;
}

/** For a real server. The simulator makes its GT up, so a video once tried on it must not keep that GT. */
export function refuseSimulatedTruth(plan: { scenes: VideoScene[]; gtRequest: RequestFields }, run: RunFolder): void {
  if (!readManifest(run)?.simulated) return;
  for (const { videoHash } of plan.scenes) new TruthShelf(videoHash, plan.gtRequest).discardSimulated();
  throw new UserError(
    `This server is real, but run ${run.name} holds captions or ground truth from the simulator.`,
    "The store has dropped that ground truth; start a new run, with real servers only.",
  );
}

/** An OpenAI key goes to OpenAI alone; another endpoint gets only a key that was named for it. */
function gtKey({ gtEndpoint }: ReviewOptions): string | null | undefined {
  const key = gtEndpoint ? process.env.CAPTION_REVIEW_GT_KEY || null : process.env.OPENAI_API_KEY || undefined;
  if (key) rememberSecret(key);
  return key;
}

export interface TruthJob {
  site: Site;
  request: RequestFields;
  scenes: (VideoScene & { chunks: number | null })[];
  options: ReviewOptions;
  /** Called with each scene's GT once it is in the store. */
  onScene(scene: VideoScene, truth: StoredTruth): void;
}

/** Captures GT on a borrowed site, with one start for all scenes. Gives the failure of each video that it cannot read. */
export async function captureTruth(
  { site, request, scenes, options, onScene }: TruthJob,
  job: JobContext,
): Promise<UnreadableVideo[]> {
  const wanted = options.gtModel ?? DEFAULT_GT_MODEL;
  const starting = watchFor(job, "gt", options);
  starting.say(`${site.kind === "urls" ? "Connecting to" : "Starting"} the GT server`);
  const server = await launch(site.target, gtServer(wanted, options.gtEndpoint, gtKey(options)), starting);
  const model = site.kind === "urls" ? server.model : wanted;
  // Releases may list a remote model under another id, so the server's own environment counts too.
  const { VLM_MODEL_TO_USE: backend, VIA_VLM_OPENAI_MODEL_DEPLOYMENT_NAME: deployment } = server.env ?? {};
  if (server.model !== model && (backend !== "openai-compat" || deployment !== model)) {
    const cause = `The GT server was started for ${wanted}, but it runs ${server.model}.`;
    throw new UserError(
      cause,
      "Check that the start script honours VLM_MODEL_TO_USE, or name a GT server with --gt-url.",
    );
  }
  if (server.model !== model) starting.warn(`The GT server is set to ${model}, but calls its model ${server.model}.`);
  const unreadable: UnreadableVideo[] = [];
  const made = new Map<string, StoredTruth>();
  for (const scene of scenes) {
    const watch = watchFor(job, "gt", options, scene.name);
    const shelf = new TruthShelf(scene.videoHash, request);
    const onChunk = chunkCounter(job, "gt", scene, "Captioning GT");
    try {
      const journal = shelf.journal(model);
      const truth = made.get(scene.videoHash) ?? {
        simulated: server.simulated,
        capture: await captionResumably(server, { video: scene.video, fields: request, onChunk }, journal, watch),
      };
      made.set(scene.videoHash, truth);
      shelf.write(model, truth);
      rmSync(journal, { force: true });
      for (const warning of truth.capture.warnings) watch.warn(`GT: ${warning}`);
      onScene(scene, truth);
    } catch (error) {
      if (!(error instanceof UnreadableVideo)) throw error;
      unreadable.push(error);
    }
  }
  return unreadable;
}

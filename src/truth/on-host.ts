import { availableParallelism } from "node:os";
import PQueue from "p-queue";
import { holdsNoCaption } from "../capture/chunk-warnings.ts";
import type { Capture } from "../capture/types.ts";
import { lacksKey } from "../models/endpoint.ts";
import type { ApiModel } from "../models/types.ts";
import { sum } from "../platform/arithmetic.ts";
import { UserError } from "../platform/errors.ts";
import { DEFAULT_FRAMES } from "../spec/defaults.ts";
import { nameOption } from "../spec/naming.ts";
import { hasFfmpeg } from "../video/ffmpeg.ts";
import { checkDecodable } from "../video/frames.ts";
import { probeVideo, type VideoInfo } from "../video/probe.ts";
import { Captioner, type CaptionerJob, type CaptionSettings, toCapture } from "./captioner.ts";
import { chunksOf, estimateTokens } from "./chunks.ts";
import { addToJournal, readJournal } from "./journal.ts";
import type { TruthRequest } from "./request.ts";
import { TruthStore } from "./store.ts";
import type { TruthJob, TruthOptions, TruthPlan, TruthScene } from "./types.ts";
import { chooseVisionModel } from "./vision-model.ts";

const LONGEST_SIDE = 960;
const WORKERS = 8;
/** Enough to keep the workers busy across short videos. */
const VIDEOS_AT_ONCE = 3;
const SECONDS_PER_CALL = 20;
const otherSources = (): string => `or take ground truth from ${nameOption("gtUrl")} or ${nameOption("gtSrc")}.`;
const adviceIfUnfit = (): string =>
  `Name a model that takes images with ${nameOption("gtModel")}, or send it fewer with ${nameOption("gtFrames")}.`;

/** Asks only for what the journal lacks. A chunk that came back without a caption is asked for once more. */
async function captionVideo(
  captioner: Captioner,
  video: VideoInfo,
  request: TruthRequest,
  { journal, onProgress, ...job }: Omit<CaptionerJob, "onChunk"> & { journal: string; onProgress(done: number): void },
): Promise<Omit<Capture, "model">> {
  const [planned, kept] = [chunksOf(video, request), readJournal(journal)];
  const onChunk: CaptionerJob["onChunk"] = (chunk) => {
    if (holdsNoCaption(chunk)) return;
    addToJournal(journal, chunk);
    onProgress(kept.set(chunk.id, chunk).size);
  };
  const askForMissing = async (): ReturnType<Captioner["caption"]> => {
    const missing = planned.filter(({ id }) => !kept.has(id));
    return (await captioner.caption(video, missing, { ...job, onChunk })).filter(holdsNoCaption);
  };
  const failed = await askForMissing();
  if (failed.length > planned.length / 2) {
    const said = failed[0]?.refusal ?? `The first is "${failed[0]?.text.slice(0, 120)}".`;
    throw new UserError(
      `${failed.length} of ${planned.length} chunks of ${video.path} got no caption. ${said}`,
      adviceIfUnfit(),
    );
  }
  const uncaptioned = await askForMissing();
  return toCapture(
    [...uncaptioned, ...kept.values()].sort((a, b) => a.id - b.id),
    request,
  );
}

async function readVideos<Scene extends TruthScene>(
  scenes: Scene[],
): Promise<{ videos: Map<Scene, VideoInfo>; unreadable: Map<Scene, UserError> }> {
  if (!hasFfmpeg()) {
    const cause = "Ground truth is made from frames that ffmpeg cuts, and ffmpeg or ffprobe is not on the PATH.";
    throw new UserError(cause, `Install ffmpeg, ${otherSources()}`);
  }
  const [videos, unreadable] = [new Map<Scene, VideoInfo>(), new Map<Scene, UserError>()];
  const read = async (scene: Scene): Promise<[Scene, VideoInfo | UserError]> => {
    try {
      const video = await probeVideo(scene.video);
      await checkDecodable(video);
      return [scene, video];
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      return [scene, error];
    }
  };
  const queue = new PQueue({ concurrency: availableParallelism() });
  for (const [scene, video] of await queue.addAll(scenes.map((scene) => () => read(scene)))) {
    if (video instanceof UserError) unreadable.set(scene, video);
    else videos.set(scene, video);
  }
  return { videos, unreadable };
}

function missingKey({ endpoint }: ApiModel): UserError | null {
  const cause = `Ground truth is still to be made, and ${endpoint.keySource} is not set.`;
  const nextStep = `Set it, name your own model's API with ${nameOption("gtEndpoint")}, ${otherSources()}`;
  return lacksKey(endpoint) ? new UserError(cause, nextStep) : null;
}

/** Ground truth from a vision model's API, with the frames cut on this machine. */
export async function planOnHost<Scene extends TruthScene>(
  scenes: Scene[],
  request: TruthRequest,
  options: TruthOptions,
): Promise<TruthPlan<Scene>> {
  const identity = { simulated: false, neededSince: Date.now() };
  const { videos, unreadable } = await readVideos(scenes);
  const model = await chooseVisionModel(options);
  const size = { width: LONGEST_SIDE, height: LONGEST_SIDE };
  const count = options.gtFrames ?? DEFAULT_FRAMES;
  const settings: CaptionSettings = { prompt: request.prompt, frames: () => count, size };
  const storeOf = (scene: Scene): TruthStore => new TruthStore(scene.videoHash, request, count);

  async function make(job: TruthJob<Scene>): Promise<Map<Scene, UserError>> {
    const onAccepted = job.onUnderWay;
    const captioner = new Captioner(model, settings, {
      workers: WORKERS,
      trial: { adviceIfUnfit: adviceIfUnfit(), onAccepted },
    });
    const failure = new AbortController();
    const windDown = AbortSignal.any([failure.signal, job.windDown ?? failure.signal]);
    const makeScene = async (scene: Scene, video: VideoInfo): Promise<void> => {
      windDown.throwIfAborted();
      const [watch, onProgress] = [job.watch(scene), (done: number) => job.onProgress(scene, done)];
      const truth = await storeOf(scene).make({ ...identity, model: model.name }, watch, async (journal) => ({
        ...(await captionVideo(captioner, video, request, { signal: watch.signal, windDown, journal, onProgress })),
        model: model.name,
      }));
      job.onScene(scene, truth);
    };
    const queue = new PQueue({ concurrency: VIDEOS_AT_ONCE });
    for (const [scene, video] of videos) void queue.add(() => makeScene(scene, video).catch((e) => failure.abort(e)));
    await queue.onIdle();
    failure.signal.throwIfAborted();
    return new Map();
  }

  const distinct = new Map([...videos].map(([scene, video]) => [scene.videoHash, { scene, video }]));
  const estimates = [...distinct.values()].flatMap(({ scene, video }) => {
    const kept = readJournal(storeOf(scene).journal(model.name));
    const missing = chunksOf(video, request).filter(({ id }) => !kept.has(id));
    return missing.map((chunk) => estimateTokens(video, chunk, settings, model.provider));
  });
  const { host } = new URL(model.endpoint.url);
  const frames = `${count} frames a chunk, at most ${LONGEST_SIDE} pixels a side`;
  const cost = {
    maker: `${model.name} at ${host}`,
    sent: { host, what: `${frames}, for ground truth by ${model.name}` },
    tokens: { input: sum(estimates.map(({ input }) => input)), output: sum(estimates.map(({ output }) => output)) },
    secondsPerChunk: SECONDS_PER_CALL / WORKERS,
  };
  return { cost, obstacle: missingKey(model), unreadable, worker: null, make };
}

import { UnreadableVideo } from "../capture/caption-video.ts";
import { serverIdentity } from "../capture/client.ts";
import { launch, type ReadyServer, ServerFailure } from "../capture/launch.ts";
import { captionResumably } from "../capture/resumable.ts";
import type { Watch } from "../capture/watch.ts";
import { FRAMES_FIELD } from "../change/names.ts";
import { UserError } from "../platform/errors.ts";
import { DEFAULT_FRAMES } from "../spec/defaults.ts";
import { nameOption } from "../spec/naming.ts";
import { runningServers } from "../workers/urls/worker.ts";
import type { TruthRequest } from "./request.ts";
import { TruthStore } from "./store.ts";
import type { TruthJob, TruthOptions, TruthPlan, TruthScene } from "./types.ts";

const SAMPLING = { temperature: 0, top_p: 1, seed: 1, max_tokens: 4096 };
const SECONDS_PER_CHUNK = 2.5;

function connect(url: string, watch: Watch): Promise<ReadyServer> {
  watch.say("Connecting to the GT server");
  return launch(runningServers({ ref: url }).target, { role: "ref", env: {} }, watch).catch((error) => {
    if (!(error instanceof ServerFailure)) throw error;
    throw new UserError(
      "The GT server was not ready in time.",
      `Check its log, or raise ${nameOption("startTimeout")}.`,
    );
  });
}

/** Ground truth from the running RT-VLM at `gtUrl` or, without one, from the simulator. */
export function planOnServer<Scene extends TruthScene>(
  scenes: Scene[],
  request: TruthRequest,
  { gtUrl = "", gtModel, gtSimulator, gtFrames = DEFAULT_FRAMES }: TruthOptions,
): TruthPlan<Scene> {
  const fields = { ...SAMPLING, ...request, [FRAMES_FIELD]: gtFrames, use_fps_for_chunking: false };
  const neededSince = Date.now();

  async function makeAt(url: string, job: TruthJob<Scene>): Promise<Map<Scene, UserError>> {
    const server = await connect(url, job.watch());
    const unreadable = new Map<Scene, UserError>();
    for (const scene of scenes) {
      const watch = job.watch(scene);
      const onChunk = (_chunk: unknown, done: number): void => job.onProgress(scene, done);
      try {
        const truth = await new TruthStore(scene.videoHash, request).make(
          { ...server, neededSince },
          watch,
          (journal) => captionResumably(server, { video: scene.video, fields, onChunk }, journal, watch),
        );
        job.onScene(scene, truth);
      } catch (error) {
        if (error instanceof UnreadableVideo) unreadable.set(scene, error);
        else if (error instanceof UserError)
          throw new UserError(`GT of ${scene.name}: ${error.reason}`, error.nextStep);
        else throw error;
      }
    }
    return unreadable;
  }

  const common = { obstacle: null, unreadable: new Map<Scene, UserError>() };
  if (gtSimulator && !gtUrl) {
    const cost = { maker: "the simulator", sent: null, tokens: null, secondsPerChunk: 0 };
    const make: TruthPlan<Scene>["make"] = async (job) => {
      const { url, stop } = await gtSimulator(gtModel);
      return makeAt(url, job).finally(stop);
    };
    return { ...common, cost, worker: null, make };
  }
  const maker = `the server at ${serverIdentity(gtUrl)}`;
  const sent = { host: new URL(gtUrl).host, what: "the videos, for ground truth" };
  return {
    ...common,
    cost: { maker, sent, tokens: null, secondsPerChunk: SECONDS_PER_CHUNK },
    worker: { ...runningServers({ ref: gtUrl }), description: maker },
    make: (job) => makeAt(gtUrl, job),
  };
}

import { UnreadableVideo } from "../capture/caption-video.ts";
import { serverIdentity } from "../capture/client.ts";
import type { Watch } from "../capture/watch.ts";
import { FRAMES_FIELD } from "../change/names.ts";
import { captionItems } from "../core/caption-on-pool.ts";
import type { JobContext } from "../core/job.ts";
import { runItems } from "../core/scheduler.ts";
import { watchFor } from "../core/watch.ts";
import { UserError } from "../platform/errors.ts";
import { DEFAULT_FRAMES } from "../spec/defaults.ts";
import { each } from "../spec/values.ts";
import { poolOf } from "../workers/pool.ts";
import { urlPairs } from "../workers/urls/pairs.ts";
import { runningServers } from "../workers/urls/worker.ts";
import type { Worker } from "../workers/worker.ts";
import type { TruthRequest } from "./request.ts";
import { TruthStore } from "./store.ts";
import type { TruthJob, TruthOptions, TruthPlan, TruthScene } from "./types.ts";

const SAMPLING = { temperature: 0, top_p: 1, seed: 1, max_tokens: 4096 };
const SECONDS_PER_CHUNK = 2.5;

const serversAt = (urls: string[]): Worker =>
  poolOf(
    urlPairs({ refUrl: urls }).map((pair) => ({
      ...runningServers(pair),
      description: `the server at ${serverIdentity(pair.ref ?? "")}`,
    })),
    `the ${urls.length} servers at ${urls.map(serverIdentity).join(", ")}`,
  );

/** Ground truth from the running RT-VLM servers at `gtUrl` or, without one, from the simulator. */
export function planOnServer<Scene extends TruthScene>(
  scenes: Scene[],
  request: TruthRequest,
  { gtUrl, gtModel, gtSimulator, gtFrames = DEFAULT_FRAMES }: TruthOptions,
): TruthPlan<Scene> {
  const fields = { ...SAMPLING, ...request, [FRAMES_FIELD]: gtFrames, use_fps_for_chunking: false };
  const [urls, neededSince] = [each(gtUrl), Date.now()];

  const arm = { name: "GT", server: { role: "ref", env: {} }, serverKey: "gt", intended: {}, request: fields } as const;

  async function makeOn(worker: Worker, making: TruthJob<Scene>): Promise<Map<Scene, UserError>> {
    const unreadable = new Map<Scene, UserError>();
    const items = scenes.flatMap((scene) => {
      const store = new TruthStore(scene.videoHash, request, gtFrames);
      const watch = (job: JobContext): Watch => watchFor(job, "gt", making.spec, scene.name);
      return captionItems(worker, arm, {
        ...{ video: scene.video, seconds: scene.seconds ?? null, watch },
        fields: () => fields,
        journal: ({ model }) => store.journal(model),
        onChunks: (done) => making.onProgress(scene, done),
        async store(capture, server, job) {
          making.onScene(scene, await store.make({ ...server, neededSince }, watch(job), capture));
        },
        onFailure(error) {
          if (error instanceof UnreadableVideo) unreadable.set(scene, error);
          else if (error instanceof UserError)
            throw new UserError(`GT of ${scene.name}: ${error.reason}`, error.nextStep);
          else throw error;
        },
      });
    });
    making.watch().say("Connecting to the GT server");
    await runItems(items, making.spec, making.job, { stage: "gt", skipsRecovery: true });
    return unreadable;
  }

  const common = { obstacle: null, unreadable: new Map<Scene, UserError>() };
  if (gtSimulator && !gtUrl) {
    const cost = { maker: "the simulator", sent: null, tokens: null, secondsPerChunk: 0 };
    const make: TruthPlan<Scene>["make"] = async (job) => {
      const { url, stop } = await gtSimulator(gtModel);
      return makeOn(serversAt([url]), job).finally(stop);
    };
    return { ...common, cost, worker: null, make };
  }
  const worker = serversAt(urls);
  const sent = {
    host: [...new Set(urls.map((url) => new URL(url).host))].join(", "),
    what: "the videos, for ground truth",
  };
  return {
    ...common,
    cost: { maker: worker.description, sent, tokens: null, secondsPerChunk: SECONDS_PER_CHUNK / urls.length },
    worker,
    make: (job) => makeOn(worker, job),
  };
}

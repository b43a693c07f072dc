import { describeError, UserError } from "../platform/errors.ts";
import { saveGroundTruth } from "../results/captures.ts";
import type { RunFolder } from "../results/layout.ts";
import { readManifest, updateManifest } from "../results/manifest.ts";
import { type StoredTruth, TruthStore } from "../truth/store.ts";
import type { TruthJob } from "../truth/types.ts";
import { withSite } from "./borrow.ts";
import type { Plan, SceneToReview } from "./plan.ts";
import type { JobContext } from "./progress.ts";
import { watchFor } from "./watch.ts";

export function addTruth(run: RunFolder, name: string, { simulated, capture }: StoredTruth): void {
  if (simulated && !readManifest(run)?.simulated) updateManifest(run, { simulated });
  saveGroundTruth(run.scene(name), capture);
}

/** For a real server. The simulator makes its GT up, so a video once tried on it must not keep that GT. */
export function refuseSimulatedTruth(plan: Pick<Plan, "scenes" | "gtRequest">, run: RunFolder): void {
  if (!readManifest(run)?.simulated) return;
  for (const { videoHash } of plan.scenes) new TruthStore(videoHash, plan.gtRequest).discardSimulated();
  throw new UserError(
    `This server is real, but run ${run.name} holds captions or ground truth from the simulator.`,
    "The store has dropped that ground truth; start a new run, with real servers only.",
  );
}

/** An unreadable video only skips its scene, unless nothing else was asked for. Gives the warnings. */
export function skipUnreadable(failures: Map<unknown, UserError>, scenes: number, stage = "review"): string[] {
  const [first] = failures.values();
  if (first && (failures.size === scenes || stage === "gt")) throw first;
  return [...failures.values()].map(({ message }) => `A scene is skipped. ${message}`);
}

type Hooks = Pick<TruthJob<SceneToReview>, "onScene" | "onUnderWay" | "windDown">;

/** Makes the GT that the plan lacks. Gives the scenes that only now turn out to be unreadable. */
export async function makeTruth(plan: Plan, job: JobContext, hooks: Hooks): Promise<SceneToReview[]> {
  const { truth, options } = plan;
  if (!truth) return [];
  const make = (): ReturnType<typeof truth.make> =>
    truth.make({
      ...hooks,
      watch: (scene) => watchFor(job, "gt", options, scene?.name),
      onProgress({ name: scene, chunks }, done) {
        job.emit({
          type: "step",
          stage: "gt",
          scene,
          message: "Captioning GT",
          done,
          total: Math.max(done, chunks ?? 0),
        });
      },
      onScene(scene, made) {
        job.emit({ type: "scene-done", stage: "gt", scene: scene.name });
        hooks.onScene(scene, made);
      },
    });
  const unreadable = await (truth.site ? withSite(truth.site, job, make) : make());
  for (const message of skipUnreadable(unreadable, plan.scenes.length, options.stage))
    job.emit({ type: "warning", message });
  return [...unreadable.keys()];
}

/** Runs `capture` beside the making of GT. If GT fails midway the capture goes on, since its results stay good. */
export async function besideTruth(
  plan: Plan,
  job: JobContext,
  onScene: Hooks["onScene"],
  capture: (skipped: SceneToReview[]) => Promise<void>,
): Promise<void> {
  const windDown = new AbortController();
  let onUnderWay = (): void => {};
  const underWay = new Promise<SceneToReview[]>((resolve) => {
    onUnderWay = () => resolve([]);
  });
  const making = makeTruth(plan, job, { onScene, onUnderWay, windDown: windDown.signal });
  const skipped = await Promise.race([making, underWay]);
  let capturing = true;
  const ended = making.catch((error) => {
    if (!capturing || job.signal.aborted) return;
    job.emit({ type: "warning", message: `Ground truth has stopped; the capture goes on. ${describeError(error)}` });
  });
  try {
    await capture(skipped);
  } catch (error) {
    windDown.abort(error);
    throw error;
  } finally {
    capturing = false;
    await ended;
  }
  await making;
}

import { serverIdentity } from "../capture/client.ts";
import type { JobContext } from "../core/job.ts";
import { watchFor } from "../core/watch.ts";
import { describeError, UserError } from "../platform/errors.ts";
import { saveGroundTruth } from "../results/captures.ts";
import type { RunFolder } from "../results/layout.ts";
import { readManifest, updateManifest } from "../results/manifest.ts";
import { groupsOf } from "../results/run-folder.ts";
import { each } from "../spec/values.ts";
import { type StoredTruth, TruthStore } from "../truth/store.ts";
import type { TruthJob } from "../truth/types.ts";
import { type ReviewPlan, STAGES } from "./plan.ts";
import { type SceneToReview, skipUnreadable, type TruthNeed } from "./truth-needs.ts";

/** Gives a scene's ground truth to every group that shares it. */
export function addTruth(
  plan: ReviewPlan,
  run: RunFolder,
  need: TruthNeed,
  name: string,
  { simulated, capture }: StoredTruth,
): void {
  for (const { number } of plan.groups.filter(({ truth }) => truth === need)) {
    const folder = run.group(number);
    if (simulated && !readManifest(folder)?.simulated) updateManifest(folder, { simulated });
    saveGroundTruth(folder.scene(name), capture);
  }
}

/** For a real server. The simulator makes its GT up, so a video once tried on it must not keep that GT. */
export function refuseSimulatedTruth({ scenes, truths }: ReviewPlan, run: RunFolder): void {
  if (!groupsOf(run).some((group) => readManifest(group)?.simulated)) return;
  for (const { request } of truths)
    for (const { videoHash } of scenes) new TruthStore(videoHash, request).discardSimulated();
  throw new UserError(
    `This server is real, but run ${run.name} holds captions or ground truth from the simulator.`,
    "The store has dropped that ground truth; start a new run, with real servers only.",
  );
}

/** Ground truth that loads an arm's server would count against that arm's time. */
function sharesServer({ gtEndpoint, refUrl, hypUrl }: ReviewPlan["spec"]): boolean {
  const hostOf = (url: string): string => new URL(serverIdentity(url)).host;
  return Boolean(gtEndpoint) && [...each(refUrl), ...each(hypUrl)].map(hostOf).includes(hostOf(gtEndpoint ?? ""));
}

type OnTruth = (need: TruthNeed, scene: string, truth: StoredTruth) => void;
type Hooks = Pick<TruthJob<SceneToReview>, "onUnderWay" | "windDown"> & { onTruth?: OnTruth };

/** Makes the GT that the plan lacks. Gives the names of the scenes that only now turn out to be unreadable. */
export async function makeTruth(
  plan: ReviewPlan,
  job: JobContext,
  { onTruth, ...hooks }: Hooks = {},
): Promise<string[]> {
  const skipped: string[] = [];
  for (const need of plan.truths) {
    if (!need.plan) continue;
    const unreadable = await need.plan.make({
      ...hooks,
      job,
      spec: plan.spec,
      watch: (scene) => watchFor(job, "gt", plan.spec, scene?.name),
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
      onScene({ name }, made) {
        job.emit({ type: "scene-done", stage: "gt", scene: name });
        onTruth?.(need, name, made);
      },
    });
    for (const message of skipUnreadable(unreadable, plan.scenes.length, !STAGES[plan.stage].captures))
      job.emit({ type: "warning", message });
    skipped.push(...[...unreadable.keys()].map(({ name }) => name));
  }
  return skipped;
}

/** Runs `capture` beside the making of GT. If GT fails midway the capture goes on, since its results stay good. */
export async function besideTruth(
  plan: ReviewPlan,
  job: JobContext,
  onTruth: OnTruth,
  capture: (skipped: string[], isMade: Promise<boolean>) => Promise<void>,
): Promise<void> {
  const windDown = new AbortController();
  let onUnderWay = (): void => {};
  const underWay = new Promise<string[]>((resolve) => {
    if (!sharesServer(plan.spec)) onUnderWay = () => resolve([]);
  });
  const making = makeTruth(plan, job, { onTruth, onUnderWay, windDown: windDown.signal });
  const skipped = await Promise.race([making, underWay]);
  let capturing = true;
  const ended = making.catch((error) => {
    if (!capturing || job.signal.aborted) return;
    job.emit({ type: "warning", message: `Ground truth has stopped; the capture goes on. ${describeError(error)}` });
  });
  try {
    await capture(
      skipped,
      making.then(
        () => true,
        () => false,
      ),
    );
  } catch (error) {
    windDown.abort(error);
    throw error;
  } finally {
    capturing = false;
    await ended;
  }
  await making;
}

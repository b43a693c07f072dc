import { randomUUID } from "node:crypto";
import { captionVideo } from "../../capture/caption-video.ts";
import { holdsNoCaption } from "../../capture/chunk-warnings.ts";
import type { ReadyServer } from "../../capture/launch.ts";
import { fromChunk } from "../../capture/settings.ts";
import type { Capture } from "../../capture/types.ts";
import type { Arm } from "../../core/arms.ts";
import { agreeOn } from "../../core/consent.ts";
import type { JobContext } from "../../core/job.ts";
import { planLoneArm } from "../../core/lone-arm.ts";
import { runItems } from "../../core/scheduler.ts";
import { watchFor } from "../../core/watch.ts";
import { chooseJudge, type JudgeChoice } from "../../judge/choose.ts";
import { check, type Finding, fail, pass, skip, warn } from "../../platform/findings.ts";
import { nameOption } from "../../spec/naming.ts";
import type { WorkerSpec } from "../../workers/kinds.ts";
import { recoverAbandoned } from "../../workers/lease.ts";
import { membersOf } from "../../workers/pool.ts";
import type { Worker } from "../../workers/worker.ts";
import type { VideoScene } from "../scenes.ts";
import { overMembers } from "./server-checks.ts";

/** Starts HYP's server as a review would, on every member of a pool, and captions a scene's first chunk. */
export async function tryCaption(scene: VideoScene, spec: WorkerSpec, job: JobContext): Promise<Finding> {
  const { arm, worker } = await agreeOn(() => planLoneArm(spec), spec, job);
  await recoverAbandoned(job, [worker]);
  const tries = membersOf(worker).map((member) => check("caption", () => captionOn(member, arm, scene, spec, job)));
  return overMembers(await Promise.all(tries));
}

async function captionOn(
  worker: Worker,
  arm: Arm,
  scene: VideoScene,
  spec: WorkerSpec,
  job: JobContext,
): Promise<Finding> {
  const fields = fromChunk(arm.request, 0, "alone");
  const captures: Capture[] = [];
  const run = async (server: ReadyServer): Promise<void> => {
    captures.push(await captionVideo(server, { video: scene.video, fields }, watchFor(job, "capture", spec)));
  };
  await runItems([{ worker, arm, run }], spec, job, { stage: "capture", skipsRecovery: true });
  const [capture] = captures as [Capture];
  const [chunk] = capture.chunks;
  const frames = chunk?.frameCount === undefined ? "" : ` from ${chunk.frameCount} frames`;
  const done = `${capture.model} captioned the start of ${scene.name}${frames}.`;
  if (!chunk || holdsNoCaption(chunk)) {
    return fail(`${done} The caption is empty or an error text.`, "Check the server's log, its model and max_tokens.");
  }
  if (arm.intended.CHOOSE_FSELECT === "true" && capture.sampling === "uniform") {
    return fail(`${done} The frame selector did not run.`, "Use an image that includes the nvdsframeselector plugin.");
  }
  return capture.warnings.length > 0
    ? warn(`${done} ${capture.warnings.join(" ")}`, "Check the model and the request settings.")
    : pass(done);
}

export async function tryJudge(choice: JudgeChoice, signal: AbortSignal): Promise<Finding> {
  const { judge, host } = await chooseJudge(choice);
  if (!host) return skip("The offline judge makes no calls.");
  const gt = "A worker carries a box to a shelf and puts it down.";
  // The reply cache must not answer for the judge.
  const context = `Set-up check ${randomUUID()}.`;
  const began = performance.now();
  const task = { chunkId: 0, window: null, gt, ref: gt, hyp: "A worker stands by a shelf.", context, repeat: 1 };
  const outcome = await judge.judge(task, signal);
  if ("failure" in outcome)
    return fail(
      `${judge.name} gave no valid judgement: ${outcome.failure}`,
      `Check ${nameOption("judgeModel")} and ${nameOption("judgeUrl")}, or choose another judge.`,
    );
  return pass(
    `${judge.name} at ${host} gave a valid judgement in ${((performance.now() - began) / 1000).toFixed(1)} s.`,
  );
}

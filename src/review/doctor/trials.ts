import { randomUUID } from "node:crypto";
import { captionVideo } from "../../capture/caption-video.ts";
import { holdsNoCaption } from "../../capture/chunk-warnings.ts";
import { armRequest, fromChunk } from "../../capture/settings.ts";
import { chooseJudge, type JudgeChoice } from "../../judge/choose.ts";
import { planArms, withArmServers } from "../arms.ts";
import type { ArmOptions } from "../options.ts";
import type { JobContext } from "../progress.ts";
import type { VideoScene } from "../scenes.ts";
import { watchFor } from "../watch.ts";
import { type Finding, fail, pass, skip, warn } from "./check.ts";

/** Starts HYP's server as a review would, and captions a scene's first chunk. */
export async function tryCaption(scene: VideoScene, options: ArmOptions, job: JobContext): Promise<Finding> {
  const arms = await planArms(options);
  const fields = fromChunk(armRequest(arms.change.arms, "hyp", 1), 0, "alone");
  const capture = await withArmServers(arms, job, "capture", async (startArm) =>
    captionVideo(await startArm("hyp"), { video: scene.video, fields }, watchFor(job, "capture", options)),
  );
  const [chunk] = capture.chunks;
  const frames = chunk?.frameCount === undefined ? "" : ` from ${chunk.frameCount} frames`;
  const done = `${capture.model} captioned the start of ${scene.name}${frames}.`;
  if (!chunk || holdsNoCaption(chunk)) {
    return fail(`${done} The caption is empty or an error text.`, "Check the server's log, its model and max_tokens.");
  }
  if (arms.change.arms.hyp.env.CHOOSE_FSELECT === "true" && capture.sampling === "uniform") {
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
      "Check --judge-model and --judge-url, or choose another judge.",
    );
  return pass(
    `${judge.name} at ${host} gave a valid judgement in ${((performance.now() - began) / 1000).toFixed(1)} s.`,
  );
}

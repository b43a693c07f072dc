import { statSync } from "node:fs";
import { findCollapse } from "../../captions/collapse.ts";
import type { PairedChunk } from "../../captions/pairing.ts";
import { parseCaption } from "../../captions/parse.ts";
import type { JobContext } from "../../core/job.ts";
import type { ChosenJudge } from "../../judge/choose.ts";
import type { Judge, JudgeOutcome, JudgeTask } from "../../judge/judgement.ts";
import { UserError } from "../../platform/errors.ts";
import { allSceneNames, chooseScenes } from "../../report/assess-run.ts";
import { parseChunk, saysNothingOfTheVideo } from "../../report/chunk-review.ts";
import { hasPair } from "../../results/captures.ts";
import { judgeNameIn, methodOf, SceneJudgements } from "../../results/judgements.ts";
import type { RunFolder, SceneFolder } from "../../results/layout.ts";
import { readManifest, updateManifest } from "../../results/manifest.ts";
import { groupsOf } from "../../results/run-folder.ts";
import { comparesForms, readSceneCaptions, type SceneCaptions, settleContext } from "../../results/scene-captions.ts";
import { DEFAULT_WORKERS } from "../../spec/defaults.ts";
import type { Spec } from "../../spec/options.ts";
import { whenThereIsRoom } from "./admit.ts";

// Whoever calls these functions holds the run's lock.

/** Of one scene. More would only wait in the judge's queue, and hold memory there. */
const ASKED_FOR_EACH_WORKER = 4;

type Choice = Pick<ChosenJudge, "judge" | "fallback">;

/** Makes this the judge that the report shows, with what it has used so far, unless only other judges have scores. */
export function recordJudge(run: RunFolder, { judge, fallback }: Choice): void {
  const name = judgeNameIn(run, judge);
  const withScores = run.scenes().flatMap((scene) => scene.judges());
  if (withScores.length > 0 && !withScores.includes(name)) return;
  updateManifest(run, { judge: { name, fallback, usage: judge.usage() } });
}

/** How a chunk of this scene is put to a judge. */
export function judgeTaskOf(scene: SceneFolder, captions: SceneCaptions): (chunk: PairedChunk) => JudgeTask {
  const [context, acrossForms] = [settleContext(scene), comparesForms(scene, captions)];
  const shared = { context, acrossForms, repeat: scene.repeat, incidentKinds: captions.incidentKinds };
  return ({ id, window, gt, ref, hyp }) => ({
    chunkId: id,
    window,
    gt: gt.text,
    ref: ref.text,
    hyp: hyp.text,
    ...shared,
  });
}

type Judging = { hypVer?: string | undefined; onOutcome?(outcome: JudgeOutcome): void };

/** Judges the chunks of a scene that have no valid judgement yet. Any number of scenes may be handed in at once. */
export function judgeScene(scene: SceneFolder, judge: Judge, job: JobContext, options: Judging = {}): Promise<void> {
  const bytes = 3 * (statSync(scene.ref, { throwIfNoEntry: false })?.size ?? 0);
  return whenThereIsRoom(bytes, () => judgeWaiting(scene, judge, job, options));
}

async function judgeWaiting(
  scene: SceneFolder,
  judge: Judge,
  job: JobContext,
  { hypVer, onOutcome }: Judging,
): Promise<void> {
  job.signal.throwIfAborted();
  const captions = readSceneCaptions(scene, hypVer);
  const { pairing, hypVersion } = captions;
  if (captions.task === "answers") return job.emit({ type: "scene-done", stage: "judge", scene: scene.name });
  const [taskOf, method] = [judgeTaskOf(scene, captions), methodOf(judge, scene)];
  const stored = new SceneJudgements(scene, judgeNameIn(scene.run, judge));
  const waiting = pairing.chunks.filter((chunk) => {
    const found = stored.find(chunk, () => parseChunk(chunk));
    const isCurrent = found.judgement && (found.method === null ? hypVersion.isFirst : found.method === method);
    return !isCurrent && !saysNothingOfTheVideo(findCollapse(parseCaption(chunk.gt.text)));
  });

  const failures: string[] = [];
  let done = 0;
  const queue = waiting.values();
  const askInTurn = async (): Promise<void> => {
    for (const chunk of queue) {
      const outcome = await judge.judge(taskOf(chunk), job.signal);
      stored.add({ method, version: judge.version }, chunk, outcome);
      if ("failure" in outcome) failures.push(outcome.failure);
      onOutcome?.(outcome);
      done++;
      job.emit({ type: "step", stage: "judge", scene: scene.name, message: "Judging", done, total: waiting.length });
    }
  };
  const atOnce = ASKED_FOR_EACH_WORKER * Math.max(DEFAULT_WORKERS, judge.workers ?? 0);
  await finishAll(waiting.slice(0, atOnce).map(askInTurn)).finally(() => stored.save());
  job.signal.throwIfAborted();

  if (failures.length > 0) {
    job.emit({
      type: "warning",
      message: `${scene.name}: the judge failed on ${failures.length} of ${waiting.length} chunks. ${failures[0]}`,
    });
  }
  job.emit({ type: "scene-done", stage: "judge", scene: scene.name });
}

/** Like `Promise.all`, but it rejects only once all the work has ended, so that nothing writes after the lock is gone. */
export async function finishAll(work: Promise<unknown>[]): Promise<void> {
  await Promise.allSettled(work);
  await Promise.all(work);
}

/** The `judge` stage, on every group that has captions. */
export async function judgeRun(
  run: RunFolder,
  chosen: Choice,
  job: JobContext,
  options: Pick<Spec, "scenes" | "hypVer" | "group"> = {},
): Promise<void> {
  const captured = groupsOf(run).filter(
    (group, index) => (options.group ?? index + 1) === index + 1 && group.scenes().some(hasPair),
  );
  const manifest = readManifest(run);
  if (manifest?.change && manifest.scenes.length === 0) return;
  await finishAll((captured.length > 0 ? captured : [run]).map((group) => judgeGroup(group, chosen, job, options)));
}

/** A scene that cannot be read is skipped with a warning, unless none can. */
async function judgeGroup(
  run: RunFolder,
  chosen: Choice,
  job: JobContext,
  options: Pick<Spec, "scenes" | "hypVer">,
): Promise<void> {
  const names = chooseScenes(run, allSceneNames(run, readManifest(run)), options.scenes);
  const unreadable: UserError[] = [];
  const scenes = run.repeats().flatMap((repeat) =>
    names.flatMap((name) => {
      try {
        readSceneCaptions(run.scene(name, repeat), options.hypVer);
        return run.scene(name, repeat);
      } catch (error) {
        if (!(error instanceof UserError)) throw error;
        unreadable.push(error);
        return [];
      }
    }),
  );
  if (scenes.length === 0) throw unreadable[0];
  for (const { message } of unreadable) job.emit({ type: "warning", message });

  const seen: { failure?: string; judgement?: true } = {};
  const onOutcome = (outcome: JudgeOutcome): void => {
    if ("failure" in outcome) seen.failure ??= outcome.failure;
    else seen.judgement = true;
  };
  await finishAll(scenes.map((scene) => judgeScene(scene, chosen.judge, job, { ...options, onOutcome })));
  const isNewJudge = !run.scenes().some((scene) => scene.judges().includes(judgeNameIn(run, chosen.judge)));
  if (seen.failure !== undefined && !seen.judgement && run.scenes().some((scene) => scene.judges().length > 0)) {
    const kept = "The run keeps the judge and scores that it had.";
    if (isNewJudge)
      throw new UserError(`Every call failed. ${seen.failure}`, `${kept} Check the judge, or choose another.`);
    job.emit({ type: "warning", message: `Every call failed. ${kept}` });
  } else recordJudge(run, chosen);
}

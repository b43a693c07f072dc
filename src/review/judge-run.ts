import { setImmediate } from "node:timers/promises";
import { findCollapse } from "../captions/collapse.ts";
import type { PairedChunk } from "../captions/pairing.ts";
import { parseCaption } from "../captions/parse.ts";
import type { Judge, JudgeOutcome } from "../judge/judgement.ts";
import { UserError } from "../platform/errors.ts";
import { contentKey } from "../platform/hash.ts";
import { allSceneNames, chooseScenes } from "../report/assess-run.ts";
import { parseChunk, saysNothingOfTheVideo } from "../report/chunk-review.ts";
import { SceneJudgements } from "../results/judgements.ts";
import type { RunFolder, SceneFolder } from "../results/layout.ts";
import { readManifest, updateManifest } from "../results/manifest.ts";
import { readSceneCaptions, settleContext } from "../results/scene-captions.ts";
import type { JobContext } from "./progress.ts";

// The caller holds the run's lock.

interface ChosenJudge {
  judge: Judge;
  fallback: boolean;
}

/** Makes this the judge that the report shows, with what it has used so far. */
export function recordJudge(run: RunFolder, { judge, fallback }: ChosenJudge): void {
  updateManifest(run, { judge: { name: judge.name, fallback, usage: judge.usage() } });
}

/** The offline judge never waits, so tasks start in slices between which progress and cancel get through. */
const TASKS_PER_SLICE = 50;

/** Judges the chunks of a scene that have no valid judgement yet. Many scenes may be judged at once. */
export async function judgeScene(
  scene: SceneFolder,
  judge: Judge,
  job: JobContext,
  { hypVer }: { hypVer?: string | undefined } = {},
): Promise<void> {
  const { pairing, hypVersion } = readSceneCaptions(scene, hypVer);
  const context = settleContext(scene);
  const method = contentKey(judge.version, context);
  const stored = new SceneJudgements(scene, judge.name);
  const waiting = pairing.chunks.filter((chunk) => {
    const found = stored.find(chunk, () => parseChunk(chunk));
    const isCurrent = found.judgement && (found.method === null ? hypVersion.isFirst : found.method === method);
    return !isCurrent && !saysNothingOfTheVideo(findCollapse(parseCaption(chunk.gt.text)));
  });

  const answers: { chunk: PairedChunk; outcome: JudgeOutcome }[] = [];
  const errors: unknown[] = [];
  const ask = async (chunk: PairedChunk): Promise<void> => {
    const { id, window, gt, ref, hyp } = chunk;
    const task = { chunkId: id, window, gt: gt.text, ref: ref.text, hyp: hyp.text, context, repeat: scene.repeat };
    answers.push({ chunk, outcome: await judge.judge(task, job.signal) });
    job.emit({
      type: "step",
      stage: "judge",
      scene: scene.name,
      message: "Judging",
      done: answers.length,
      total: waiting.length,
    });
  };
  const asked: Promise<unknown>[] = [];
  for (const chunk of waiting) {
    if (job.signal.aborted || errors.length > 0) break;
    if (asked.push(ask(chunk).catch((error) => errors.push(error))) % TASKS_PER_SLICE === 0) await setImmediate();
  }
  await Promise.all(asked);
  stored.save(
    method,
    answers.sort((a, b) => a.chunk.id - b.chunk.id),
  );
  if (errors.length > 0) throw errors[0];
  job.signal.throwIfAborted();

  const failures = answers.flatMap(({ outcome }) => ("failure" in outcome ? outcome.failure : []));
  if (failures.length > 0) {
    job.emit({
      type: "warning",
      message: `${scene.name}: the judge failed on ${failures.length} of ${waiting.length} chunks. ${failures[0]}`,
    });
  }
  job.emit({ type: "scene-done", stage: "judge", scene: scene.name });
}

/** The `judge` stage. A scene that cannot be read is skipped with a warning, unless none can. */
export async function judgeRun(
  run: RunFolder,
  chosen: ChosenJudge,
  job: JobContext,
  options: { scenes?: string[]; hypVer?: string | undefined } = {},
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

  const results = await Promise.allSettled(scenes.map((scene) => judgeScene(scene, chosen.judge, job, options)));
  const failed = results.find((result) => result.status === "rejected");
  if (failed) throw failed.reason;
  recordJudge(run, chosen);
}

import { rmSync } from "node:fs";
import { describeError } from "../platform/errors.ts";
import type { Report } from "../report/types.ts";
import { hasGroundTruth, hasPair } from "../results/captures.ts";
import { byName, type RunFolder, type SceneFolder } from "../results/layout.ts";
import { readManifest, updateManifest } from "../results/manifest.ts";
import { createRun, withRunLock } from "../results/run-folder.ts";
import type { StoredTruth } from "../truth/store.ts";
import { checkConsent, recoverAbandoned, withSite } from "./borrow.ts";
import { PairCapture } from "./capture-pairs.ts";
import { addTruth, besideTruth, makeTruth } from "./ground-truth.ts";
import { judgeScene, recordJudge } from "./judge-run.ts";
import type { Plan } from "./plan.ts";
import type { JobContext } from "./progress.ts";
import { rememberRun } from "./resume.ts";
import { storeSearchCheck } from "./search-check.ts";
import { writeTables } from "./table.ts";

/** Adds the plan to the run's manifest, keeping what earlier captures found. */
function describeRun(run: RunFolder, plan: Plan): void {
  const { options, change, site } = plan;
  const earlier = readManifest(run);
  const scenes = plan.scenes.map(({ name, video, videoHash, context }) => ({ name, video, videoHash, context }));
  const kept = earlier?.scenes.filter(({ name }) => !scenes.some((scene) => scene.name === name)) ?? [];
  const hasPairs = run.sceneNames().some((name) => hasPair(run.scene(name)));
  const settings = (hasPairs && earlier?.change?.settings) || change.summary.settings;
  const obstacles = [...((hasPairs && earlier?.obstacles) || []), ...((!options.noiseFloor && site?.obstacles) || [])];
  if (plan.pairs.length > 0) rmSync(run.file("verdict.json"), { force: true });
  rememberRun(run, plan.recipe, options, change.summary.baseCommit);
  updateManifest(run, {
    scenes: [...kept, ...scenes].sort((a, b) => byName(a.name, b.name)),
    ...(options.stage !== "gt" && {
      kind: options.noiseFloor ? "noise-floor" : "review",
      repeats: plan.repeats,
      margin: change.config.margin,
      schedule: plan.schedule,
      change: { ...change.summary, settings },
      obstacles: [...new Set(obstacles)],
    }),
  });
}

/** Calls `onNews` whenever a pair or a scene's GT is stored. */
async function capture(plan: Plan, run: RunFolder, job: JobContext, onNews: () => void): Promise<void> {
  const { site } = plan;
  for (const { name, truth } of plan.scenes) if (truth) addTruth(run, name, truth);
  const onTruth = ({ name }: { name: string }, truth: StoredTruth): void => {
    addTruth(run, name, truth);
    onNews();
  };
  await besideTruth(plan, job, onTruth, async (skipped) => {
    if (!site) return;
    await withSite(site, job, async () => {
      const pairs = plan.pairs.filter(({ scene }) => !skipped.includes(scene));
      // Another process may have added pairs between the plan and the lock.
      const missing = pairs.filter(({ scene, repeat }) => !hasPair(run.scene(scene.name, repeat)));
      await new PairCapture(plan, run, site, job).captureAll(missing, onNews);
    });
  });
}

async function inRun<T>(plan: Plan, job: JobContext, work: (run: RunFolder) => Promise<T>): Promise<T> {
  checkConsent(plan.unsafe, plan.options);
  await recoverAbandoned(job, plan.site);
  const run = plan.run ?? createRun(plan.options, plan.options.noiseFloor ? "noise" : "eval");
  return withRunLock(run, async () => {
    describeRun(run, plan);
    job.emit({ type: "run", folder: run.path });
    return work(run).catch((error) => {
      if (run.sceneNames().some((name) => hasPair(run.scene(name)))) {
        job.emit({
          type: "step",
          stage: "capture",
          message: `Finished pairs are kept. To go on: caption-review run --resume "${run.path}"`,
        });
      }
      throw error;
    });
  });
}

/** The `gt` and `capture` stages. Without a run's name, `gt` only fills the store, where later runs find it. */
export async function runStage(plan: Plan, job: JobContext): Promise<RunFolder | null> {
  const { options } = plan;
  if (options.stage !== "gt" || options.desc) {
    return inRun(plan, job, async (run) => {
      await capture(plan, run, job, () => {});
      return run;
    });
  }
  await makeTruth(plan, job, { onScene() {} });
  return null;
}

/** Judges each pair once it and its GT are there. A failing judge does not stop the capture, whose results stay good. */
async function captureAndJudge(plan: Plan, run: RunFolder, job: JobContext): Promise<void> {
  const { judge: chosen, options } = plan;
  const judging = new Map<string, Promise<void>>();
  const failures: unknown[] = [];
  const judge = (scene: SceneFolder): void => {
    if (!chosen || failures.length > 0 || judging.has(scene.ref) || !hasGroundTruth(run.scene(scene.name))) return;
    const judged = judgeScene(scene, chosen.judge, job, options).catch((error) => {
      if (failures.push(error) > 1 || job.signal.aborted || !capturing) return;
      job.emit({ type: "warning", message: `Judging has stopped; the capture goes on. ${describeError(error)}` });
    });
    judging.set(scene.ref, judged);
  };
  const judgeStored = (): void => {
    const scenes = run.repeats().flatMap((repeat) => run.sceneNames().map((name) => run.scene(name, repeat)));
    for (const scene of scenes.filter(hasPair)) judge(scene);
  };
  let capturing = true;
  if (chosen) recordJudge(run, chosen);
  try {
    judgeStored();
    await capture(plan, run, job, judgeStored);
    judgeStored();
    // The search check needs no judgements, so it fills the wait for the last ones.
    await storeSearchCheck(run, options.queries ?? plan.change.config.queries, job);
  } finally {
    capturing = false;
    await Promise.all(judging.values());
    if (chosen) recordJudge(run, chosen);
  }
  if (failures.length > 0) throw failures[0];
}

/** The whole review. `options.allowUnsafe` must be set where the plan lists anything as unsafe. */
export function runReview(plan: Plan, job: JobContext): Promise<Report> {
  const { baseline, hypVer } = plan.options;
  return inRun(plan, job, async (run) => {
    await captureAndJudge(plan, run, job);
    job.emit({ type: "step", stage: "table", message: "Scoring" });
    return writeTables(run, { baseline, hypVer });
  });
}

import { parseCaption } from "../../captions/parse.ts";
import type { JobContext } from "../../core/job.ts";
import type { Judge } from "../../judge/judgement.ts";
import { describeError, UserError } from "../../platform/errors.ts";
import { contentKey } from "../../platform/hash.ts";
import { freeLongScenes } from "../../platform/heap.ts";
import { assessRun } from "../../report/assess-run.ts";
import { loadFinder } from "../../report/chunk-incidents.ts";
import { reviewChunk, type SceneMaterial } from "../../report/chunk-review.ts";
import { findBlindSpots, matchedItems } from "../../report/control/blind-spots.ts";
import { readPlants } from "../../report/control/control.ts";
import type { SceneResult } from "../../report/scene-result.ts";
import { judgeNameIn } from "../../results/judgements.ts";
import { byName } from "../../results/layout.ts";
import { readManifest } from "../../results/manifest.ts";
import { DAMAGES, type Damage, type Plant, storedControls } from "../../results/records.ts";
import { readSceneCaptions } from "../../results/scene-captions.ts";
import { scoreArm } from "../../score/chunk.ts";
import { finishAll, judgeTaskOf, recordJudge } from "../captions/judge-run.ts";
import type { Check, CheckContext } from "../check.ts";
import { damaged } from "./damage.ts";

const CHUNKS_A_DAMAGE = 4;

interface Sampled {
  scene: string;
  repeat: number;
  chunk: number;
  damage: Damage;
}

/**
 * Chunks in which REF has something right to lose, up to half of them with an incident. They are ordered by a hash,
 * so that more footage changes few of them and the judge's cached replies still serve.
 */
function sample(scenes: SceneResult[]): Sampled[] {
  const candidates = scenes
    .flatMap(({ name: scene, results: [first] }) =>
      (first?.chunks ?? [])
        .filter(({ ref }) => matchedItems(ref) > 0)
        .map(({ id: chunk }) => ({ scene, chunk, repeat: first?.repeat ?? 1, order: contentKey(scene, chunk) })),
    )
    .sort((a, b) => byName(a.order, b.order));
  const caught = new Set(
    scenes.flatMap(({ incidents }) =>
      incidents.flatMap(({ scene, chunk, ref }) => (ref.caught ? `${chunk}/${scene}` : [])),
    ),
  );
  const withIncident = candidates.filter(({ scene, chunk }) => caught.has(`${chunk}/${scene}`));
  const chosen = [...new Set([...withIncident.slice(0, CHUNKS_A_DAMAGE / 2), ...candidates])].slice(0, CHUNKS_A_DAMAGE);
  return DAMAGES.flatMap((damage) => chosen.map(({ scene, repeat, chunk }) => ({ scene, repeat, chunk, damage })));
}

/** A scene read again, as keeping every scene's captions for the few that are sampled would double a large run's memory. */
interface Source {
  material: Omit<SceneMaterial, "judgements">;
  taskOf: ReturnType<typeof judgeTaskOf>;
}

/** Puts the damaged caption in HYP's place, and scores it as any chunk is scored. Null where the judge fails. */
async function plant(
  { scene, chunk: id, damage }: Sampled,
  { material, taskOf }: Source,
  judge: Judge,
  job: JobContext,
): Promise<Plant | null> {
  const whole = material.captions.pairing.chunks.find((chunk) => chunk.id === id);
  if (!whole) return null;
  const text = damaged(parseCaption(whole.ref.text, whole.window), damage);
  const chunk = { ...whole, hyp: { id, window: whole.window, text } };
  const outcome = await judge.judge(taskOf(chunk), job.signal);
  if ("failure" in outcome) return null;
  const judgements = { damage: null, find: () => ({ ...outcome, method: judge.version, remarks: [] }) };
  const review = reviewChunk({ ...material, judgements }, chunk);
  const found = (arm: "ref" | "hyp"): Plant["ref"] => {
    const score = scoreArm(review.gt, review[arm]);
    return { items: matchedItems(score), incidents: new Set(review[arm].criticalPairs.map(([truth]) => truth)).size };
  };
  return { scene, chunk: id, damage, ref: found("ref"), damaged: found("hyp") };
}

/**
 * Has the judge score a few damaged captions of one group, unless it has shown their loss before or the group cannot
 * pass whatever it says. The report draws the conclusion. The caller holds the run's lock.
 */
export async function plantDamage(
  { run, spec, judge: chosen, job }: Omit<CheckContext, "config">,
  only?: string[],
): Promise<void> {
  const { judge } = chosen;
  const name = judgeNameIn(run, judge);
  if (!run.scenes().some((scene) => scene.judges().includes(name))) return;
  const controls = storedControls.read(run) ?? [];
  const earlier = readPlants(controls.find((control) => control.judge === name)?.plants ?? []);
  if (earlier.missing?.length === 0) return;
  const others = controls.filter((control) => control.judge !== name);
  const store = (plants: Plant[]): void => storedControls.write(run, [...others, { judge: name, plants }]);
  // From here on, a report by this judge waits for the control.
  store([]);

  const viewed = { judge: name, hypVer: spec.hypVer, withoutControl: true, scenes: only };
  const { scenes, decision, report } = await assessRun(run, viewed);
  const { margin } = report.thresholds;
  // A reviewer can lift an obstacle with no judge at hand, and the pass should then follow.
  const isHeldUp = decision.verdict === "inconclusive" && report.checklist.some(({ met }) => met === false);
  const mayPass = isHeldUp || decision.verdict === "unchanged" || decision.verdict === "improved";
  if (!mayPass || findBlindSpots(scenes, { run, hypVer: spec.hypVer, margin }).length > 0) return;

  job.emit({ type: "step", stage: "judge", message: "Checking that known damage shows" });
  const plants: Plant[] = [];
  const finder = await loadFinder();
  const sources = new Map<string, Source>();
  const sourceOf = ({ scene, repeat }: Sampled): Source => {
    const known = sources.get(scene);
    if (known) return known;
    freeLongScenes();
    const folder = run.scene(scene, repeat);
    const captions = readSceneCaptions(folder, spec.hypVer);
    const material = { name: scene, repeat, judge: name, captions, notes: [], finder };
    const source = { material, taskOf: judgeTaskOf(folder, captions) };
    sources.set(scene, source);
    return source;
  };
  const planting = sample(scenes).map(async (one) => {
    const planted = await plant(one, sourceOf(one), judge, job);
    if (planted) plants.push(planted);
  });
  await finishAll(planting).catch((error) => {
    if (job.signal.aborted || !(error instanceof UserError)) throw error;
    job.emit({ type: "warning", message: `The judge did not score the damaged captions. ${describeError(error)}` });
  });
  store(plants.sort((a, b) => byName(a.damage, b.damage) || byName(a.scene, b.scene) || a.chunk - b.chunk));
  // The report counts these calls with the others.
  if (readManifest(run)?.judge?.name === name) recordJudge(run, chosen);
}

/** Whether the test could have failed. */
export const checkControl: Check = (context) => ({ finish: async () => null, conclude: () => plantDamage(context) });

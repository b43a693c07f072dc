// Which ground truth a review's groups need, what of it exists, and how the rest is made.
import { availableParallelism } from "node:os";
import PQueue from "p-queue";
import type { Task } from "../captions/task.ts";
import { chunking } from "../capture/settings.ts";
import type { Group } from "../change/types.ts";
import { UserError } from "../platform/errors.ts";
import type { RunFolder } from "../results/layout.ts";
import { namedRun, relatedRun } from "../results/run-folder.ts";
import type { Spec } from "../spec/options.ts";
import { type FoundTruth, truthFinder } from "../truth/find.ts";
import { planTruth } from "../truth/plan.ts";
import { requestKey, type TruthRequest, truthRequest } from "../truth/request.ts";
import { truthSource } from "../truth/source.ts";
import type { TruthOptions, TruthPlan } from "../truth/types.ts";
import type { WorkerSpec } from "../workers/kinds.ts";
import { checkFree } from "../workers/lease.ts";
import { startTruthSimulator } from "../workers/simulator/target.ts";
import { runsOnSimulator } from "../workers/simulator/worker.ts";
import { chunksOfLength, type VideoScene, videoSeconds } from "./scenes.ts";

export interface SceneToReview extends VideoScene {
  /** Null while the video's length is unknown. */
  chunks: number | null;
  seconds: number | null;
  truth: FoundTruth | null;
}

/** The ground truth for one prompt and chunk length. Groups that ask alike share it. */
export interface TruthNeed {
  request: TruthRequest;
  scenes: SceneToReview[];
  /** People's labels stand in for it, so none is looked for or made. */
  isLabelled: boolean;
  /** Null when none is to be made. */
  plan: TruthPlan<SceneToReview> | null;
  /** Why it cannot be made, where other groups go on without it. */
  refusal: UserError | null;
}

interface Circumstances {
  spec: WorkerSpec;
  scenes: VideoScene[];
  run: RunFolder | null;
  /** Whether what this group lacks is to be made now. */
  isWanted(group: Group): boolean;
  /** Whether people's labels are all the truth that this group needs. */
  hasLabelsAlone(group: Group): boolean;
  isAllThatIsAsked: boolean;
  warnings: string[];
}

const ASKS_FOR_DESCRIPTION = /\b(?:describe|description|caption|summar|entities)/i;

/** Null where only the replies can tell, as for a prompt that asks for an answer and a description. */
export function taskOf({ config, answers, arms }: Group, hasLabels: boolean): Task | null {
  const asksForMore = !hasLabels && ASKS_FOR_DESCRIPTION.test(String(arms.ref.request.prompt));
  return config.task ?? (answers && !asksForMore ? "answers" : null);
}

/** Ground truth answers the question that REF is asked. */
export function truthRequestOf({ arms: { ref }, config }: Group): TruthRequest {
  return truthRequest(typeof ref.request.prompt === "string" ? ref.request.prompt : config.prompt, ref.request);
}

/** Where the arms are simulated, so is ground truth. */
export function truthOptions(spec: WorkerSpec, group: Group): TruthOptions {
  return spec.worker?.simulated || runsOnSimulator(spec, group) ? { gtSimulator: startTruthSimulator, ...spec } : spec;
}

export function otherRun(spec: Spec, nameOrPath: string, role: string): RunFolder {
  return relatedRun(namedRun({ ...spec, desc: spec.desc ?? "eval" }), nameOrPath, role);
}

/** An unreadable video only skips its scene, unless nothing else would be done. Gives the warnings. */
export function skipUnreadable(failures: Map<unknown, UserError>, scenes: number, isAllThatIsAsked: boolean): string[] {
  const [first] = failures.values();
  if (first && (failures.size === scenes || isAllThatIsAsked)) throw first;
  return [...failures.values()].map(({ message }) => `A scene is skipped. ${message}`);
}

/** A plan that is only shown names its obstacle as a warning, unless the review would go on without this group. */
async function planMaking(
  lacking: SceneToReview[],
  request: TruthRequest,
  options: TruthOptions,
  { spec, scenes, isAllThatIsAsked, warnings }: Circumstances,
  mayBeLeftOut: boolean,
): Promise<TruthNeed["plan"]> {
  if (lacking.length === 0) return null;
  const plan = await planTruth(lacking, request, options);
  if (plan.obstacle && mayBeLeftOut) throw plan.obstacle;
  warnings.push(...skipUnreadable(plan.unreadable, scenes.length, isAllThatIsAsked));
  if (plan.obstacle && !spec.plan) throw plan.obstacle;
  if (plan.obstacle) warnings.push(plan.obstacle.message);
  if (plan.worker) checkFree(plan.worker);
  return plan;
}

/** Each group's need, in the groups' order. */
export async function planTruths(groups: Group[], circumstances: Circumstances): Promise<TruthNeed[]> {
  const { spec, scenes, run, isWanted, hasLabelsAlone, isAllThatIsAsked } = circumstances;
  const keyOf = (group: Group): string => requestKey(truthRequestOf(group));
  const needs = new Map<string, TruthNeed>();
  for (const [index, group] of groups.entries()) {
    if (needs.has(keyOf(group))) continue;
    const [request, options] = [truthRequestOf(group), truthOptions(spec, group)];
    const source = spec.gtSrc ? truthSource(otherRun(spec, spec.gtSrc, "GT_SRC"), keyOf(group), index === 0) : null;
    const findTruth = truthFinder({ request, run: run?.group(index + 1) ?? null, source }, options);
    const isLabelled = groups.every((other) => keyOf(other) !== keyOf(group) || hasLabelsAlone(other));
    const probing = new PQueue({ concurrency: availableParallelism() });
    const found = await probing.addAll(
      scenes.map((scene) => async (): Promise<SceneToReview> => {
        const truth = isLabelled ? null : await findTruth(scene);
        const seconds = truth?.capture.chunks.at(-1)?.window?.end ?? (await videoSeconds(scene.video));
        const chunks = truth?.capture.chunks.length ?? chunksOfLength(seconds, chunking(request).step);
        return { ...scene, truth, chunks, seconds };
      }),
    );
    const wanted = groups.some((other) => keyOf(other) === keyOf(group) && isWanted(other));
    const lacking = found.filter(({ truth }) => wanted && !isLabelled && !truth);
    // A group that lacks its ground truth must not hold up those that labels are enough for.
    const mayBeLeftOut = !isAllThatIsAsked && groups.some(hasLabelsAlone);
    const need = { request, scenes: found, isLabelled, plan: null, refusal: null };
    const made = await planMaking(lacking, request, options, circumstances, mayBeLeftOut).then(
      (plan) => ({ plan }),
      (refusal) => (mayBeLeftOut && refusal instanceof UserError ? { refusal } : Promise.reject(refusal)),
    );
    needs.set(keyOf(group), { ...need, ...made });
  }
  return groups.flatMap((group) => needs.get(keyOf(group)) ?? []);
}

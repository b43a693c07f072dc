import { resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { haveCommonWindows } from "../captions/common-windows.ts";
import type { Task } from "../captions/task.ts";
import type { Schedule } from "../capture/schedule.ts";
import { armRequest, chunking } from "../capture/settings.ts";
import { readChange } from "../change/read-change.ts";
import type { Change, Group } from "../change/types.ts";
import { type PlacedGroup, placeGroup, placeTwice, serversDiffer } from "../core/arms.ts";
import { groupsToCompare } from "../core/compared-groups.ts";
import { withResumed } from "../core/resume.ts";
import { type ChosenJudge, chooseJudge } from "../judge/choose.ts";
import { refuseFallback } from "../judge/fallback.ts";
import { UserError } from "../platform/errors.ts";
import type { RunFolder } from "../results/layout.ts";
import { readManifest } from "../results/manifest.ts";
import type { StoredLabels } from "../results/records.ts";
import { storedLabels } from "../results/records.ts";
import { namedRun } from "../results/run-folder.ts";
import { nameOption } from "../spec/naming.ts";
import { requestKey } from "../truth/request.ts";
import { assignWorkers, type WorkerSpec } from "../workers/kinds.ts";
import { checkFree } from "../workers/lease.ts";
import { findVisionServers } from "../workers/vision/recognise.ts";
import type { Worker } from "../workers/worker.ts";
import { identityOf, runToContinue } from "./continued-run.ts";
import { namedLabelFiles, readLabels } from "./labels.ts";
import { captureLeft, type PairToCapture, type Reserved, Rounds } from "./rounds.ts";
import { findScenes, knownScenes, type VideoScene } from "./scenes.ts";
import { otherRun, planTruths, type TruthNeed, taskOf, truthRequestOf } from "./truth-needs.ts";

const MOST_REPEATS = 100;

/** What each job on a review does. */
export const STAGES = {
  gt: { makesTruth: true, captures: false, judges: false },
  capture: { makesTruth: false, captures: true, judges: false },
  review: { makesTruth: true, captures: true, judges: true },
};
export type ReviewStage = keyof typeof STAGES;

export interface GroupPlan {
  /** From 1. */
  number: number;
  group: Group;
  schedule: Schedule;
  /** Null where the replies are to show it. */
  task: Task | null;
  truth: TruthNeed;
  /** Round by round, the pairs that will be captured whatever the looks show. */
  foreseen: PairToCapture[][];
  /** Null when there is nothing to capture. */
  placed: (PlacedGroup & { worker: Worker; rounds: Rounds }) | null;
  /** Why it cannot be captured, though other groups can. */
  refusal: UserError | null;
}

/** All that a review will do. Holds secrets: show it through `summarisePlan`. */
export interface ReviewPlan {
  spec: WorkerSpec;
  stage: ReviewStage;
  change: Change;
  /** Like `scenes` and `truths`, empty when the change has nothing to capture. */
  groups: GroupPlan[];
  scenes: VideoScene[];
  truths: TruthNeed[];
  labels: StoredLabels | null;
  repeats: number;
  /** Null for a stage that does not judge. Where every group answers a question, one that is never asked. */
  judge: ChosenJudge | null;
  /** The run to go on with; null for a new one. */
  run: RunFolder | null;
  identity: string | null;
  warnings: string[];
}

/** Refuses before the capture what could not be paired after it. */
export function otherChunks({ arms }: Group): UserError | null {
  const [ref, hyp] = [chunking(armRequest(arms, "ref")), chunking(armRequest(arms, "hyp"))];
  if (isDeepStrictEqual(ref, hyp) || (ref.from === hyp.from && haveCommonWindows(ref, hyp))) return null;
  return new UserError(
    "The arms' chunks seldom or never start together, so their captions would describe different footage.",
    "Give them the same start, and steps between chunks that have a common multiple of up to two minutes.",
  );
}

export function needsJudge(groups: GroupPlan[]): boolean {
  return groups.some(({ task, refusal }) => task !== "answers" && !refusal);
}

function chooseSchedule(group: Group, spec: WorkerSpec): Schedule {
  if (spec.refUrl || spec.hypUrl) return "running-servers";
  if (!spec.noiseFloor && !serversDiffer(group)) return "one-start";
  // The schedule is part of what a stored run is recognised by.
  const resumed = spec.resume && spec.desc ? readManifest(namedRun({ ...spec, desc: spec.desc })) : null;
  return resumed?.schedule === "two-starts" ? "two-starts" : "alternating";
}

/** Only a review has looks that can stop it early. Searches need the footage that they look for. */
function needsAllFootage({ config }: Group, spec: WorkerSpec, stage: ReviewStage): boolean {
  return (
    Boolean(spec.allFootage || spec.noiseFloor || spec.queries) || config.queries.length > 0 || !STAGES[stage].judges
  );
}

/** A slip in these would otherwise come out only after the capture. */
async function checkScoringOptions(spec: WorkerSpec, scenes: VideoScene[], run: RunFolder | null): Promise<void> {
  if (spec.baseline) otherRun(spec, spec.baseline, "BASELINE");
  if (spec.hypVer && !run && !/^v?1$/i.test(spec.hypVer)) {
    throw new UserError(`HYP_VER is ${spec.hypVer}, but a new run has only v1.`, "Unset it.");
  }
  if (!spec.queries) return;
  const names = [...scenes.map(({ name }) => name), ...(run?.sceneNames() ?? [])];
  (await import("../search/queries.ts")).readQueries(spec.queries, names);
}

/** Gives each group a worker, or the reason why it has none. Refuses a review in which no group could be captured. */
async function placeGroups(
  groups: Group[],
  waiting: Group[],
  needed: Group[],
  spec: WorkerSpec,
): Promise<Map<Group, Worker | UserError>> {
  const unlike = new Map(
    waiting.flatMap((group) => {
      const refusal = !spec.noiseFloor && otherChunks(group);
      return refusal ? [[group, refusal] as const] : [];
    }),
  );
  const places = new Map([
    ...unlike,
    ...(await assignWorkers(
      spec,
      waiting.filter((group) => !unlike.has(group)),
    )),
  ]);
  const refusals = [...places.values()].filter((place) => place instanceof UserError);
  if (refusals[0] && refusals.length === groups.length && needed.length > 0) throw refusals[0];
  for (const place of places.values()) if (!(place instanceof UserError)) checkFree(place);
  return places;
}

/** Works out a review and checks all that can be checked beforehand. Starts nothing and leaves no run behind. */
export async function planReview(
  given: WorkerSpec,
  stage: ReviewStage = "review",
  reserved?: Reserved,
): Promise<ReviewPlan> {
  const spec = withResumed(given);
  const { captures, makesTruth, judges } = STAGES[stage];
  const change = await readChange({ ...spec, onVisionServer: (await findVisionServers(spec)) !== null });
  const forTruth = change.groups.length > 0 ? change.groups : [change.lead];
  const read = spec.noiseFloor ? [change.lead] : captures ? groupsToCompare(change, spec) : forTruth;
  const { scenes, warnings } =
    read.length > 0 ? await findScenes(change.lead.config, spec) : { scenes: [], warnings: [] };
  const labelFiles = spec.labels ? namedLabelFiles(resolve(spec.cwd ?? ".", spec.labels)) : change.lead.config.labels;
  const labels = read.length > 0 ? await readLabels(labelFiles, knownScenes(change.lead.config, spec)) : null;
  const task = (group: Group): Task | null => taskOf(group, labels !== null);
  const scheduled = read.map((group) => ({ group, schedule: chooseSchedule(group, spec) }));
  const identity = captures ? identityOf(scheduled, spec) : null;
  const truthKeys = read.map((group) => requestKey(truthRequestOf(group)));
  const run = runToContinue(spec, { identity, truthKeys, scenes }, judges && !spec.resume, warnings);
  if (read.length > 0) await checkScoringOptions(spec, scenes, run);
  const repeats = Math.max(spec.repeats ?? 1, (run && readManifest(run)?.repeats) ?? 1);
  if (repeats > MOST_REPEATS) {
    throw new UserError(`A run can have at most ${MOST_REPEATS} repeats.`, `Lower ${nameOption("repeats")}.`);
  }

  const isFinished = run !== null && readManifest(run)?.status === "finished";
  const left = await Promise.all(
    read.map(
      (group, index) =>
        captures &&
        captureLeft(run?.group(index + 1), scenes, {
          repeats,
          isFinished,
          allFootage: needsAllFootage(group, spec, stage),
        }),
    ),
  );
  const needed = read.filter((_, index) => left[index] === "needed");
  const waiting = read.filter((_, index) => left[index]);
  const places = await placeGroups(read, waiting, needed, spec);
  for (const [group, place] of places) {
    if (!(place instanceof UserError) || needed.includes(group)) continue;
    warnings.push(`No more can be captured, so the review goes by what the run has. ${place.message}`);
    places.delete(group);
  }
  const isWanted = (group: Group): boolean => makesTruth && !(places.get(group) instanceof UserError);
  const hasLabelsAlone = (group: Group): boolean => labels !== null && task(group) === "answers";
  const needs = await planTruths(read, {
    spec,
    scenes,
    run,
    isWanted,
    hasLabelsAlone,
    isAllThatIsAsked: !captures,
    warnings,
  });
  const groups: GroupPlan[] = [];
  for (const [index, { group, schedule }] of scheduled.entries()) {
    const [truth, folder] = [needs[index] as TruthNeed, run?.group(index + 1)];
    const place = truth.refusal ?? places.get(group);
    const marked = folder && !spec.labels ? storedLabels.read(folder) : null;
    const worker = place instanceof UserError ? null : place;
    const rounds = new Rounds({
      members: worker?.members?.length,
      ...{ group, repeats, reserved, task: task(group), allFootage: needsAllFootage(group, spec, stage) },
      scenes: truth.scenes.filter((scene) => !truth.plan?.unreadable.has(scene)),
      labels: marked?.edited ? marked : labels,
    });
    const placed = worker ? { ...(spec.noiseFloor ? placeTwice : placeGroup)(group, worker), worker, rounds } : null;
    const foreseen = placed ? await rounds.foresee(folder) : [];
    const refusal = place instanceof UserError ? place : null;
    groups.push({
      number: index + 1,
      group: placed?.group ?? group,
      schedule,
      task: task(group),
      truth,
      foreseen,
      placed,
      refusal,
    });
  }
  const judge =
    judges && groups.length > 0 ? await chooseJudge(needsJudge(groups) ? spec : { judge: "offline" }) : null;
  refuseFallback(spec, judge?.fallback ?? false);
  return {
    spec,
    stage,
    change,
    groups,
    scenes,
    truths: [...new Set(needs)],
    labels,
    repeats,
    judge,
    run,
    identity,
    warnings,
  };
}

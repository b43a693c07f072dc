import { existsSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { ArmName } from "../captions/types.ts";
import type { Schedule } from "../capture/schedule.ts";
import { armRequest, chunking } from "../capture/settings.ts";
import type { Site } from "../capture/target.ts";
import { serverIdentity } from "../capture/targets/running-servers.ts";
import { readChange } from "../change/read-change.ts";
import type { Change } from "../change/types.ts";
import { type ChosenJudge, chooseJudge } from "../judge/choose.ts";
import { UserError } from "../platform/errors.ts";
import { readText } from "../platform/files.ts";
import { contentKey } from "../platform/hash.ts";
import { redact } from "../platform/secrets.ts";
import { hasPair } from "../results/captures.ts";
import type { RunFolder } from "../results/layout.ts";
import { readManifest } from "../results/manifest.ts";
import { namedRun, relatedRun } from "../results/run-folder.ts";
import { type FoundTruth, findTruth } from "../truth/find.ts";
import { planTruth } from "../truth/plan.ts";
import { requestKey, type TruthRequest, truthRequest } from "../truth/request.ts";
import type { TruthPlan } from "../truth/types.ts";
import { changeOnSite, checkArmsDiffer, onlyRequestsDiffer } from "./arms.ts";
import { checkFree } from "./borrow.ts";
import { skipUnreadable } from "./ground-truth.ts";
import type { ReviewOptions } from "./options.ts";
import { conflictWith, findUnfinished, type Recipe, withResumed } from "./resume.ts";
import { estimateChunks, findScenes, type VideoScene } from "./scenes.ts";
import { chooseSite, containerName, usesUrls, withTruthSimulator } from "./site.ts";

const MOST_REPEATS = 100;

export interface SceneToReview extends VideoScene {
  /** Null while the video's length is unknown. */
  chunks: number | null;
  truth: FoundTruth | null;
}

export interface PairToCapture {
  scene: SceneToReview;
  repeat: number;
}

/** All that a review will do. Holds secrets: show it through `summarisePlan`. */
export interface Plan {
  options: ReviewOptions;
  change: Change;
  scenes: SceneToReview[];
  repeats: number;
  schedule: Schedule;
  /** The pairs that are still missing, in order. */
  pairs: PairToCapture[];
  gtRequest: TruthRequest;
  /** Null when no pair is missing. */
  site: Site | null;
  /** Null when no GT is to be made. */
  truth: TruthPlan<SceneToReview> | null;
  /** Null for the `gt` and `capture` stages. */
  judge: ChosenJudge | null;
  /** The run to go on with; null for a new one. */
  run: RunFolder | null;
  recipe: Recipe;
  /** Each reason why this needs explicit consent. */
  unsafe: string[];
  warnings: string[];
}

/** Whose settings an arm runs with: a noise-floor run has REF's in both. */
export function settingsOf(arm: ArmName, options: ReviewOptions): ArmName {
  return options.noiseFloor ? "ref" : arm;
}

function checkComparable(change: Change, options: ReviewOptions): void {
  checkArmsDiffer(change, options);
  const [ref, hyp] = [chunking(armRequest(change.arms, "ref", 1)), chunking(armRequest(change.arms, "hyp", 1))];
  if (isDeepStrictEqual(ref, hyp)) return;
  throw new UserError(
    "The change cuts the video into other chunks, so the arms' captions would describe different footage.",
    "Give both arms the same chunk_duration and chunk_overlap_duration.",
  );
}

function chooseSchedule(change: Change, options: ReviewOptions): Schedule {
  if (usesUrls(options)) return "running-servers";
  return !options.noiseFloor && onlyRequestsDiffer(change) ? "one-start" : (options.schedule ?? "alternating");
}

/** A rotated key changes no caption, so secrets stay out of it. */
function armsKey(change: Change, schedule: Schedule, options: ReviewOptions): string {
  const urls = [options.refUrl, options.hypUrl].map((url) => url && serverIdentity(url));
  const site = usesUrls(options) ? urls : typeof options.target === "string" ? options.target : containerName(options);
  const arms = (["ref", "hyp"] as const).map((arm) => change.arms[settingsOf(arm, options)]);
  const services = change.summary.settings.filter(({ kind }) => kind === "service").map(({ name, hyp }) => [name, hyp]);
  const paths = change.serverFiles.map((file) => join(change.summary.repository ?? "", file));
  const code = paths.map((path) => existsSync(path) && readText(path));
  return contentKey(redact(JSON.stringify(arms)), site, schedule, options.noiseFloor ? null : [services, code]);
}

/** An earlier run of this name is continued where that adds to it. Otherwise `run` starts a new one beside it. */
function runToContinue(
  options: ReviewOptions,
  recipe: Recipe,
  scenes: VideoScene[],
  warnings: string[],
): RunFolder | null {
  const run = options.desc ? namedRun({ ...options, desc: options.desc }) : null;
  if (!run || !existsSync(run.path)) {
    const unfinished = recipe.arms && findUnfinished(recipe, options);
    if (unfinished)
      warnings.push(`Run ${unfinished.name} has part of this already; --resume ${unfinished.name} keeps it.`);
    return null;
  }
  const conflict = conflictWith(run, recipe, scenes);
  const wholeReview = (options.stage ?? "review") === "review" && !options.resume;
  if (conflict && !wholeReview) {
    const same = options.resume ? "Check out the same change and give the same options, or start" : "Start";
    throw new UserError(conflict, `${same} a new run under another --desc.`);
  }
  const captured = scenes.every(({ name }) => hasPair(run.scene(name, options.repeats ?? 1)));
  const finished = wholeReview && captured && existsSync(run.file("verdict.json"));
  if (!conflict && !finished) return run;
  warnings.push(
    `${conflict ?? `Run ${run.name} is finished; --resume would keep its captions.`} This is a new run beside it.`,
  );
  return null;
}

function otherRun(options: ReviewOptions, nameOrPath: string, role: string): RunFolder {
  return relatedRun(namedRun({ ...options, desc: options.desc ?? "eval" }), nameOrPath, role);
}

function missingPairs(scenes: SceneToReview[], repeats: number, run: RunFolder | null): PairToCapture[] {
  const all = Array.from({ length: repeats }, (_, index) => scenes.map((scene) => ({ scene, repeat: index + 1 })));
  return all.flat().filter(({ scene, repeat }) => !run || !hasPair(run.scene(scene.name, repeat)));
}

async function withTruth(
  scenes: VideoScene[],
  request: TruthRequest,
  run: RunFolder | null,
  options: ReviewOptions,
): Promise<SceneToReview[]> {
  const source = options.gtSrc ? otherRun(options, options.gtSrc, "GT_SRC") : null;
  const reviewed: SceneToReview[] = [];
  for (const scene of scenes) {
    const truth = findTruth(scene, { request, run, source }, options);
    const chunks = truth?.capture.chunks.length ?? (await estimateChunks(scene.video, chunking(request).step));
    reviewed.push({ ...scene, truth, chunks });
  }
  return reviewed;
}

/** A slip in these would otherwise come out only after the capture. */
async function checkScoringOptions(options: ReviewOptions, scenes: VideoScene[], run: RunFolder | null): Promise<void> {
  if (options.baseline) otherRun(options, options.baseline, "BASELINE");
  if (options.hypVer && !run && !/^v?1$/i.test(options.hypVer)) {
    throw new UserError(`HYP_VER is ${options.hypVer}, but a new run has only v1.`, "Unset it.");
  }
  if (!options.queries) return;
  const names = [...scenes.map(({ name }) => name), ...(run?.sceneNames() ?? [])];
  (await import("../search/queries.ts")).readQueries(options.queries, names);
}

/** Works out a review and checks all that can be checked beforehand. Starts nothing and leaves no run behind. */
export async function planReview(given: ReviewOptions): Promise<Plan> {
  const options = withResumed(given);
  const { stage = "review", noiseFloor } = options;
  const read = await readChange(options);
  if (stage !== "gt" && !noiseFloor) checkComparable(read, options);
  const { scenes: videos, warnings } = await findScenes(read.config, options);
  const schedule = chooseSchedule(read, options);
  const request = truthRequest(read.config.prompt, read.arms.ref.request);
  const recipe = { arms: stage === "gt" ? null : armsKey(read, schedule, options), gt: requestKey(request) };
  const run = runToContinue(options, recipe, videos, warnings);
  await checkScoringOptions(options, videos, run);
  const repeats = Math.max(options.repeats ?? 1, (run && readManifest(run)?.repeats) ?? 1);
  if (repeats > MOST_REPEATS) throw new UserError(`A run can have at most ${MOST_REPEATS} repeats.`, "Ask for fewer.");

  const truthOptions = withTruthSimulator(options, read);
  const scenes = await withTruth(videos, request, run, truthOptions);
  const pairs = stage === "gt" ? [] : missingPairs(scenes, repeats, run);
  const site = pairs.length > 0 ? await chooseSite(options, read) : null;
  const lacking = stage === "capture" ? [] : scenes.filter(({ truth }) => !truth);
  const truth = lacking.length > 0 ? await planTruth(lacking, request, truthOptions) : null;
  if (truth) warnings.push(...skipUnreadable(truth.unreadable, scenes.length, stage));
  if (truth?.obstacle && !options.plan) throw truth.obstacle;
  if (truth?.obstacle) warnings.push(truth.obstacle.message);
  for (const used of [site, truth?.site]) if (used) checkFree(used);

  // Even the base revision's Compose service may mount or build the working tree's code.
  const runsChange = (site && !noiseFloor) || (site?.kind === "compose" && read.serverFiles.length > 0);
  const change = site ? changeOnSite(read, site, options) : read;
  return {
    options,
    change: noiseFloor ? { ...change, summary: { ...change.summary, settings: [] } } : change,
    scenes,
    repeats,
    schedule,
    pairs: pairs.filter(({ scene }) => !truth?.unreadable.has(scene)),
    gtRequest: request,
    site,
    truth,
    judge: stage === "review" ? await chooseJudge({ ...options, maxWorkers: options.maxWorkers ?? 32 }) : null,
    run,
    recipe,
    unsafe: [...(runsChange ? read.unsafe : []), ...(site?.unsafe ?? [])],
    warnings,
  };
}

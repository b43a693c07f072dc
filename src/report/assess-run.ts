import { basename } from "node:path";
import { CONFIG_FILE } from "../change/config.ts";
import { sum } from "../platform/arithmetic.ts";
import { UserError } from "../platform/errors.ts";
import { readCheckResults } from "../results/check-results.ts";
import { Explanation } from "../results/explanation.ts";
import { wantedBy } from "../results/footage.ts";
import { judgesInTables } from "../results/importer.ts";
import { byName, type RunFolder } from "../results/layout.ts";
import { readManifest } from "../results/manifest.ts";
import type { Manifest } from "../results/manifest-schema.ts";
import { reviewerNotes, storedLabels } from "../results/records.ts";
import { type Findings, findBlockingChunks } from "../score/blocking.ts";
import { DEFAULT_THRESHOLDS } from "../score/types.ts";
import type { Decision } from "../score/verdict.ts";
import { type Weighing, weigh } from "../score/weigh.ts";
import { listNames } from "../score/wording.ts";
import { nameOption } from "../spec/naming.ts";
import { withinBudget } from "./budget.ts";
import { readControl, settleControl } from "./control/control.ts";
import { worstOf } from "./examples.ts";
import { describeSample, footageUsed, lookNumber, sampledScenes, sampleOf } from "./footage.ts";
import { headline, headlineWithoutCaptures } from "./headline.ts";
import { findObstacles } from "./obstacles.ts";
import { groupStanding } from "./run-state.ts";
import { savingsOf } from "./savings.ts";
import { asksForAnswers, hasOnlyTables, type SceneResult, type Scoring, scoreScene } from "./scene-result.ts";
import { describeScene, isTimed, summarise } from "./summaries.ts";
import type { Problem, Report } from "./types.ts";

export interface AssessOptions {
  judge?: string | undefined;
  hypVer?: string | undefined;
  /** All when empty. */
  scenes?: string[] | undefined;
  keep?: Scoring["keep"];
  /** For a look at the scores before damage is planted. Such a report is never shown. */
  withoutControl?: boolean;
}

/** One judge's view of a run. */
export interface Assessment {
  report: Report;
  scenes: SceneResult[];
  decision: Weighing;
  /** Every judge that has answers in the run. */
  judges: string[];
}

const REFERENCE_JUDGE = "claude-opus-4-8";
const NO_JUDGE = "no judge";
const BACKENDS = ["claude", "anthropic", "openai"];

export function allSceneNames(run: RunFolder, manifest: Manifest | null): string[] {
  return [...new Set([...run.sceneNames(), ...(manifest?.scenes.map(({ name }) => name) ?? [])])].sort(byName);
}

export function chooseScenes(run: RunFolder, all: string[], wanted: string[] = []): string[] {
  const unknown = wanted.find((name) => !all.includes(name));
  if (unknown !== undefined)
    throw new UserError(`Run ${run.name} has no scene named ${unknown}.`, `Choose from ${all.join(", ")}.`);
  if (all.length === 0)
    throw new UserError(`${run.path} holds no scenes.`, "Choose a run folder, which has captions/ or judge/ inside.");
  return wanted.length > 0 ? all.filter((name) => wanted.includes(name)) : all;
}

function judgesOf(run: RunFolder, names: string[]): string[] {
  const scenes = names.map((name) => run.scene(name));
  return [...new Set(scenes.flatMap((scene) => (hasOnlyTables(scene) ? judgesInTables(scene) : scene.judges())))];
}

function chooseJudge(run: RunFolder, judges: string[], wanted: string | undefined, manifest: Manifest | null): string {
  if (!wanted) return manifest?.judge?.name ?? judges.find((name) => name === REFERENCE_JUDGE) ?? judges[0] ?? NO_JUDGE;
  if (judges.includes(wanted) || wanted === manifest?.judge?.name) return wanted;
  // A back end stands for the model that was run through it.
  const models = [manifest?.judge?.name, ...judges].filter((name) => name && name !== "offline");
  const model = BACKENDS.includes(wanted) && models.find((name) => wanted === "openai" || name?.startsWith("claude"));
  if (model) return model;
  const known = judges.length > 0 ? `Choose from ${judges.join(", ")}, or run` : "Run";
  throw new UserError(`Run ${run.name} has no judgements by ${wanted}.`, `${known} "caption-review judge" first.`);
}

function collectProblems(scenes: SceneResult[], repeats: number): Problem[] {
  const problems: Problem[] = scenes.flatMap(({ name, results, failures }) => {
    const inRepeat = (repeat: number, message: string): string =>
      repeats > 1 ? `Repeat ${repeat}: ${message}` : message;
    return [
      ...failures.map(({ repeat, error }) => ({ scene: name, message: inRepeat(repeat, error.message) })),
      ...results.flatMap(({ repeat, problems }) =>
        problems.map((problem) => ({ scene: name, ...problem, message: inRepeat(repeat, problem.message) })),
      ),
    ];
  });
  const captured = scenes.filter(({ results }) => results.length > 0);
  const untimed = captured.filter((scene) => !isTimed(scene)).map(({ name }) => name);
  if (untimed.length > 0 && untimed.length < captured.length) {
    const timed = `${captured.length - untimed.length} of ${captured.length} scenes`;
    problems.unshift({
      message: `Time saved covers the ${timed} that both arms finished and timed; it leaves out ${listNames(untimed)}.`,
    });
  }
  return problems;
}

function withoutCaptures(obstacles: string[], manifest: Manifest | null): Pick<Decision, "verdict" | "reasons"> {
  if (obstacles.length > 0) return { verdict: "inconclusive", reasons: obstacles };
  const unless = manifest?.change?.unread.length ? ", apart from what was attested and not tested" : "";
  return {
    verdict: "unchanged",
    reasons: [`RT-VLM and its requests get the same settings with and without the change${unless}.`],
  };
}

/** Scores one group of a run under one judge. Reads only. */
export async function assessRun(run: RunFolder, options: AssessOptions): Promise<Assessment> {
  const manifest = readManifest(run);
  if (manifest?.kind === "tune")
    throw new UserError(
      `Run ${run.name} is a tuning, which has a report for each candidate.`,
      `Name a review with ${nameOption("desc")}.`,
    );
  const allNames = allSceneNames(run, manifest);
  const hasNothingToCapture = Boolean(manifest?.change) && allNames.length === 0;
  const names = hasNothingToCapture ? [] : chooseScenes(run, allNames, options.scenes);
  const judges = judgesOf(run, names);
  const isUnjudgeable =
    judges.length === 0 && (hasNothingToCapture || manifest?.failure || manifest?.task === "answers");
  const judge = chooseJudge(run, judges, isUnjudgeable ? undefined : options.judge, manifest);
  const planned = Array.from({ length: manifest?.repeats ?? 1 }, (_, index) => index + 1);
  const repeats = [...new Set([...planned, ...run.repeats()])];
  const scoring = {
    run,
    judge,
    hypVer: options.hypVer,
    repeats,
    notes: reviewerNotes.read(run) ?? [],
    wanted: wantedBy(manifest?.rounds ?? []),
    keep: options.keep,
  };
  const scenes: SceneResult[] = [];
  for (const name of names) scenes.push(await scoreScene(name, scoring));

  const results = scenes.flatMap((scene) => scene.results);
  const failure = scenes.flatMap(({ failures }) => failures).find(({ pending }) => !pending || !manifest);
  if (results.length === 0 && failure) throw failure.error;

  const notes = results.flatMap((result) => result.notes);
  const answering = scenes.filter(asksForAnswers).map(({ name }) => name);
  const task = answering.length > 0 ? "answers" : "captions";
  const incidents = scenes.flatMap((scene) => scene.incidents);
  const isAccepted = (scene: string, chunk: number): boolean =>
    notes.some((note) => note.kind === "accept" && note.scene === scene && note.chunk === chunk);
  const findings: Findings = { scenes, incidents, alarms: scenes.flatMap((scene) => scene.alarms), task, isAccepted };
  const blocking = findBlockingChunks(findings);
  const identical = results.length > 0 && results.every((result) => result.identical);
  const checks = readCheckResults(run, manifest?.change ?? null);
  const thresholds = { ...DEFAULT_THRESHOLDS, ...(manifest && { margin: manifest.margin }) };
  const control = options.withoutControl
    ? {}
    : readControl(scenes, judge, { run, hypVer: options.hypVer, ...thresholds });
  const { checklist, obstacles } = findObstacles({
    ...{ manifest, scenes, checks, control, blocking: blocking.obstacles },
    unshown: allNames.filter((name) => !names.includes(name)),
  });
  const unscored = sum(scenes.map((scene) => new Set(scene.results.flatMap(({ unscored }) => unscored)).size));
  if (task === "answers" && results.some((result) => result.task !== task))
    obstacles.push(`Only the replies on ${listNames(answering)} read as answers. Name the \`task\` in ${CONFIG_FILE}.`);
  const decision = {
    ...weigh({
      ...findings,
      unscored,
      identical,
      obstacles,
      thresholds,
      look: lookNumber(manifest, scenes),
      sampled: sampledScenes(scenes),
    }),
    ...(hasNothingToCapture && withoutCaptures(obstacles, manifest)),
  };
  settleControl(control, decision, checklist);
  const footage = footageUsed(manifest, scenes);
  const isOpen = scenes.some(({ failures }) => failures.some(({ pending }) => pending)) || !decision.isSettled;
  if (footage?.isSample) footage.note = describeSample(footage, decision.verdict, !isOpen);
  if (footage?.note) decision.reasons.push(footage.note);
  if (results.some(({ isJoined }) => isJoined))
    decision.reasons.push("The two configs cut the video differently, so their chunks are compared on common windows.");
  if (results.some(({ isAcrossForms }) => isAcrossForms))
    decision.reasons.push(
      "One config writes a record and the other prose, so only entities, events and incidents are compared.",
    );

  const problems = collectProblems(scenes, repeats.length);
  if (names.length < allNames.length)
    problems.unshift({ message: `This report covers ${names.length} of the run's ${allNames.length} scenes.` });
  const [search, charts, explained] = ["search", "charts", "explain"].map((name) =>
    checks.find(({ check }) => check === name),
  );
  const total = summarise(scenes, decision.estimates);
  const savings = savingsOf(total.timeSaved, results);
  if (manifest && results.length > 0) Object.assign(decision, withinBudget(decision, manifest.budget, savings));
  const outcome = {
    verdict: decision.verdict,
    total,
    savings,
    judge:
      task === "captions" && manifest?.judge?.name === judge
        ? manifest.judge
        : { name: task === "answers" ? NO_JUDGE : judge, fallback: false, usage: null },
    simulated: manifest?.simulated ?? false,
  };
  const videoOf = (name: string): string | null => manifest?.scenes.find((scene) => scene.name === name)?.video ?? null;
  const report: Report = {
    name: run.name,
    folder: run.path,
    groups: [],
    group: 1,
    headline: hasNothingToCapture ? headlineWithoutCaptures(decision.verdict) : headline(outcome),
    ...outcome,
    ...groupStanding(manifest, hasNothingToCapture, decision.verdict, judge),
    reasons: decision.reasons,
    grounds: hasNothingToCapture ? { losses: [], moreChunks: 0, statistics: [] } : decision.grounds,
    examples: worstOf(scenes.flatMap(({ examples }) => examples)),
    checklist: hasNothingToCapture ? checklist.filter(({ met }) => met === false) : checklist,
    problems,
    scenes: scenes
      .filter((scene) => scene.results.length > 0)
      .map((scene) =>
        describeScene(scene, {
          worse: decision.worseScenes.includes(scene.name),
          video: videoOf(scene.name),
          sample: sampleOf(manifest, scene),
        }),
      ),
    pendingScenes: scenes
      .filter((scene) => scene.results.length === 0 && scene.failures.every(({ pending }) => pending))
      .map(({ name }) => name),
    thresholds,
    repeats: repeats.length,
    footage,
    otherJudges: [],
    change: manifest?.change ?? null,
    incidents,
    labelFiles: storedLabels.read(run)?.files.map((path) => basename(path)) ?? [],
    oneArmCriticalEvents: results.flatMap((result) => result.oneArmCriticalEvents),
    falseAlarms: results.flatMap((result) => result.falseAlarms),
    blockingChunks: blocking.chunks,
    reviewerNotes: notes,
    baseline: null,
    noise: manifest?.noise ?? null,
    checks,
    explanation: Explanation.safeParse(explained?.details).data ?? null,
    search: search?.details ?? null,
    charts: charts ? { ...charts.details, folder: charts.folder } : null,
  };
  return { report, scenes, decision, judges };
}

// What a review will take: its time, what it sends where, and how small a loss it can rule out.

import { countStarts } from "../core/scheduler.ts";
import { sum } from "../platform/arithmetic.ts";
import { onSameScenes, type ScoredRun } from "../results/noise-floor.ts";
import { scoredRuns } from "../results/run-folder.ts";
import { USUAL_ROUNDS } from "../rounds/next-round.ts";
import { FEWEST_WINDOWS } from "../score/answers.ts";
import { chunksToRuleOut, smallestLossRuledOut } from "../score/interval.ts";
import { DEFAULT_WORKERS } from "../spec/defaults.ts";
import { requestKey } from "../truth/request.ts";
import { membersWorth, paceOf, readPace } from "../workers/pace.ts";
import type { Worker } from "../workers/worker.ts";
import { refServersKey } from "./continued-run.ts";
import { type GroupPlan, needsJudge, type ReviewPlan } from "./plan.ts";
import { chunksIn } from "./rounds.ts";
import { turnsOf } from "./turns.ts";

const ASSUMED_JUDGE_SECONDS = 25;
const CHUNKS_FOR_A_PASS = 60;
const OPENAI = "https://api.openai.com";

export interface Sent {
  host: string;
  what: string;
}

/** `measured`: from the last review on the same worker, not assumed. */
export interface Duration {
  seconds: number;
  measured: boolean;
}

/** The smallest loss that this many chunks can rule out, at the spread of the run that `from` names. */
export interface SmallestLoss {
  loss: number;
  from: string;
}

function total(counts: (number | null)[]): number | null {
  return counts.includes(null) ? null : sum(counts.map(Number));
}

function sentBy({ placed }: GroupPlan): Sent[] {
  if (!placed || placed.worker.simulated) return [];
  const { worker, arms } = placed;
  const to = (url: string, what: string): Sent => ({ host: URL.canParse(url) ? new URL(url).host : url, what });
  if (worker.standing)
    return worker.standing.urls.map((url) => to(url, worker.vision ? "video frames, for captions" : "the videos"));
  return Object.values(arms).flatMap(({ intended }) => {
    const { VIA_VLM_ENDPOINT: endpoint, VLM_MODEL_TO_USE: backend } = { ...worker.env, ...intended };
    return endpoint || backend === "openai-compat" ? to(endpoint || OPENAI, "video frames, for captions") : [];
  });
}

export function sentOutside({ groups, truths, judge }: ReviewPlan): Sent[] {
  const sent = [
    ...truths.flatMap(({ plan }) => plan?.cost.sent ?? []),
    ...groups.flatMap(sentBy),
    ...(judge?.host ? [{ host: judge.host, what: "the captions, for judging" }] : []),
  ];
  return [...new Map(sent.map((item) => [JSON.stringify(item), item])).values()];
}

/** Of both arms, in the rounds that are foreseen. */
export function chunksToCapture({ foreseen }: Pick<GroupPlan, "foreseen">): number | null {
  const once = total(foreseen.flat().flatMap(({ scene, footage, tries }) => [chunksIn(footage, scene), tries.length]));
  return once && 2 * once;
}

/** What the footage that those rounds leave out would add, at the same pace. Null where they leave out none. */
export function restOfFootage(groups: GroupPlan[]): { chunks: number; seconds: number } | null {
  const rests = groups.flatMap(({ placed, foreseen }) => {
    if (!placed) return [];
    const { rounds, worker } = placed;
    const { scenes, repeats } = rounds.setting;
    const pace = paceOf(worker);
    const chunks = 2 * repeats * sum(scenes.map((scene) => chunksIn(rounds.leftOut.get(scene.name) ?? [], scene) ?? 0));
    const starts = countStarts(turnsOf(groups)) > 1 ? Math.max(1, USUAL_ROUNDS - foreseen.length) : 0;
    return chunks > 0
      ? { chunks, seconds: (chunks * pace.chunk) / membersWorth(worker, chunks) + starts * pace.start }
      : [];
  });
  return rests.length > 0
    ? { chunks: sum(rests.map(({ chunks }) => chunks)), seconds: sum(rests.map(({ seconds }) => seconds)) }
    : null;
}

/** The most members that one of the foreseen rounds repays. */
export function membersUsed(worker: Worker, groups: GroupPlan[]): number {
  const own = groups.filter(({ placed }) => placed?.worker === worker);
  const rounds = Array.from({ length: Math.max(...own.map(({ foreseen }) => foreseen.length)) }, (_, round) =>
    total(own.map(({ foreseen }) => chunksToCapture({ foreseen: foreseen.slice(round, round + 1) }))),
  );
  return membersWorth(worker, Math.max(0, ...rounds.map((chunks) => chunks ?? Infinity)));
}

/** The time that these groups keep their workers busy. */
export function captureTime(groups: GroupPlan[]): Duration | null {
  const workers = [...new Set(groups.flatMap(({ placed }) => placed?.worker ?? []))];
  const seconds = total(
    workers.map((worker) => {
      const own = groups.filter(({ placed }) => placed?.worker === worker);
      const [chunks, pace] = [total(own.map(chunksToCapture)), paceOf(worker)];
      return chunks === null
        ? null
        : countStarts(turnsOf(own)) * pace.start + (chunks * pace.chunk) / membersUsed(worker, own);
    }),
  );
  return seconds === null ? null : { seconds, measured: workers.length > 0 && workers.every(readPace) };
}

export function expectedDuration({ groups, truths, judge, spec }: ReviewPlan): Duration | null {
  const capturing = captureTime(groups);
  const making = total(
    truths.flatMap(({ scenes, plan }) =>
      scenes.flatMap(({ truth, chunks }) => (plan && !truth ? [chunks && chunks * plan.cost.secondsPerChunk] : [])),
    ),
  );
  if (!capturing || making === null) return null;
  // GT whose frames are cut here is made while the arms are captured.
  const overlaps = truths.some(({ plan }) => plan?.cost.tokens);
  // Only the last scene's judging comes on top; the rest overlaps with capture.
  const last = groups.flatMap(({ foreseen }) => foreseen.flat()).at(-1);
  const lastChunks = (last && chunksIn(last.footage, last.scene)) ?? 0;
  const judging = judge?.model
    ? Math.ceil(lastChunks / (spec.maxWorkers ?? DEFAULT_WORKERS)) * ASSUMED_JUDGE_SECONDS
    : 0;
  return {
    ...capturing,
    seconds: (overlaps ? Math.max(capturing.seconds, making) : capturing.seconds + making) + judging,
  };
}

/** The latest run whose spread says what to expect if this change is harmless. A loss brings a spread of its own. */
function comparableRun({ spec, scenes, groups, judge, repeats }: ReviewPlan): ScoredRun | undefined {
  return onSameScenes(scoredRuns(spec, "review", "noise-floor"), scenes).find(({ manifest, result }) => {
    const asksAlike =
      manifest.groups === 1 && groups.every(({ truth }) => requestKey(truth.request) === manifest.truthKey);
    const scoresAlike = manifest.judge?.name === judge?.judge.name && manifest.repeats === repeats;
    const wasHarmless = result.verdict !== "worse" && Math.abs(result.delta ?? 1) < manifest.margin;
    const isOnSameServers = groups.every(({ group }) => [null, refServersKey(group, spec)].includes(manifest.servers));
    return isOnSameServers && asksAlike && scoresAlike && wasHarmless && result.chunkDeviation;
  });
}

export function reach(plan: ReviewPlan): {
  smallestLoss: SmallestLoss | null;
  warnings: string[];
} {
  const { spec, truths, change, groups } = plan;
  const counts = truths.map((need) => total(need.scenes.map(({ chunks }) => chunks)));
  if (counts.length === 0 || counts.includes(null)) return { smallestLoss: null, warnings: [] };
  const [chunks, { margin }] = [Math.min(...counts.map(Number)), change.lead.config];
  const fewest = needsJudge(groups) ? CHUNKS_FOR_A_PASS : FEWEST_WINDOWS;
  const earlier = needsJudge(groups) ? comparableRun(plan) : undefined;
  const deviation = earlier?.result.chunkDeviation;
  const smallestLoss =
    earlier && deviation ? { loss: smallestLossRuledOut(chunks, deviation), from: earlier.name } : null;
  const warning =
    deviation && smallestLoss && smallestLoss.loss > margin
      ? `At the spread of run ${smallestLoss.from}, a pass is unlikely with ${chunks} chunks: it takes about ${Math.max(fewest, chunksToRuleOut(margin, deviation))}. Add scenes.`
      : chunks < fewest && `A pass needs ${fewest} chunks, and these scenes have ${chunks}. Add scenes.`;
  return { smallestLoss, warnings: warning && !spec.noiseFloor ? [warning] : [] };
}

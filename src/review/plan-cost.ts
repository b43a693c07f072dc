// What a review will take: its time, what it sends where, and how small a loss it can rule out.
import { countStarts } from "../core/scheduler.ts";
import { sum } from "../platform/arithmetic.ts";
import { onSameScenes } from "../results/noise-floor.ts";
import { scoredRuns } from "../results/run-folder.ts";
import { FEWEST_WINDOWS } from "../score/answers.ts";
import { chunksToRuleOut, smallestLossRuledOut } from "../score/interval.ts";
import { DEFAULT_WORKERS } from "../spec/defaults.ts";
import { ASSUMED_PACE, readPace } from "../workers/pace.ts";
import { type GroupPlan, needsJudge, type ReviewPlan } from "./plan.ts";
import { turnsOf } from "./turns.ts";

const ASSUMED_DEVIATION = 0.25;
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

/** The smallest loss in combined that this many chunks can rule out. `from` names the run that gave the spread. */
export interface SmallestLoss {
  loss: number;
  from: string | null;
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

/** Of both arms. Null while a video's length is unknown. */
export function chunksToCapture({ pairs }: GroupPlan): number | null {
  return total(pairs.flatMap(({ scene }) => [scene.chunks, scene.chunks]));
}

/** The time that these groups keep their workers busy. */
export function captureTime(groups: GroupPlan[]): Duration | null {
  const workers = [...new Set(groups.flatMap(({ placed }) => placed?.worker ?? []))];
  const seconds = total(
    workers.map((worker) => {
      const own = groups.filter(({ placed }) => placed?.worker === worker);
      const [chunks, pace] = [total(own.map(chunksToCapture)), readPace(worker) ?? worker.simulated ?? ASSUMED_PACE];
      return chunks === null ? null : countStarts(turnsOf(own)) * pace.start + chunks * pace.chunk;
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
  const lastChunks = groups.flatMap(({ pairs }) => pairs).at(-1)?.scene.chunks ?? 0;
  const judging = judge?.model
    ? Math.ceil(lastChunks / (spec.maxWorkers ?? DEFAULT_WORKERS)) * ASSUMED_JUDGE_SECONDS
    : 0;
  return {
    ...capturing,
    seconds: (overlaps ? Math.max(capturing.seconds, making) : capturing.seconds + making) + judging,
  };
}

export function reach({ spec, scenes, truths, change, groups }: ReviewPlan): {
  smallestLoss: SmallestLoss | null;
  warnings: string[];
} {
  const counts = truths.map((need) => total(need.scenes.map(({ chunks }) => chunks)));
  if (counts.length === 0 || counts.includes(null)) return { smallestLoss: null, warnings: [] };
  const [chunks, { margin }] = [Math.min(...counts.map(Number)), change.lead.config];
  if (!needsJudge(groups)) {
    const warning = `A pass needs ${FEWEST_WINDOWS} chunks, and these scenes have ${chunks}. Add scenes.`;
    return { smallestLoss: null, warnings: chunks < FEWEST_WINDOWS ? [warning] : [] };
  }
  const earlier = onSameScenes(scoredRuns(spec, "review", "noise-floor"), scenes).find(
    ({ result }) => result.chunkDeviation,
  );
  const deviation = earlier?.result.chunkDeviation ?? ASSUMED_DEVIATION;
  const smallestLoss = { loss: smallestLossRuledOut(chunks, deviation), from: earlier?.name ?? null };
  const needed = Math.max(CHUNKS_FOR_A_PASS, chunksToRuleOut(margin, deviation));
  const tooFew = chunks < CHUNKS_FOR_A_PASS || smallestLoss.loss > margin;
  const warning = `A pass is unlikely with ${chunks} chunks unless the captions come out nearly alike: it takes about ${needed}. Add scenes.`;
  return { smallestLoss, warnings: tooFew && !spec.noiseFloor ? [warning] : [] };
}

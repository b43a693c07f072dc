import { countStarts, type Schedule } from "../capture/schedule.ts";
import type { ChangeSummary } from "../change/types.ts";
import { sum } from "../platform/arithmetic.ts";
import { redact } from "../platform/secrets.ts";
import { runsOnScenes } from "../results/earlier-runs.ts";
import { resultsRoot } from "../results/run-folder.ts";
import { chunksToRuleOut, smallestLossRuledOut } from "../score/interval.ts";
import type { FoundTruth } from "../truth/find.ts";
import type { TruthCost } from "../truth/types.ts";
import { ASSUMED_PACE, readPace } from "./pace.ts";
import type { Plan } from "./plan.ts";

const ASSUMED_DEVIATION = 0.25;
const ASSUMED_JUDGE_SECONDS = 25;
const SIMULATOR_PACE = { start: 0.1, chunk: 0.03 };
const CHUNKS_FOR_A_PASS = 60;
const OPENAI = "https://api.openai.com";

/** What the reviewer confirms. Holds no secrets. */
export interface PlanSummary {
  stage: "gt" | "capture" | "review";
  noiseFloor: boolean;
  /** The run that is resumed or extended. */
  continues: string | null;
  change: ChangeSummary;
  scenes: { name: string; video: string; chunks: number | null; gt: FoundTruth["from"] | "missing" }[];
  /** The models whose GT is reused, and what making the rest will take. */
  truth: { reusedFrom: string[] } & Partial<Pick<TruthCost, "maker" | "tokens">>;
  repeats: number;
  /** Pairs still to capture. */
  pairs: number;
  target: string | null;
  schedule: Schedule;
  starts: number;
  judge: { name: string; fallback: boolean } | null;
  sent: { host: string; what: string }[];
  /** Null while a video's length is unknown. `measured`: from the last review on this target, not assumed. */
  duration: { seconds: number; measured: boolean } | null;
  margin: number;
  /** The smallest loss in combined that this many chunks can rule out. `from` names the run that gave the spread. */
  smallestLoss: { loss: number; from: string | null } | null;
  unsafe: string[];
  warnings: string[];
}

function total(counts: (number | null)[]): number | null {
  return counts.includes(null) ? null : sum(counts.map(Number));
}

const hostOf = (url: string): string => (URL.canParse(url) ? new URL(url).host : url);

function sentOutside({ options, change, site, truth, judge }: Plan): PlanSummary["sent"] {
  const sent = truth?.cost.sent ? [truth.cost.sent] : [];
  const add = (url: string | undefined | null, what: string): void => {
    if (url && !sent.some((item) => item.host === hostOf(url) && item.what === what))
      sent.push({ host: hostOf(url), what });
  };
  if (site?.kind === "urls") for (const url of [options.refUrl, options.hypUrl]) add(url, "the videos");
  else if (site && site.kind !== "given") {
    for (const arm of Object.values(change.arms)) {
      const { VIA_VLM_ENDPOINT: endpoint, VLM_MODEL_TO_USE: backend } = { ...site.env, ...arm.env };
      add(endpoint || (backend === "openai-compat" ? OPENAI : null), "video frames, for captions");
    }
  }
  if (judge?.host) sent.push({ host: judge.host, what: "the captions, for judging" });
  return sent;
}

function expectedDuration(plan: Plan, starts: number): PlanSummary["duration"] {
  const { site, truth, scenes, pairs, judge, options } = plan;
  const forTruth = total(scenes.flatMap((scene) => (truth && !scene.truth ? [scene.chunks] : [])));
  const chunks = total(pairs.flatMap(({ scene }) => [scene.chunks, scene.chunks]));
  if (chunks === null || forTruth === null) return null;
  const measured = site && readPace(site);
  const pace = measured ?? (site?.kind === "given" ? SIMULATOR_PACE : ASSUMED_PACE);
  // GT whose frames are cut here is made while the arms are captured.
  const [capturing, making] = [
    starts * pace.start + chunks * pace.chunk,
    forTruth * (truth?.cost.secondsPerChunk ?? 0),
  ];
  // Only the last scene's judging comes on top; the rest overlaps with capture.
  const judgeRounds = judge?.model ? Math.ceil((pairs.at(-1)?.scene.chunks ?? 0) / (options.maxWorkers ?? 32)) : 0;
  return {
    seconds:
      (truth?.cost.tokens ? Math.max(capturing, making) : capturing + making) + judgeRounds * ASSUMED_JUDGE_SECONDS,
    measured: !!measured,
  };
}

function reach({ options, scenes, change }: Plan): {
  smallestLoss: PlanSummary["smallestLoss"];
  warning: string | null;
} {
  const chunks = total(scenes.map((scene) => scene.chunks));
  if (chunks === null) return { smallestLoss: null, warning: null };
  const earlier = runsOnScenes(resultsRoot(options), scenes).find(({ result }) => result.chunkDeviation);
  const deviation = earlier?.result.chunkDeviation ?? ASSUMED_DEVIATION;
  const smallestLoss = { loss: smallestLossRuledOut(chunks, deviation), from: earlier?.name ?? null };
  const needed = Math.max(CHUNKS_FOR_A_PASS, chunksToRuleOut(change.config.margin, deviation));
  const tooFew = chunks < CHUNKS_FOR_A_PASS || smallestLoss.loss > change.config.margin;
  const warning = `A pass is unlikely with ${chunks} chunks unless the captions come out nearly alike: it takes about ${needed}. Add scenes.`;
  return { smallestLoss, warning: tooFew && !options.noiseFloor ? warning : null };
}

function foreseenObstacles({ change, site, schedule, options, scenes }: Plan): string[] {
  const unapplied = change.summary.settings.filter(({ status }) => status === "not applied");
  const lacking = scenes.filter(({ truth }) => !truth).map(({ name }) => name);
  return [
    ...unapplied.map(({ name, evidence }) => `${name} will not be applied, so this review cannot pass. ${evidence}`),
    ...(options.noiseFloor ? [] : (site?.obstacles ?? []).map((obstacle) => `${obstacle} This review cannot pass.`)),
    schedule === "two-starts" && !options.noiseFloor
      ? "With two starts the pairs are not back to back, so a pass needs a noise-floor run on the same schedule."
      : [],
    options.stage === "capture" && lacking.length > 0
      ? `There is no ground truth yet for ${lacking.join(", ")}. Run "caption-review gt" with this run's --desc before judging.`
      : [],
  ].flat();
}

export function summarisePlan(plan: Plan): PlanSummary {
  const { options, site, truth, judge } = plan;
  const stage = options.stage ?? "review";
  const starts = countStarts(plan.pairs.length, plan.schedule);
  const { smallestLoss, warning } = stage === "gt" ? { smallestLoss: null, warning: null } : reach(plan);
  return {
    stage,
    noiseFloor: options.noiseFloor ?? false,
    continues: plan.run?.name ?? null,
    change: plan.change.summary,
    scenes: plan.scenes.map(({ name, video, chunks, truth }) => ({
      name,
      video,
      chunks,
      gt: truth?.from ?? "missing",
    })),
    truth: {
      reusedFrom: [...new Set(plan.scenes.flatMap((scene) => scene.truth?.capture.model || []))],
      maker: truth?.cost.maker,
      tokens: truth?.cost.tokens,
    },
    repeats: plan.repeats,
    pairs: plan.pairs.length,
    target: site?.description ?? truth?.cost.maker ?? null,
    schedule: plan.schedule,
    starts,
    judge: judge && { name: judge.judge.name, fallback: judge.fallback },
    sent: sentOutside(plan),
    duration: expectedDuration(plan, starts),
    margin: plan.change.config.margin,
    smallestLoss,
    unsafe: plan.unsafe.map(redact),
    warnings: [...plan.warnings, ...(stage === "gt" ? [] : foreseenObstacles(plan)), ...(warning ? [warning] : [])].map(
      redact,
    ),
  };
}

import type { Schedule } from "../capture/schedule.ts";
import { groupName, wholeSummary } from "../change/summary.ts";
import type { ChangedSetting, ChangeSummary } from "../change/types.ts";
import type { Plan } from "../core/job.ts";
import { countStarts } from "../core/scheduler.ts";
import { sum } from "../platform/arithmetic.ts";
import { contentKey } from "../platform/hash.ts";
import { redact } from "../platform/secrets.ts";
import { unreadObstacles } from "../report/obstacles.ts";
import { nameOption } from "../spec/naming.ts";
import type { FoundTruth } from "../truth/find.ts";
import type { TruthCost } from "../truth/types.ts";
import { memberLines } from "../workers/pool.ts";
import { type GroupPlan, needsJudge, type ReviewPlan, type ReviewStage, STAGES } from "./plan.ts";
import {
  captureTime,
  chunksToCapture,
  type Duration,
  expectedDuration,
  membersUsed,
  reach,
  restOfFootage,
  type Sent,
  type SmallestLoss,
  sentOutside,
} from "./plan-cost.ts";
import { planLines } from "./plan-text.ts";
import { turnsOf } from "./turns.ts";

/** One distinct change, and what capturing it alone would take. */
export interface GroupOutline {
  name: string;
  profile: string | null;
  client: string | null;
  reaches: string[];
  settings: ChangedSetting[];
  target: string | null;
  schedule: Schedule;
  pairs: number;
  starts: number;
  chunks: number | null;
  duration: Duration | null;
}

export interface PlanFacts {
  stage: ReviewStage;
  noiseFloor: boolean;
  /** The run that is resumed or extended. */
  continues: string | null;
  /** Of all groups together. */
  change: ChangeSummary;
  /** Empty when there is nothing to capture. */
  groups: GroupOutline[];
  scenes: { name: string; video: string; chunks: number | null; gt: FoundTruth["from"] | "labels" | "missing" }[];
  /** How many incidents people have labelled in these scenes. Null without labels. */
  labels: { files: string[]; incidents: number; unnamed: string[] } | null;
  /** The models whose GT is reused, and what making the rest will take. */
  truth: { reusedFrom: string[] } & Partial<Pick<TruthCost, "maker" | "tokens">>;
  repeats: number;
  /** Pairs that will be captured whatever the looks show. `starts` and `duration` are theirs too. */
  pairs: number;
  /** What later rounds may add, in both arms. Null where no footage is left for them. */
  rest: { chunks: number; seconds: number } | null;
  target: string | null;
  /** A pool's members, a line each. Empty without a pool. */
  workers: string[];
  /** How many of them repay their start on those pairs. */
  workersUsed: number;
  /** The first group's. */
  schedule: Schedule | null;
  starts: number;
  judge: { name: string; fallback: boolean } | null;
  sent: Sent[];
  /** Null while a video's length is unknown. */
  duration: Duration | null;
  margin: number;
  smallestLoss: SmallestLoss | null;
}

/** What the reviewer confirms. Holds no secrets. */
export type PlanSummary = PlanFacts & Plan;

const distinct = (texts: string[]): string[] => [...new Set(texts.map(redact))];

function outline(plan: GroupPlan): GroupOutline {
  const { profile, client, reaches, settings } = plan.group.summary;
  return {
    ...{ name: groupName(plan.group.summary), profile, client, reaches, settings },
    target: plan.placed?.worker.description ?? null,
    schedule: plan.schedule,
    pairs: plan.foreseen.flat().length,
    starts: countStarts(turnsOf([plan])),
    chunks: chunksToCapture(plan),
    duration: captureTime([plan]),
  };
}

function groupWarnings({ number, group, refusal }: GroupPlan, { spec }: ReviewPlan): string[] {
  const obstacles = group.obstacles.map((obstacle) => `${obstacle} This review cannot pass.`);
  return [
    ...(refusal ? [`Group ${number} cannot be captured, so this review cannot pass. ${refusal.message}`] : []),
    ...(spec.noiseFloor ? [] : obstacles),
  ];
}

/** A server that a review starts has its bus turned off. One that someone else runs keeps it. */
function busWarnings({ groups }: ReviewPlan): string[] {
  const publishes = groups.flatMap(({ group, placed }) =>
    placed?.worker.standing && !placed.worker.vision ? [group.publishes] : [],
  );
  if (publishes.every((known) => known === false)) return [];
  const state = publishes.includes(true)
    ? "The deployment turns these servers' message bus on, so"
    : "If these servers' message bus is on,";
  return [`${state} the review's captions will reach its consumers, and may raise real alerts.`];
}

function foreseenObstacles(plan: ReviewPlan, { change, scenes }: PlanFacts): string[] {
  const unapplied = change.settings.filter(({ status }) => status === "not applied");
  const lacking = STAGES[plan.stage].makesTruth
    ? []
    : scenes.filter(({ gt }) => gt === "missing").map(({ name }) => name);
  const noTruth = `There is no ground truth yet for ${lacking.join(", ")}. Going on with ${nameOption("resume")} makes it.`;
  return [
    ...unapplied.map(({ name, evidence }) => `${name} will not be applied, so this review cannot pass. ${evidence}`),
    ...unreadObstacles(change),
    ...plan.groups.flatMap((group) => groupWarnings(group, plan)),
    ...busWarnings(plan),
    ...(lacking.length > 0 ? [noTruth] : []),
  ];
}

function reasonsForConsent({ groups, spec }: ReviewPlan): string[] {
  return groups.flatMap(({ group, placed }) => {
    if (!placed) return [];
    const runsChange = !spec.noiseFloor || (placed.worker.mayRunWorkingTree && group.serverFiles.length > 0);
    return [...(runsChange ? group.unsafe : []), ...placed.worker.unsafe];
  });
}

function labelFacts({ labels, scenes }: ReviewPlan): PlanFacts["labels"] {
  if (!labels) return null;
  const names = new Set(scenes.map(({ name }) => name));
  const named = new Set(labels.labels.map(({ scene }) => scene));
  const incidents = labels.labels.filter(({ scene, label }) => label !== "" && names.has(scene)).length;
  return { files: labels.files, incidents, unnamed: [...names].filter((name) => !named.has(name)) };
}

function factsOf(plan: ReviewPlan, smallestLoss: SmallestLoss | null): PlanFacts {
  const { spec, stage, truths, judge, change } = plan;
  const groups = plan.groups.map(outline);
  const [first = change.summary, ...others] = plan.groups.map(({ group }) => group.summary);
  const whole = wholeSummary([first, ...others]);
  const costs = truths.flatMap((need) => need.plan?.cost ?? []);
  const tokens = (side: "input" | "output"): number => sum(costs.map((cost) => cost.tokens?.[side] ?? 0));
  const pools = [...new Set(plan.groups.flatMap(({ placed }) => (placed?.worker.members ? placed.worker : [])))];
  const targets = [...new Set(groups.flatMap(({ target }) => target ?? []))];
  return {
    stage,
    noiseFloor: spec.noiseFloor ?? false,
    continues: plan.run?.name ?? null,
    change: spec.noiseFloor ? { ...whole, settings: [], unread: [] } : whole,
    groups,
    scenes: plan.scenes.map(({ name, video }, index) => {
      const needs = truths.flatMap(({ scenes }) => scenes[index] ?? []);
      const wanted = truths.flatMap(({ scenes, isLabelled }) => (isLabelled ? [] : (scenes[index] ?? [])));
      const gt = wanted.every(({ truth }) => truth) ? (wanted[0]?.truth?.from ?? "labels") : undefined;
      return { name, video, chunks: needs[0]?.chunks ?? null, gt: gt ?? "missing" };
    }),
    labels: labelFacts(plan),
    truth: {
      reusedFrom: [
        ...new Set(truths.flatMap(({ scenes }) => scenes.flatMap(({ truth }) => truth?.capture.model || []))),
      ],
      maker: costs[0]?.maker,
      tokens: costs[0]?.tokens && { input: tokens("input"), output: tokens("output") },
    },
    repeats: plan.repeats,
    pairs: sum(groups.map(({ pairs }) => pairs)),
    rest: restOfFootage(plan.groups),
    target: targets.join("; ") || (costs[0]?.maker ?? null),
    workers: pools.flatMap(memberLines),
    workersUsed: sum(pools.map((pool) => membersUsed(pool, plan.groups))),
    schedule: groups[0]?.schedule ?? null,
    starts: countStarts(turnsOf(plan.groups)),
    judge: judge && needsJudge(plan.groups) ? { name: judge.judge.name, fallback: judge.fallback } : null,
    sent: sentOutside(plan),
    duration: expectedDuration(plan),
    margin: change.lead.config.margin,
    smallestLoss,
  };
}

function questionOf({ stage, noiseFloor, continues }: PlanFacts): string {
  if (continues) return `Go on with run ${continues}?`;
  if (noiseFloor) return "Measure the noise floor?";
  return { gt: "Make ground truth?", capture: "Capture REF and HYP?", review: "Review this change?" }[stage];
}

export function summarisePlan(plan: ReviewPlan): PlanSummary {
  const { captures } = STAGES[plan.stage];
  const { smallestLoss, warnings } = captures ? reach(plan) : { smallestLoss: null, warnings: [] };
  const facts = factsOf(plan, smallestLoss);
  const unsafe = distinct(reasonsForConsent(plan));
  const { change, pairs, target, judge, sent } = facts;
  const needs = plan.truths.map(({ request }) => request);
  return {
    ...facts,
    hash: contentKey(
      plan.identity,
      change,
      needs,
      plan.labels,
      plan.scenes,
      pairs,
      target,
      judge,
      sent,
      unsafe,
      ...facts.workers,
    ),
    question: target === null && sent.length === 0 ? null : questionOf(facts),
    lines: planLines(facts).map(redact),
    unsafe,
    warnings: distinct([...plan.warnings, ...(captures ? foreseenObstacles(plan, facts) : []), ...warnings]),
  };
}

// The tests that can call a change worse.
import { sum } from "../platform/arithmetic.ts";
import type { ScoredChunk } from "./chunk.ts";
import { catchesFewer, describeCatches, type TriedIncident } from "./incidents.ts";
import { type Estimate, halfWidth, shownInterval } from "./interval.ts";
import { lossErrorRate } from "./looks.ts";
import { hasMoreFaults } from "./paired.ts";
import { estimateScenes, type NamedScene } from "./scenes.ts";
import { estimateFaultDelta, estimateRecallDelta } from "./totals.ts";
import type { Figure, Grounds, GuardId, Loss, Thresholds } from "./types.ts";
import { capitalised, formatInterval, MEASURE_NAMES, signed } from "./wording.ts";

export interface Sample {
  /** In name order. */
  scenes: NamedScene[];
  /** Without those that a reviewer has accepted. */
  incidents: TriedIncident[];
  thresholds: Thresholds;
  /** Which look at the captions this is; see `looks.ts`. */
  look: number;
}

/** A measure on which a loss counts, with its change. */
export interface Guard {
  id: GuardId;
  name: string;
  estimate: Estimate | null;
  /** Its part of the 5% chance of calling an equal pair worse. */
  errorRate: number;
}

export type Estimates = Record<Figure, Estimate | null>;

/** With the guards' parts, these add up to 5%. Scenes split theirs. */
const ERROR_SHARES = {
  incidents: 0.01,
  falseAlarms: 0.002,
  contradictions: 0.001,
  collapsed: 0.002,
  inventedInteractions: 0.001,
  missedInteractions: 0.001,
  scenes: 0.008,
};
/** In each chunk. Captions differ in their interactions and details all the time. */
const FEWEST_EXTRA = 0.05;
export const ROUNDING = 1e-9;

export function guardsOf({ scenes }: Sample, estimates: Estimates): Record<GuardId, Guard> {
  const axis = (id: Figure & GuardId, errorRate: number): Guard => ({
    id,
    name: MEASURE_NAMES[id],
    estimate: estimates[id],
    errorRate,
  });
  const recall = (id: GuardId, items: "entities" | "events", errorRate: number): Guard => ({
    id,
    name: `recall of ${items}`,
    estimate: estimateRecallDelta(scenes, items),
    errorRate,
  });
  return {
    score: axis("score", 0.014),
    entityF1: axis("entityF1", 0.003),
    eventF1: axis("eventF1", 0.003),
    entityRecall: recall("entityRecall", "entities", 0.002),
    eventRecall: recall("eventRecall", "events", 0.003),
  };
}

export function describeEstimate(estimate: Estimate, samples: number): string {
  const interval = shownInterval(estimate, samples);
  return `${signed(estimate.mean, 3)} (${interval ? `95% interval ${formatInterval(interval)}` : `in ${samples} chunks`})`;
}

/**
 * GT does not list every incident, so an arm that tells more of the true ones also tells more that GT leaves out.
 * Fewer extra false alarms than gained incidents still block a pass, but do not make it worse.
 */
function outnumberGains(chunks: ScoredChunk[], incidents: TriedIncident[]): boolean {
  const extra = sum(chunks.map(({ ref, hyp }) => hyp.falseAlarms - ref.falseAlarms));
  return extra > sum(incidents.map(({ ref, hyp, tries }) => (hyp.caught - ref.caught) / tries));
}

export type FoundLoss = [loss: Loss, reason: string];

export function groundsOf(found: FoundLoss[]): Grounds {
  return { losses: [...new Set(found.map(([loss]) => loss))], moreChunks: 0, statistics: found.map(([, why]) => why) };
}

export function findLosses(sample: Sample, guards: Guard[]): { found: FoundLoss[]; worseScenes: string[] } {
  const { scenes, incidents, look, thresholds } = sample;
  const isLoss = (estimate: Estimate | null, errorRate: number, least = thresholds.noiseFloor): estimate is Estimate =>
    estimate !== null &&
    estimate.mean <= ROUNDING - least &&
    estimate.mean + halfWidth(estimate, lossErrorRate(errorRate, look)) < 0;
  const scored = scenes.filter((scene) => scene.scored.length > 0);
  const chunks = sum(scored.map((scene) => scene.scored.length));
  const found: FoundLoss[] = [];
  if (catchesFewer("hyp", incidents, lossErrorRate(ERROR_SHARES.incidents, look))) {
    found.push(["incidents", `HYP loses incidents beyond chance: ${describeCatches(incidents)}.`]);
  }
  for (const { id, name, estimate, errorRate } of guards) {
    if (isLoss(estimate, errorRate))
      found.push([id, `${capitalised(name)} fell beyond chance: ${describeEstimate(estimate, chunks)}.`]);
  }
  const observed = scenes.flatMap((scene) => scene.observed);
  for (const [fault, name] of [
    ["falseAlarms", "false alarms"],
    ["collapsed", "collapsed captions"],
    ["inventedInteractions", "invented interactions"],
    ["missedInteractions", "missed interactions"],
    ["contradictions", "contradictions of GT"],
  ] as const) {
    // An arm that says more also contradicts more, which is no loss while its scores gain by it.
    if (fault === "contradictions" && guards.some(({ estimate }) => (estimate?.mean ?? 0) >= thresholds.noiseFloor))
      continue;
    const estimate = estimateFaultDelta(scenes, fault);
    const isBeyondChance =
      fault === "falseAlarms"
        ? outnumberGains(observed, incidents) &&
          hasMoreFaults("hyp", observed, fault, lossErrorRate(ERROR_SHARES[fault], look))
        : isLoss(estimate, ERROR_SHARES[fault], fault === "collapsed" ? undefined : FEWEST_EXTRA);
    if (estimate && isBeyondChance)
      found.push([
        fault,
        `HYP has more ${name} than chance explains: ${signed(-100 * estimate.mean, 1)} in 100 chunks.`,
      ]);
  }
  // A lone scene is the total, which has had its test.
  if (scored.length === 1) return { found, worseScenes: found.length > 0 ? scored.map(({ name }) => name) : [] };
  const fallen = estimateScenes(scored).filter(({ estimate }) =>
    isLoss(estimate, ERROR_SHARES.scenes / scored.length, thresholds.margin),
  );
  for (const { name, estimate } of fallen) {
    const own = scored.find((scene) => scene.name === name)?.scored.length ?? 0;
    // Without its interval, since the one in the table rests on this scene alone.
    found.push(["scenes", `Scene ${name} fell beyond chance: ${signed(estimate.mean, 3)} in ${own} chunks.`]);
  }
  return { found, worseScenes: fallen.map(({ name }) => name) };
}

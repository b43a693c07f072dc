import { type ArmScore, NO_COUNTS, type ScoredChunk } from "../../src/score/chunk.ts";
import { sceneChunks } from "../../src/score/totals.ts";
import { DEFAULT_THRESHOLDS, type Verdict } from "../../src/score/types.ts";
import { decide } from "../../src/score/verdict.ts";
import { seeded } from "../support/runs.ts";

export interface Setting {
  chunks: number;
  correlation: number;
  /** Of a chunk's combined delta. */
  deviation: number;
  /** The true change in composite, entity F1 and event F1. */
  shift?: [number, number, number];
  /** How much of their noise the three axes share: 0 makes each √3 times as noisy as combined, 1 as noisy. */
  shared?: number;
  sceneLength?: number;
}

export function armWith(
  composite: number,
  entityF1: number,
  eventF1: number,
  faults: Partial<ArmScore> = {},
): ArmScore {
  const axes = {
    composite,
    entityF1,
    eventF1,
    criticalEventF1: null,
    interactionF1: null,
    combined: (composite + entityF1 + eventF1) / 3,
  };
  return {
    ...axes,
    entities: NO_COUNTS,
    events: NO_COUNTS,
    falseAlarms: 0,
    inventedInteractions: 0,
    missedInteractions: 0,
    contradictions: 0,
    collapsed: 0,
    unreadable: 0,
    collapse: null,
    ...faults,
  };
}

export function chunkWith(id: number, ref: ArmScore, hyp: ArmScore): ScoredChunk {
  return { id, window: null, judged: true, gtCritical: 0, gtInteractions: 0, ref, hyp };
}

export function verdictOn(scenes: ScoredChunk[][], evidence = {}) {
  const named = scenes.map((chunks, index) => ({ name: `scene-${index}`, ...sceneChunks([chunks]) }));
  return decide({
    scenes: named,
    incidents: [],
    look: 0,
    unscored: 0,
    identical: false,
    obstacles: [],
    thresholds: DEFAULT_THRESHOLDS,
    ...evidence,
  });
}

/** A stationary first-order autoregression with deviation 1. */
function correlatedNoise(random: () => number, correlation: number) {
  const normal = () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
  let value = normal();
  return () => {
    value = correlation * value + Math.sqrt(1 - correlation ** 2) * normal();
    return value;
  };
}

const REF = armWith(0.5, 0.5, 0.5);

export function simulateScenes(setting: Setting, random: () => number) {
  const { chunks, correlation, deviation, shift = [0, 0, 0], shared = 0.5, sceneLength = 60 } = setting;
  const scale = deviation / Math.sqrt(shared + (1 - shared) / 3);
  const [common, ...own] = [0, 1, 2, 3].map(() => correlatedNoise(random, correlation));
  const scenes: ScoredChunk[][] = [];
  for (let id = 0; id < chunks; id++) {
    const together = Math.sqrt(shared) * common!();
    const [a, b, c] = own.map(
      (noise, axis) => 0.5 + shift[axis]! + scale * (together + Math.sqrt(1 - shared) * noise()),
    );
    if (id % sceneLength === 0) scenes.push([]);
    scenes.at(-1)!.push(chunkWith(id, REF, armWith(a!, b!, c!)));
  }
  return scenes;
}

/** How often the product's own verdict comes out each way. */
export function verdictRates(setting: Setting, trials: number, seed = 1) {
  const random = seeded(seed);
  const counts: Record<Verdict, number> = { worse: 0, unchanged: 0, improved: 0, inconclusive: 0 };
  for (let trial = 0; trial < trials; trial++) counts[verdictOn(simulateScenes(setting, random)).verdict]++;
  return { worse: counts.worse / trials, pass: (counts.unchanged + counts.improved) / trials };
}

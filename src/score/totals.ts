import type { ArmName } from "../captions/types.ts";
import { type ArmScore, combine, FAULTS, type Fault, meanOfDefined, type ScoredChunk } from "./chunk.ts";
import { type Estimate, estimateMean, mean } from "./interval.ts";
import { AXES, type Axes, type Axis, type Counts, MEASURES, type Measure } from "./types.ts";

/** A scene's chunks in time order. */
export interface SceneChunks {
  /** Each repeat's chunks, judged or not. */
  repeats: ScoredChunk[][];
  /** Judged chunks, averaged over repeats. */
  scored: ScoredChunk[];
  /** All chunks, averaged over repeats. */
  observed: ScoredChunk[];
}

export function perMeasure<T>(value: (measure: Measure) => T): Record<Measure, T> {
  return Object.fromEntries(MEASURES.map((measure) => [measure, value(measure)])) as Record<Measure, T>;
}

function averageCounts(all: Counts[]): Counts {
  const part = (key: keyof Counts): number => mean(all.map((counts) => counts[key]));
  return { tp: part("tp"), fp: part("fp"), fn: part("fn") };
}

function averageArm(scores: ArmScore[]): ArmScore {
  const faults = FAULTS.map((fault) => [fault, mean(scores.map((score) => score[fault]))]);
  return {
    ...perMeasure((measure) => meanOfDefined(scores.map((score) => score[measure]))),
    ...(Object.fromEntries(faults) as Record<Fault, number>),
    entities: averageCounts(scores.map((score) => score.entities)),
    events: averageCounts(scores.map((score) => score.events)),
    collapse: scores.find((score) => score.collapse)?.collapse ?? null,
  };
}

function averageRepeats(repeats: ScoredChunk[][]): ScoredChunk[] {
  if (repeats.length === 1) return repeats.flat();
  const byId = new Map<number, [ScoredChunk, ...ScoredChunk[]]>();
  for (const chunk of repeats.flat()) byId.set(chunk.id, [chunk, ...(byId.get(chunk.id) ?? [])]);
  return [...byId.values()]
    .map((same) => ({
      ...same[0],
      ref: averageArm(same.map(({ ref }) => ref)),
      hyp: averageArm(same.map(({ hyp }) => hyp)),
    }))
    .sort((a, b) => (a.window?.start ?? 0) - (b.window?.start ?? 0) || a.id - b.id);
}

function judgedOnly(chunks: ScoredChunk[]): ScoredChunk[] {
  return chunks.filter(({ judged }) => judged);
}

export function sceneChunks(repeats: ScoredChunk[][]): SceneChunks {
  return { repeats, scored: averageRepeats(repeats.map(judgedOnly)), observed: averageRepeats(repeats) };
}

/** Combined is the mean of the defined axis means, not of the chunks' own combined scores. */
export function sceneAxes(chunks: ScoredChunk[], arm: ArmName): Axes {
  const axes = perMeasure((measure) => meanOfDefined(chunks.map((chunk) => chunk[arm][measure])));
  return { ...axes, combined: combine(axes) };
}

export function weightedAxes(scenes: { weight: number; axes: Axes }[]): Axes {
  return perMeasure((measure) => {
    let [total, weights] = [0, 0];
    for (const { weight, axes } of scenes) {
      const value = axes[measure];
      if (value !== null) [total, weights] = [total + weight * value, weights + weight];
    }
    return weights === 0 ? null : total / weights;
  });
}

export function sampleCount(chunks: ScoredChunk[], measure: Measure): number {
  return chunks.reduce((count, chunk) => count + Number(chunk.ref[measure] !== null), 0);
}

/** One difference a chunk, scaled so that their mean is the scene's delta. Empty where no chunk defines the measure. */
export function differences(chunks: ScoredChunk[], measure: Measure): number[] {
  const candidates: readonly Axis[] = measure === "combined" ? AXES : [measure];
  const axes = candidates
    .map((axis) => ({ axis, defined: sampleCount(chunks, axis) }))
    .filter(({ defined }) => defined > 0);
  if (axes.length === 0) return [];
  return chunks.map(({ ref, hyp }) => {
    let total = 0;
    for (const { axis, defined } of axes) total += (chunks.length / defined) * ((hyp[axis] ?? 0) - (ref[axis] ?? 0));
    return total / axes.length;
  });
}

function estimateOver(
  scenes: SceneChunks[],
  averaged: "scored" | "observed",
  series: (chunks: ScoredChunk[]) => number[],
): Estimate | null {
  const count = Math.max(0, ...scenes.map(({ repeats }) => repeats.length));
  const eachRepeat = Array.from({ length: count > 1 ? count : 0 }, (_, repeat) =>
    scenes.flatMap(({ repeats: { [repeat]: chunks = [] } }) =>
      series(averaged === "scored" ? judgedOnly(chunks) : chunks),
    ),
  );
  const repeatMeans = eachRepeat.filter((values) => values.length > 0).map(mean);
  return estimateMean(
    scenes.flatMap((scene) => series(scene[averaged])),
    repeatMeans,
  );
}

/** HYP minus REF over these scenes, joined in the order given. */
export function estimateDelta(scenes: SceneChunks[], measure: Measure): Estimate | null {
  return estimateOver(scenes, "scored", (chunks) => differences(chunks, measure));
}

/** REF's faults a chunk minus HYP's, so that here too a loss is negative. */
export function estimateFaultDelta(scenes: SceneChunks[], fault: Fault): Estimate | null {
  return estimateOver(scenes, "observed", (chunks) => chunks.map(({ ref, hyp }) => ref[fault] - hyp[fault]));
}

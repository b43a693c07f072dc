import type { ArmName } from "../captions/types.ts";
import { mean } from "../platform/arithmetic.ts";
import { type ArmScore, FAULTS, type Fault, meanOfDefined, type ScoredChunk } from "./chunk.ts";
import { type Estimate, estimateMean } from "./interval.ts";
import { AXES, type Axes, type Axis, type Counts, type Figure, MEASURES, type Measure } from "./types.ts";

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

export function perFigure<T>(value: (figure: Figure) => T): Record<Figure, T> {
  return { score: value("score"), ...perMeasure(value) };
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
  if (repeats.length === 1) return repeats[0] ?? [];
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

export function judgedOnly(chunks: ScoredChunk[]): ScoredChunk[] {
  return chunks.every(({ judged }) => judged) ? chunks : chunks.filter(({ judged }) => judged);
}

export function sceneChunks(repeats: ScoredChunk[][]): SceneChunks {
  return { repeats, scored: averageRepeats(repeats.map(judgedOnly)), observed: averageRepeats(repeats) };
}

/** One axis over a list of chunks. */
interface Column {
  defined: number;
  means: Record<ArmName, number | null>;
  /** HYP minus REF, 0 where undefined, scaled so that the mean over all chunks is the axis's delta. */
  differences: number[];
}

const READERS: Record<Axis, (score: Axes) => number | null> = {
  composite: (score) => score.composite,
  entityF1: (score) => score.entityF1,
  eventF1: (score) => score.eventF1,
  criticalEventF1: (score) => score.criticalEventF1,
  interactionF1: (score) => score.interactionF1,
};

/** An axis with no item in GT or either arm scores 1 for both, which would only water a difference down. */
export function scoreOf(arm: ArmScore, { ref, hyp }: ScoredChunk): number | null {
  if (arm.composite === null) return null;
  const entities = arm.entityF1 !== null && (ref.entities.tp > 0 || ref.entityF1 !== 1 || hyp.entityF1 !== 1);
  const events = arm.eventF1 !== null && (ref.events.tp > 0 || ref.eventF1 !== 1 || hyp.eventF1 !== 1);
  const total = arm.composite + (entities ? Number(arm.entityF1) : 0) + (events ? Number(arm.eventF1) : 0);
  return total / (1 + Number(entities) + Number(events));
}

function column(chunks: ScoredChunk[], read: (score: ArmScore, chunk: ScoredChunk) => number | null): Column {
  let [defined, refTotal, hypTotal] = [0, 0, 0];
  const raw = chunks.map((chunk) => {
    const ref = read(chunk.ref, chunk);
    const hyp = read(chunk.hyp, chunk);
    if (ref === null || hyp === null) return 0;
    defined++;
    refTotal += ref;
    hypTotal += hyp;
    return hyp - ref;
  });
  if (defined === 0) return { defined, means: { ref: null, hyp: null }, differences: [] };
  const differences = defined === chunks.length ? raw : raw.map((value) => (value * chunks.length) / defined);
  return { defined, means: { ref: refTotal / defined, hyp: hypTotal / defined }, differences };
}

const columnsOf = new WeakMap<ScoredChunk[], Record<Figure, Column>>();

/** Combined is the mean of the defined axis means, not of the chunks' own combined scores. */
function columns(chunks: ScoredChunk[]): Record<Figure, Column> {
  const known = columnsOf.get(chunks);
  if (known) return known;
  const axes = AXES.map((axis) => column(chunks, READERS[axis]));
  const defined = axes.filter((axis) => axis.defined > 0);
  const meanOf = (arm: ArmName): number | null => meanOfDefined(axes.map(({ means }) => means[arm]));
  const combined: Column = {
    defined: defined.length > 0 ? chunks.length : 0,
    means: { ref: meanOf("ref"), hyp: meanOf("hyp") },
    differences:
      defined[0]?.differences.map(
        (_, index) => defined.reduce((total, axis) => total + (axis.differences[index] ?? 0), 0) / defined.length,
      ) ?? [],
  };
  const all = {
    score: column(chunks, scoreOf),
    ...perMeasure((measure) => axes[AXES.indexOf(measure as Axis)] ?? combined),
  };
  columnsOf.set(chunks, all);
  return all;
}

export function sceneAxes(chunks: ScoredChunk[], arm: ArmName): Record<Figure, number | null> {
  return perFigure((measure) => columns(chunks)[measure].means[arm]);
}

export function weightedAxes(
  scenes: { weight: number; axes: Record<Figure, number | null> }[],
): Record<Figure, number | null> {
  return perFigure((measure) => {
    let [total, weights] = [0, 0];
    for (const { weight, axes } of scenes) {
      const value = axes[measure];
      if (value !== null) [total, weights] = [total + weight * value, weights + weight];
    }
    return weights === 0 ? null : total / weights;
  });
}

export function sampleCount(chunks: ScoredChunk[], measure: Figure): number {
  return columns(chunks)[measure].defined;
}

/** One difference a chunk, whose mean is the scene's delta. Empty where no chunk defines the measure. */
export function differences(chunks: ScoredChunk[], measure: Figure): number[] {
  return columns(chunks)[measure].differences;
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
  // `concat` copies whole arrays, where `flatMap` goes number by number.
  return estimateMean(([] as number[]).concat(...scenes.map((scene) => series(scene[averaged]))), repeatMeans);
}

/** HYP minus REF over these scenes, joined in the order given. */
export function estimateDelta(scenes: SceneChunks[], measure: Figure): Estimate | null {
  return estimateOver(scenes, "scored", (chunks) => differences(chunks, measure));
}

/** REF's faults a chunk minus HYP's, so that here too a loss is negative. */
export function estimateFaultDelta(scenes: SceneChunks[], fault: Fault): Estimate | null {
  return estimateOver(scenes, "observed", (chunks) => chunks.map(({ ref, hyp }) => ref[fault] - hyp[fault]));
}

/** The change in the share of GT's items that an arm has. F1 alone would let a caption gain by saying less. */
export function estimateRecallDelta(scenes: SceneChunks[], items: "entities" | "events"): Estimate | null {
  return estimateOver(scenes, "scored", (chunks) => {
    const usual = mean(chunks.map(({ ref }) => ref[items].tp + ref[items].fn));
    return usual > 0 ? chunks.map(({ ref, hyp }) => (hyp[items].tp - ref[items].tp) / usual) : [];
  });
}

// The kinds of loss that trials look for: where each is looked for, and how it is measured.
import type { Span } from "../captions/types.ts";
import { mean, sum } from "../platform/arithmetic.ts";
import type { SceneResult } from "../report/scene-result.ts";
import type { Addition } from "../rounds/next-round.ts";
import { chunksAround, overlapOf, shiftedWindows, spread } from "../rounds/segments.ts";
import { startsIn, WHOLE } from "../rounds/spans.ts";
import type { Fault, ScoredChunk } from "../score/chunk.ts";
import { allTries } from "../score/incidents.ts";
import { type Estimate, estimateMean } from "../score/interval.ts";
import { differences } from "../score/totals.ts";
import type { Figure } from "../score/types.ts";
import { counted, MEASURE_NAMES, signed } from "../score/wording.ts";
import { type CutScene, ofRound, type Piece, type Portion, piecesOfRound } from "./sample.ts";

/** A change against REF. A loss is negative. */
export interface Reading extends Estimate {
  samples: number;
  /** Such as `score -0.052`. */
  text: string;
}

export interface Symptom {
  name: string;
  /** The loss that must be told from none. */
  size: number;
  sample(round: number): Addition[];
  /** From the footage of these rounds alone. What was captured for another symptom would bias it. */
  read(scenes: SceneResult[], rounds: number[]): Reading | null;
}

/** Something that each chunk has a change in. */
export interface ChunkMeasure {
  name: string;
  of(scene: SceneResult): { chunks: ScoredChunk[]; changes: number[] };
  describe(change: number): string;
}

export function figureMeasure(figure: Figure): ChunkMeasure {
  const name = MEASURE_NAMES[figure];
  return {
    name,
    of: ({ scored }) => ({ chunks: scored, changes: differences(scored, figure) }),
    describe: (change) => `${name} ${signed(change, 3)}`,
  };
}

function countMeasure(
  name: string,
  chunksOf: "scored" | "observed",
  gain: (chunk: ScoredChunk) => number,
  sign: number,
): ChunkMeasure {
  return {
    name,
    of: (scene) => ({ chunks: scene[chunksOf], changes: scene[chunksOf].map(gain) }),
    describe: (change) => `${name} ${signed(100 * sign * change, 0)} in 100 chunks`,
  };
}

export function faultMeasure(fault: Fault, name: string): ChunkMeasure {
  return countMeasure(name, "observed", ({ ref, hyp }) => ref[fault] - hyp[fault], -1);
}

export function matchMeasure(items: "entities" | "events"): ChunkMeasure {
  return countMeasure(`true ${items}`, "scored", ({ ref, hyp }) => hyp[items].tp - ref[items].tp, 1);
}

/** With fewer, as where scenes are captured whole, the chunks give the spread. */
const FEWEST_PIECES = 8;

/** The pieces lie far apart, so they are independent where their chunks are not. */
export function estimateByPiece(pieces: number[][]): Estimate | null {
  const changes = pieces.flat();
  if (pieces.length < FEWEST_PIECES) return estimateMean(changes);
  const centre = mean(changes);
  const squares = sum(pieces.map((piece) => (sum(piece) - centre * piece.length) ** 2));
  const degreesOfFreedom = pieces.length - 1;
  return {
    mean: centre,
    standardError: Math.sqrt((squares * pieces.length) / degreesOfFreedom) / changes.length,
    degreesOfFreedom,
  };
}

export function chunkSymptom(
  measure: ChunkMeasure,
  pieces: Piece[],
  { size, ...each }: { size: number } & Portion,
): Symptom {
  return {
    name: measure.name,
    size,
    sample: (round) =>
      piecesOfRound(pieces, each, round).map(({ scene, span }) => ({ scene, footage: [span], tries: [] })),
    read(scenes, rounds) {
      const measured = new Map(scenes.map((scene) => [scene.name, measure.of(scene)]));
      const byPiece = [...new Set(rounds.flatMap((round) => piecesOfRound(pieces, each, round)))]
        .map(({ scene, span }) => {
          const { chunks = [], changes = [] } = measured.get(scene) ?? {};
          return changes.filter((_, at) => startsIn(span, chunks[at]?.window ?? null));
        })
        .filter((changes) => changes.length > 0);
      const estimate = estimateByPiece(byPiece);
      return estimate && { ...estimate, samples: byPiece.flat().length, text: measure.describe(estimate.mean) };
    },
  };
}

export interface Incident {
  scene: CutScene;
  time: Span;
}

/** The start of a long incident is enough to show whether it is caught. */
const LONGEST_SECONDS = 20;
const TRIES = { fewest: 2, most: 8 };

/** The share of tries in which these incidents are caught. A round takes about `windows` tries. */
export function incidentSymptom(all: Incident[], { size, windows }: { size: number; windows: number }): Symptom {
  const incidents = spread(all, 0.5).map(({ scene, time: { start, end } }) => ({
    scene,
    time: { start, end: Math.min(end, start + LONGEST_SECONDS) },
  }));
  const count = Math.min(incidents.length, Math.ceil(windows / (TRIES.fewest + 1)));
  const each = Math.min(TRIES.most, Math.max(TRIES.fewest, Math.floor(windows / count) - 1));
  return {
    name: "incidents caught",
    size,
    sample: (round) =>
      ofRound(incidents, count, round).map(({ scene: { name: scene, cutting }, time }, at) => {
        if (!cutting) return { scene, footage: [WHOLE], tries: [] };
        const turn = Math.floor((round * count + at) / incidents.length);
        return {
          scene,
          footage: [chunksAround(time, cutting)],
          tries: ofRound(shiftedWindows(time, cutting), each, turn),
        };
      }),
    read(scenes) {
      const tried = scenes
        .flatMap((scene) => scene.incidents)
        .filter((one) =>
          incidents.some(
            ({ scene, time }) => scene.name === one.scene && (!one.time || overlapOf(one.time, time) >= 0),
          ),
        )
        .map(allTries);
      const [tries = 0, ref = 0, hyp = 0] = (["tries", "ref", "hyp"] as const).map((part) =>
        sum(tried.map((one) => one[part])),
      );
      // Agresti and Caffo's variance, which stays above zero where an arm catches all or none.
      const variance = (caught: number): number => ((caught + 1) * (tries - caught + 1)) / (tries + 2) ** 3;
      if (tries === 0) return null;
      return {
        ...{ mean: (hyp - ref) / tries, standardError: Math.sqrt(variance(ref) + variance(hyp)) },
        ...{ degreesOfFreedom: 2 * tries, samples: tries },
        text: `incidents caught ${ref} → ${counted(hyp, "time")} of ${tries}`,
      };
    },
  };
}

// The footage of trials: short pieces, spread evenly over all scenes and chosen without regard to any score.
import type { Span } from "../captions/types.ts";
import { mean } from "../platform/arithmetic.ts";
import { type Cutting, seedOf, segmentsOf, spread } from "../rounds/segments.ts";
import { secondsIn, WHOLE } from "../rounds/spans.ts";

/** Neighbouring chunks say much the same, so short pieces tell more than a review's segments. */
const PIECE_SECONDS = 20;
const UNKNOWN_CHUNKS = 60;

export interface CutScene {
  name: string;
  videoHash: string;
  chunks: number | null;
  /** Null where it can only be captured whole. */
  cutting: Cutting | null;
}

export interface Portion {
  chunks: number;
  /** Later rounds have twice as many, and take turns on the same two portions, so that the rest stays unseen. */
  doubles?: boolean;
}

export interface Piece {
  scene: string;
  span: Span;
  chunks: number;
}

/** However many are taken from the front, they stand for all the footage. */
export function piecesOf(scenes: CutScene[]): Piece[] {
  const inOrder = scenes.flatMap(({ name: scene, chunks, cutting }): Piece[] => {
    if (!cutting) return [{ scene, span: WHOLE, chunks: chunks ?? UNKNOWN_CHUNKS }];
    const all = chunks ?? cutting.seconds / cutting.step;
    return segmentsOf(cutting, 0, PIECE_SECONDS)
      .sort((a, b) => a.start - b.start)
      .map((span) => ({ scene, span, chunks: (all * secondsIn([span], cutting.seconds)) / cutting.seconds }));
  });
  // From a fixed start, the even steps would meet the same phase of anything that recurs.
  return spread(inOrder, seedOf(scenes.map(({ videoHash }) => videoHash).join()));
}

/** The `count` items of a round, counted from 0. When all have had their turn, it begins again. */
export function ofRound<Item>(items: Item[], count: number, round: number): Item[] {
  const size = Math.min(count, items.length);
  return Array.from({ length: size }, (_, at) => items[(round * size + at) % items.length] as Item);
}

export function piecesOfRound(pieces: Piece[], { chunks, doubles }: Portion, round: number): Piece[] {
  const count = Math.ceil(chunks / mean(pieces.map((piece) => piece.chunks)));
  const first = 1 + 2 * ((round - 1) % 2);
  const turns = doubles && round > 0 ? [first, first + 1] : [round];
  return [...new Set(turns.flatMap((turn) => ofRound(pieces, count, turn)))];
}

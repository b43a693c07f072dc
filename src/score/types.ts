export const AXES = ["composite", "entityF1", "eventF1", "criticalEventF1", "interactionF1"] as const;
export type Axis = (typeof AXES)[number];
export type Measure = Axis | "combined";
export const MEASURES: readonly Measure[] = ["combined", ...AXES];

/** The verdict rests on `score`: the mean of composite, entity F1 and event F1, less an axis that all three captions leave empty. */
export type Figure = Measure | "score";

/** Null where an axis is undefined, as critical-event F1 is when GT has no critical event. */
export type Axes = Record<Measure, number | null>;
export type Interval = [low: number, high: number];
export type Verdict = "worse" | "unchanged" | "improved" | "inconclusive";

export interface Counts {
  tp: number;
  fp: number;
  fn: number;
}

export type GuardId = "score" | "entityF1" | "eventF1" | "entityRecall" | "eventRecall";

/** A test that can call a change worse. */
export type Loss =
  | GuardId
  | "incidents"
  | "falseAlarms"
  | "collapsed"
  | "inventedInteractions"
  | "missedInteractions"
  | "contradictions"
  | "scenes"
  | "delay";

/** What the measures say, apart from all else that a verdict rests on. */
export interface Grounds {
  /** The tests that found a loss beyond chance. */
  losses: Loss[];
  /** Where a loss is neither shown nor ruled out, about how many more chunks would settle it. Otherwise 0. */
  moreChunks: number;
  /** Those of the verdict's reasons that say this, with their statistics. */
  statistics: string[];
}

export interface Thresholds {
  /** The loss in the score that `unchanged` rules out. */
  margin: number;
  /** Smaller differences are never called worse or improved. */
  noiseFloor: number;
}

export const DEFAULT_THRESHOLDS: Thresholds = { margin: 0.03, noiseFloor: 0.01 };

/** A chunk that stands in the way of a pass until a reviewer accepts it. */
export interface BlockingChunk {
  scene: string;
  chunk: number;
  cause: string;
  accepted: boolean;
}

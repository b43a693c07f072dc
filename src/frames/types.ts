/** The frames that the model saw for one chunk. */
export interface ChunkFrames {
  count: number | null;
  /** Video seconds, ascending. */
  times: number[] | null;
  /** `inferred` times are worked out for uniform sampling, not read from a log. */
  timesFrom: "log" | "caption file" | "inferred" | null;
  motionLevel: string | null;
  /** The 1-based log line of the count. */
  countLine: number | null;
  /** The 1-based log line of each time. */
  timeLines: number[] | null;
}

/** Equal counts do not prove equal frames, so the two are told apart. */
export interface FrameComparison {
  result: "same frames" | "same counts" | "different" | "unknown";
  differingChunks: number[];
}

/** Over the `chunks` whose count is known. `imageMode` counts chunks of exactly one frame. */
export interface FrameTotals {
  mean: number;
  imageMode: number;
  chunks: number;
}

/** What is known of the frames that one arm saw in one scene. */
export interface ArmFrames {
  byChunk: Map<number, ChunkFrames>;
  /** Every known count. When `ordered` is false they came from the log without their chunks. */
  counts: number[];
  ordered: boolean;
}

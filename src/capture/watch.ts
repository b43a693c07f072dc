/** Seconds. */
export interface Timeouts {
  /** For a starting server whose log has gone quiet. */
  start: number;
  /** Between two chunks of one video. */
  stall: number;
}

export const DEFAULT_TIMEOUTS: Timeouts = { start: 1200, stall: 600 };

/** How a wait on a server is cancelled, limited and reported. */
export interface Watch {
  signal: AbortSignal;
  timeouts: Timeouts;
  say(message: string): void;
  warn(message: string): void;
  /** Told when a starting server begins to wait for a GPU, and when it has one. */
  onWaiting?(lacksGpu: boolean): void;
}

import type { Log } from "./log.ts";
import type { CaptionRequest } from "./requests.ts";
import type { Settings } from "./settings.ts";
import type { Timeline } from "./timeline.ts";

export interface Asset {
  id: string;
  path: string;
  bytes: number;
  /** Registered by a path on the server, not uploaded. */
  byPath: boolean;
  timeline: Timeline;
  requestsRunning: number;
  deletesToRefuse: number;
}

/** One server process. */
export interface ServerState {
  settings: Settings;
  log: Log;
  /** Aborted when the process ends. */
  signal: AbortSignal;
  assets: Map<string, Asset>;
  requests: CaptionRequest[];
  cachedPrefixes: Set<string>;
  /** Requests share one GPU. In the milliseconds of `performance.now`. */
  busyUntil: number;
  /** In Unix seconds. */
  startedAt: number;
  backendDied: boolean;
}

import type { Watch } from "../capture/watch.ts";
import type { JobContext } from "../core/job.ts";
import type { UserError } from "../platform/errors.ts";
import type { Spec } from "../spec/options.ts";
import type { Worker } from "../workers/worker.ts";
import type { StoredTruth } from "./store.ts";

export type StartSimulator = (model?: string) => Promise<{ url: string; stop(): Promise<void> }>;

/** From flags, user settings or the environment; never from the repository under review. */
export interface TruthOptions {
  gtUrl?: Spec["gtUrl"];
  gtModel?: string;
  gtEndpoint?: string;
  gtFrames?: number;
  refreshGt?: boolean;
  /** Starts a stand-in server that makes it up. Used unless a server or an endpoint is named. */
  gtSimulator?: StartSimulator;
}

export interface TruthScene {
  name: string;
  video: string;
  videoHash: string;
  /** Its length, where that is known. */
  seconds?: number | null;
}

export interface TruthJob<Scene extends TruthScene> {
  job: JobContext;
  spec: Spec;
  /** Cancels, limits and reports the work on a scene, or without one, the work as a whole. */
  watch(scene?: Scene): Watch;
  /** Once this is aborted nothing more is asked for, but replies on their way are still awaited and kept. */
  windDown?: AbortSignal;
  /** Other work may start: the model is not turning the frames down, and does not run on the arms' GPU. */
  onUnderWay?(): void;
  onProgress(scene: Scene, chunksDone: number): void;
  /** Called once the scene's ground truth is in the store. */
  onScene(scene: Scene, truth: StoredTruth): void;
}

/** What making ground truth will take. Holds no secrets. */
export interface TruthCost {
  /** Who makes it, in words. */
  maker: string;
  sent: { host: string; what: string } | null;
  /** An estimate. Null where the frames are not cut here. */
  tokens: { input: number; output: number } | null;
  /** An assumption. */
  secondsPerChunk: number;
}

export interface TruthPlan<Scene extends TruthScene> {
  cost: TruthCost;
  /** Why the work cannot start, though its cost is known. */
  obstacle: UserError | null;
  /** The scenes that are left out because their videos cannot be read. */
  unreadable: Map<Scene, UserError>;
  /** A server that no other review may use meanwhile. */
  worker: Worker | null;
  /** Gives the scenes whose videos only now turn out to be unreadable. */
  make(job: TruthJob<Scene>): Promise<Map<Scene, UserError>>;
}

export function isSimulated({ gtSimulator, gtUrl, gtEndpoint }: TruthOptions): boolean {
  return Boolean(gtSimulator && !gtUrl && !gtEndpoint);
}

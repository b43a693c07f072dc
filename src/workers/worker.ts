import type { ArmName } from "../captions/types.ts";
import type { Target } from "../capture/target.ts";
import type { ArmSettings, ChangedSetting, Group } from "../change/types.ts";
import type { UserError } from "../platform/errors.ts";
import type { Check } from "../platform/findings.ts";
import type { Spec } from "../spec/options.ts";

/** Seconds. */
export interface Pace {
  start: number;
  chunk: number;
}

/** Finds a worker again after a crash. Holds no secrets. */
export interface WorkerAddress {
  kind: string;
  engine: string;
  name: string;
}

/**
 * A place that runs one server at a time, and cleans up after itself. It leaves out what does not apply to it.
 *
 * A kind with several such places makes a Worker of each and gives `poolOf(members)`. The scheduler takes members on
 * as the work repays their start, so some may never be touched. For each it calls `acquire`, then `target.stop` and
 * `target.start` for every server, and at the end `target.stop` and `release`. Members do this side by side.
 *
 * - No GPU yet: return from `target.start` at once, and give the cause in `Server.waiting`. Progress shows it. When
 *   the others have taken the work, the start's signal is aborted and `target.stop` is called. It may be started again.
 * - Lost (a pod deleted, a host gone): throw `WorkerLost` from `acquire`, `target.start`, `Server.url` or
 *   `Server.ending`, which is asked after every failed capture. The member is dropped, and its work is done elsewhere.
 * - A server that crashed, stalled or did not start may be the configuration's fault. Say how in `Server.ending`. The
 *   member is dropped and one other gets the work; if that fails too, so does the work.
 */
export interface Worker {
  /** A member's tells it from the others, and is short, since progress shows it. */
  description: string;
  /** Set by `poolOf`. Of a pool, only the members are acquired, started and released. */
  members?: Worker[];
  /** Why a pool goes on without this member, where the plan shows that already. */
  problem?: UserError;
  /** What it shares with other members. That is acquired before the first of them, and released after the last. */
  host?: Worker;
  target: Target;
  /** One name for each server that no other review may use meanwhile. */
  locks: string[];
  /** Each reason why using it needs explicit consent. */
  unsafe: string[];
  /** Set where someone else has started the servers, which then run side by side and keep their message bus. */
  standing?: { urls: string[]; isOneServer: boolean };
  /** Set where the servers are not RT-VLM, and get frames that are cut here. It knows which settings that applies. */
  vision?: {
    statusOf(
      setting: ChangedSetting,
      arms: Record<ArmName, ArmSettings>,
    ): Pick<ChangedSetting, "status" | "evidence"> | null;
  };
  /** Set where no real model is called, with the pace that it has instead. */
  simulated?: Pace;
  /** The variables that a server has there of its own, where they can be seen. */
  env?: Record<string, string>;
  /** Why it cannot run this group. */
  refuses?(group: Group): UserError | null;
  /** What it does with a changed image, mount or the like. Without this, such a setting is not applied. */
  serviceStatus?(setting: ChangedSetting, group: Group): Pick<ChangedSetting, "status" | "evidence"> | null;
  /** Whether each arm runs its own revision of this file of the server's. */
  runsEachRevision?(file: string): boolean;
  /** Even REF may mount or build the working tree's code there. */
  mayRunWorkingTree?: boolean;
  /** Clears what a crashed review left and sets aside whatever else runs there. */
  acquire?(signal: AbortSignal): Promise<void>;
  /**
   * Set where a lost member can have another GPU, as in a cluster. Called after `target.stop`, to forget the node that
   * it was pinned to. It then counts as a new member, twice at most, and keeps none of its unfinished work.
   */
  renew?(): void;
  /** Puts back what this review, or a crashed one before it, set aside. */
  release?(): Promise<void>;
  address?: WorkerAddress;
}

/** What each folder of `workers/` exports from its `worker.ts`. */
export interface WorkerKind {
  /** Looks and changes nothing. Null where the spec does not ask for this kind; an error passes the groups on. */
  open(spec: Spec, groups: Group[]): Promise<Worker | UserError | null>;
  /**
   * Doctor's checks, in place of those of a Docker engine. Asked where `--target` names this kind. Changes nothing, and
   * makes each with `check`, which turns an error into a failed check.
   */
  examine?(spec: Spec, group: Group, signal: AbortSignal): Promise<Check[]>;
  /** Puts right what a crashed review left. Called for each member's address. */
  recover?(address: WorkerAddress): Promise<void>;
}

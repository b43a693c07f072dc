import type { ArmName } from "../captions/types.ts";
import type { Target } from "../capture/target.ts";
import type { ArmSettings, ChangedSetting, Group } from "../change/types.ts";
import type { UserError } from "../platform/errors.ts";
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

/** A place that runs one server at a time, and cleans up after itself. It leaves out what does not apply to it. */
export interface Worker {
  description: string;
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
  acquire?(): Promise<void>;
  /** Puts back what this review, or a crashed one before it, set aside. */
  release?(): Promise<void>;
  address?: WorkerAddress;
}

/** What each folder of `workers/` exports from its `worker.ts`. */
export interface WorkerKind {
  /** Looks and changes nothing. Null where the spec does not ask for this kind; an error passes the groups on. */
  open(spec: Spec, groups: Group[]): Promise<Worker | UserError | null>;
  /** Puts right what a crashed review left. */
  recover?(address: WorkerAddress): Promise<void>;
}

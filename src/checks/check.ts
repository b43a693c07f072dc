import type { Group } from "../change/types.ts";
import type { JobContext } from "../core/job.ts";
import type { ChosenJudge } from "../judge/choose.ts";
import type { RunFolder } from "../results/layout.ts";
import type { CheckResult } from "../results/records.ts";
import type { Spec } from "../spec/options.ts";

export interface CheckContext {
  /** One group's folder. The caller holds the run's lock. */
  run: RunFolder;
  config: Pick<Group["config"], "queries">;
  spec: Spec;
  judge: Pick<ChosenJudge, "judge" | "fallback">;
  job: JobContext;
}

/** One check at work on one pair of arms. */
export interface Checking {
  /** Called whenever more has been captured, for a check that works alongside the capture. */
  onCaptured?(): void;
  /** Resolves once it has dealt with all that has been captured. False if it has failed. */
  catchUp?(): Promise<boolean>;
  /** Called once the capture is complete. A result is stored for the report. */
  finish(): Promise<CheckResult | null>;
  /** Called once every check has finished, for one that needs the scores. */
  conclude?(): Promise<void>;
  /** Called instead when the capture fails. Nothing may be written once it has resolved. */
  abandon?(): Promise<void>;
}

export type Check = (context: CheckContext) => Checking;

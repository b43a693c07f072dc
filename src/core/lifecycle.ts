// The one way from a spec to a result: plan, consent, lock, work, status.
import { describeError } from "../platform/errors.ts";
import { redact } from "../platform/secrets.ts";
import type { RunFolder } from "../results/layout.ts";
import { type Manifest, updateManifest } from "../results/manifest.ts";
import { withRunLock } from "../results/run-folder.ts";
import type { Spec } from "../spec/options.ts";
import { agreeOn } from "./consent.ts";
import type { JobContext, Plan } from "./job.ts";

/** Work on a run. */
export interface RunWork<Result> {
  /** Gives the run to go on with, or claims a new folder. Called once the plan has consent. */
  claimRun(): RunFolder;
  /** What the run says of itself from the start. */
  manifest: Partial<Manifest>;
  /** For a stage after which the run still has no result. */
  leavesUnfinished?: boolean;
  work(run: RunFolder, job: JobContext): Promise<Result>;
}

/** A job that has been worked out and not yet started. Work that is done already, or needs no run, has only `start`. */
export interface Prepared<Result, Shown extends Plan = Plan> {
  plan: Shown;
  start: RunWork<Result> | ((job: JobContext) => Promise<Result>);
}

/** Is the run's one writer while the work goes on, and records how it ended. */
export function inRun<Result>(
  { claimRun, manifest, leavesUnfinished, work }: RunWork<Result>,
  job: JobContext,
): Promise<Result> {
  const run = claimRun();
  return withRunLock(run, async () => {
    updateManifest(run, { ...manifest, status: "running", failure: null });
    try {
      const result = await work(run, job);
      updateManifest(run, { status: leavesUnfinished ? "captured" : "finished" });
      return result;
    } catch (error) {
      const ending = job.signal.aborted
        ? { status: "stopped" as const }
        : { status: "failed" as const, failure: redact(describeError(error)) };
      // On a full disk this fails too. A run that says "running" and has no lock reads as stopped.
      await Promise.resolve()
        .then(() => updateManifest(run, ending))
        .catch(() => {});
      throw error;
    }
  });
}

export function start<Result>(prepared: Prepared<Result>, job: JobContext): Promise<Result> {
  return typeof prepared.start === "function" ? prepared.start(job) : inRun(prepared.start, job);
}

/** Gives only the plan under `--plan`. */
export async function perform<Result, Shown extends Plan>(
  prepare: (spec: Spec) => Promise<Prepared<Result, Shown>>,
  spec: Spec,
  job: JobContext,
): Promise<{ plan: Shown; result?: Result }> {
  if (spec.plan) return { plan: (await prepare(spec)).plan };
  const prepared = await agreeOn(() => prepare(spec), spec, job);
  return { plan: prepared.plan, result: await start(prepared, job) };
}

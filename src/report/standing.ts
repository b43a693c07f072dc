// Whether a run's verdict holds, and the one wording of that for every surface. Also used by the views.
import type { Manifest } from "../results/manifest-schema.ts";
import type { Verdict } from "../score/types.ts";
import { capitalised, counted } from "../score/wording.ts";

/** All that decides a heading. */
export interface RunState {
  /** Null for a folder made by the reference scripts. */
  kind: Manifest["kind"] | null;
  status: Manifest["status"];
  /** Why the run failed. */
  failure: string | null;
  /** How many scenes have all their captions and scores, in every group. */
  progress: { done: number; of: number };
  /** What has changed in the repository since the run, in sentences. Empty for a fresh run. */
  stale: string[];
  /** What the scores say, whether or not that holds. */
  measured: Verdict;
  /** The change reaches no server. */
  nothingToReview: boolean;
  /** The run's own judge, where the scores are another's. */
  ownJudge: string | null;
}

export interface Standing extends RunState {
  /** "Worse", "Stale, was unchanged", "Stopped, 1 of 2 scenes", "Noise floor". Show this, never the verdict alone. */
  heading: string;
  /** Why the heading is not a plain verdict, and what to do. */
  caveat: string | null;
}

export function isPass(verdict: Verdict): boolean {
  return verdict === "unchanged" || verdict === "improved";
}

/** Whether the scores speak for the change as it is now. */
export function holds({ status, stale }: Pick<RunState, "status" | "stale">): boolean {
  return status === "finished" && stale.length === 0;
}

/** A pass that does not hold is no pass. A loss stands until a new run clears it. */
export function verdictThatHolds(state: Pick<RunState, "status" | "stale">, measured: Verdict): Verdict {
  return isPass(measured) && !holds(state) ? "inconclusive" : measured;
}

/** The verdict whose colour and icon a heading gets. Null where it gives none on the change. */
export function toneOf(state: RunState): Verdict | null {
  return holds(state) && state.kind !== "noise-floor" ? state.measured : null;
}

export function headingOf(state: RunState): string {
  const { kind, status, progress, stale, measured, nothingToReview, ownJudge } = state;
  const { done, of } = progress;
  const scenes = of > 0 ? `, ${done} of ${counted(of, "scene")}${done === of ? " captured" : ""}` : "";
  const unfinished = {
    running: `running${scenes}`,
    stopped: `stopped${scenes}`,
    failed: `stopped${scenes}`,
    captured: done === 0 ? "ground truth only" : "captured, not judged",
    finished: null,
  }[status];
  if (kind === "noise-floor") return unfinished ? `Noise floor, ${unfinished}` : "Noise floor";
  if (unfinished) return capitalised(stale.length > 0 ? `${unfinished}, and stale` : unfinished);
  const verdict = nothingToReview ? "nothing to review" : measured;
  const judged = ownJudge ? `${verdict} by a second judge` : verdict;
  return stale.length > 0 ? `Stale, was ${judged}` : capitalised(judged);
}

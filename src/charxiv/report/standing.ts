import { readCheckout, staleness } from "../../change/stale.ts";
import { mayRunGit } from "../../report/run-state.ts";
import { headingOf, holds, type RunState, verdictThatHolds } from "../../report/standing.ts";
import { readManifest } from "../../results/manifest.ts";
import { statusOf } from "../../results/run-folder.ts";
import type { ChartRun } from "../run/chart-run.ts";
import type { ChartReport } from "./types.ts";

/** A stored check's report as it may be shown: no pass unless it is finished and fresh. */
export async function withChartStanding(
  check: ChartRun,
  report: ChartReport,
  knownStale?: string[],
): Promise<ChartReport> {
  const manifest = readManifest(check);
  const change = manifest?.change;
  const checkoutOf = change && mayRunGit(check, change.repository) ? readCheckout : undefined;
  const state: RunState = {
    ...{ kind: "charts", failure: manifest?.failure ?? null, progress: { done: 0, of: 0 } },
    ...{ measured: report.verdict ?? "inconclusive", nothingToReview: false, ownJudge: null },
    status: manifest ? statusOf(check, manifest) : "finished",
    stale: knownStale ?? (change ? await staleness(change, checkoutOf) : []),
  };
  if (holds(state)) return report;
  const stopped = state.status !== "finished";
  return {
    ...report,
    heading: headingOf(state),
    verdict: report.verdict && verdictThatHolds(state, report.verdict),
    holds: false,
    canRetry: stopped && state.stale.length === 0,
    gaps: [...(state.failure ? [state.failure] : []), ...state.stale, ...report.gaps],
    subsets: report.subsets.map(({ comparison, ...subset }) => ({
      ...subset,
      comparison: comparison && { ...comparison, verdict: verdictThatHolds(state, comparison.verdict) },
    })),
  };
}

import type { JobContext } from "../../core/job.ts";
import { sum } from "../../platform/arithmetic.ts";
import { checkResult } from "../../results/records.ts";
import { formatInterval, signed } from "../../score/wording.ts";
import type { ChartReport } from "../report/types.ts";
import type { ChartRun } from "./chart-run.ts";

const OWN_WORDING = "The CharXiv prompts are our own wording, so its scores may differ from the leaderboard's.";

/** Stores what a review of the same change shows of this check. */
export function storeResult(check: ChartRun, { verdict, subsets: parts }: ChartReport, job: JobContext): void {
  const { change } = check.read();
  if (!verdict || !change) return;
  const subsets = parts.flatMap(({ name, questions, ref, hyp, comparison }) => {
    if (!hyp || !comparison) return [];
    const { delta, interval, fixed, broken, verdict } = comparison;
    return { name, questions, ref: ref.score, hyp: hyp.score, delta, interval, fixed, broken, verdict };
  });
  const samples = sum(subsets.map(({ questions }) => questions));
  // A quick look must not wipe out what a larger check found.
  if (samples < (checkResult.read(check)?.samples ?? 0)) {
    job.emit({
      type: "warning",
      message: `Run ${check.parent.name} keeps the result of its larger chart check.`,
    });
    return;
  }
  const lines = subsets.map(({ name, ref, hyp, delta, interval, fixed, broken, verdict }) => {
    const points = `${signed(delta, 2)} points (interval ${formatInterval(interval, 2)})`;
    return `CharXiv ${name}: ${verdict}, ${ref.toFixed(2)} → ${hyp.toFixed(2)}, ${points}, ${fixed} fixed and ${broken} broken.`;
  });
  checkResult.write(check, {
    check: "charts",
    change,
    verdict,
    samples,
    lines: [...lines, OWN_WORDING],
    losses: [],
    details: { verdict, subsets },
  });
}

import type { JobContext } from "../../core/job.ts";
import { sum } from "../../platform/arithmetic.ts";
import { describeError } from "../../platform/errors.ts";
import { checksOfFormat1 } from "../../results/format-1.ts";
import type { RunFolder } from "../../results/layout.ts";
import { readManifest } from "../../results/manifest.ts";
import { checkResult } from "../../results/records.ts";
import { isRunning, withRunLock } from "../../results/run-folder.ts";
import { formatInterval, signed } from "../../score/wording.ts";
import type { ChartReport } from "../report/types.ts";
import type { ChartRun } from "./chart-run.ts";

const OWN_WORDING = "The CharXiv prompts are our own wording, so its scores may differ from the leaderboard's.";

/** Its summary and its entry in lists would otherwise keep a pass that the check has ruled out. */
async function updateReview(review: RunFolder, job: JobContext): Promise<void> {
  if (readManifest(review)?.status !== "finished" || isRunning(review)) return;
  const { writeTables } = await import("../../review/table.ts");
  await withRunLock(review, () => writeTables(review)).catch((error) =>
    job.emit({
      type: "warning",
      message: `The summary of run ${review.name} lacks this check. ${describeError(error)}`,
    }),
  );
}

/** Stores what a review of the same change shows of this check. */
export async function storeResult(
  check: ChartRun,
  { verdict, subsets: parts }: ChartReport,
  job: JobContext,
): Promise<void> {
  const { change } = check.read();
  // Release 0.1.0 stored no key, and copied the result into the review instead.
  const isInReview = change !== null || checksOfFormat1(check.parent).some(({ folder }) => folder === check.path);
  if (!verdict || !isInReview) return;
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
  await updateReview(check.parent, job);
}

import type { ChangeSummary } from "../../change/types.ts";
import { describeError, UserError } from "../../platform/errors.ts";
import { contentKey } from "../../platform/hash.ts";
import { RunFolder } from "../../results/layout.ts";
import { readManifest } from "../../results/manifest.ts";
import { chartCheck } from "../../results/records.ts";
import { listRuns, namedRun, type RunChoice, resultsRoot, withRunLock } from "../../results/run-folder.ts";
import type { ChartCheck } from "../../results/types.ts";
import type { JobContext } from "../../review/progress.ts";
import type { ChartReport } from "../report/types.ts";

function changeKey({ repository, baseCommit, profile, files, settings }: ChangeSummary): string {
  return contentKey(
    repository,
    baseCommit,
    profile,
    files.map(({ path, hash }) => [path, hash]),
    settings.map(({ name, ref, hyp }) => [name, ref, hyp]),
  );
}

function isReviewOf(run: RunFolder, change: ChangeSummary): boolean {
  try {
    const manifest = readManifest(run);
    return manifest?.kind === "review" && manifest.change !== null && changeKey(manifest.change) === changeKey(change);
  } catch {
    // Someone else's damaged run is no reason to stop this one.
    return false;
  }
}

/** The review that a check of this change joins: the run that `desc` names, or the latest of the same change. */
export function findReview(choice: RunChoice, change: ChangeSummary): RunFolder | null {
  const named = choice.desc ? namedRun({ ...choice, desc: choice.desc }) : null;
  if (named?.exists()) {
    if (!readManifest(named)?.change || isReviewOf(named, change)) return named;
    throw new UserError(`Run ${named.name} reviewed another change than this one.`, "Give another --desc, or none.");
  }
  // With no changed setting, nothing shows that two runs used the same pair of servers.
  if (change.settings.length === 0) return null;
  return listRuns(resultsRoot(choice)).find((run) => isReviewOf(run, change)) ?? null;
}

function questionCount({ subsets }: ChartCheck): number {
  return subsets.reduce((total, { questions }) => total + questions, 0);
}

/** Stores the check with the review, and writes that review's report anew. */
export async function joinReview(
  path: string,
  { folder, verdict, subsets }: ChartReport,
  job: JobContext,
): Promise<void> {
  const review = new RunFolder(path);
  if (!folder || !verdict || !review.exists()) return;
  const check: ChartCheck = {
    folder,
    verdict,
    subsets: subsets.flatMap(({ name, questions, ref, hyp, comparison }) => {
      if (!hyp || !comparison) return [];
      const { delta, interval, fixed, broken } = comparison;
      return {
        name,
        questions,
        ref: ref.score,
        hyp: hyp.score,
        delta,
        interval,
        fixed,
        broken,
        verdict: comparison.verdict,
      };
    }),
  };
  try {
    const shown = chartCheck.read(review);
    // A quick look must not wipe out what a larger check found.
    if (shown && questionCount(shown) > questionCount(check)) {
      return job.emit({ type: "warning", message: `Review ${review.name} keeps its larger chart check.` });
    }
    const { writeTables } = await import("../../review/table.ts");
    await withRunLock(review, async () => {
      chartCheck.write(review, check);
      await writeTables(review);
    });
    job.emit({ type: "step", stage: "charxiv", message: `Added to the report of review ${review.name}` });
  } catch (error) {
    const message = `The report of review ${review.name} was not updated; "charxiv grade" tries again. ${describeError(error)}`;
    job.emit({ type: "warning", message });
  }
}

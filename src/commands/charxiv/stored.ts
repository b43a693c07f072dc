import { existsSync } from "node:fs";
import { downloadedData, readChartSet } from "../../charxiv/data/chart-set.ts";
import { openCheck, reportOnFiles } from "../../charxiv/report/open-check.ts";
import { withChartStanding } from "../../charxiv/report/standing.ts";
import { ChartRun } from "../../charxiv/run/chart-run.ts";
import type { ChartSet } from "../../charxiv/types.ts";
import { refuseFallback } from "../../judge/fallback.ts";
import { UserError } from "../../platform/errors.ts";
import { namedRun, resultsRoot, runsStartedAs } from "../../results/run-folder.ts";
import { nameOption } from "../../spec/naming.ts";
import type { Spec } from "../../spec/options.ts";
import type { Action } from "../outcome.ts";
import { showChartReport } from "./show.ts";

function latestCheckOf(choice: Spec & { desc: string }): ChartRun {
  const checks = runsStartedAs(choice).map(({ path }) => ChartRun.at(path));
  return checks.find((check) => check.exists()) ?? ChartRun.at(namedRun(choice).path);
}

function storedCheck(spec: Spec): ChartRun {
  const check = spec.desc ? latestCheckOf({ ...spec, desc: spec.desc }) : ChartRun.list(spec)[0];
  if (check) return check;
  throw new UserError(`There is no chart check in ${resultsRoot(spec)}.`, 'Try "caption-review charxiv run --demo".');
}

function chartsFor({ data }: Spec): Promise<ChartSet> {
  if (data || existsSync(downloadedData("val"))) return readChartSet(data ?? downloadedData("val"), "val");
  throw new UserError(
    "These files need CharXiv's questions and answers.",
    `Set ${nameOption("data")} to its folder or parquet file.`,
  );
}

export const report: Action<object> = async (spec) => {
  const { scores, hypScores } = spec;
  if (hypScores && !scores)
    throw new UserError("--hyp-scores has nothing to compare with.", "Add REF's file as --scores.");
  if (scores) return showChartReport(reportOnFiles(await chartsFor(spec), scores, hypScores), spec);
  const check = storedCheck(spec);
  return showChartReport(await withChartStanding(check, (await openCheck(check, spec.data)).report), spec);
};

export const grade: Action<object> = async (spec, job) => {
  const { responses, hypResponses } = spec;
  if (hypResponses && !responses) {
    throw new UserError("--hyp-responses has nothing to compare with.", "Add REF's file as --responses.");
  }
  const { chooseModel } = await import("../../judge/choose.ts");
  const { importResponses, regradeCheck } = await import("../../charxiv/run/grade-check.ts");
  const judge = (await chooseModel(spec))?.model ?? null;
  refuseFallback(spec, !judge && !spec.judge);
  const check = responses ? importResponses(spec, await chartsFor(spec), responses, hypResponses) : storedCheck(spec);
  return showChartReport(await regradeCheck(check, spec.data, judge, job), spec);
};

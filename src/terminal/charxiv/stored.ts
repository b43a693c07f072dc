import { existsSync } from "node:fs";
import { downloadedData, readChartSet } from "../../charxiv/data/chart-set.ts";
import { openCheck, reportOnFiles } from "../../charxiv/report/open-check.ts";
import { ChartRun } from "../../charxiv/run/chart-run.ts";
import type { ChartSet } from "../../charxiv/types.ts";
import { UserError } from "../../platform/errors.ts";
import { namedRun, resultsRoot } from "../../results/run-folder.ts";
import type { Action, GateOptions, JudgeOptions, RunOptions } from "../options.ts";
import { refuseFallback } from "../results/show-report.ts";
import { showChartReport } from "./show.ts";

type Options = RunOptions & GateOptions & { data?: string };

function storedCheck(options: Options): ChartRun {
  const check = options.desc ? new ChartRun(namedRun({ ...options, desc: options.desc })) : ChartRun.list(options)[0];
  if (check) return check;
  throw new UserError(
    `There is no chart check in ${resultsRoot(options)}.`,
    'Try "caption-review charxiv run --demo".',
  );
}

function chartsFor({ data }: Options): Promise<ChartSet> {
  if (data || existsSync(downloadedData("val"))) return readChartSet(data ?? downloadedData("val"), "val");
  throw new UserError("These files need CharXiv's questions and answers.", "Set --data to its folder or parquet file.");
}

export const report: Action<Options & { scores?: string; hypScores?: string }> = async (_, options) => {
  const { scores, hypScores } = options;
  if (hypScores && !scores)
    throw new UserError("--hyp-scores has nothing to compare with.", "Add REF's file as --scores.");
  if (scores) showChartReport(reportOnFiles(await chartsFor(options), scores, hypScores), options);
  else showChartReport((await openCheck(storedCheck(options), options.data)).report, options);
};

export const grade: Action<Options & JudgeOptions & { responses?: string; hypResponses?: string }> = async (
  _,
  options,
  job,
) => {
  const { responses, hypResponses } = options;
  if (hypResponses && !responses) {
    throw new UserError("--hyp-responses has nothing to compare with.", "Add REF's file as --responses.");
  }
  const { chooseModel } = await import("../../judge/choose.ts");
  const { importResponses, regradeCheck } = await import("../../charxiv/run/grade-check.ts");
  const judge = chooseModel(options)?.model ?? null;
  refuseFallback(options, !judge && !options.judge);
  const check = responses
    ? importResponses(options, await chartsFor(options), responses, hypResponses)
    : storedCheck(options);
  showChartReport(await regradeCheck(check, options.data, judge, job), options);
};

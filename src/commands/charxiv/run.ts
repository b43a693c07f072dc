import { prepareCharts } from "../../charxiv/run/prepare.ts";
import { perform } from "../../core/lifecycle.ts";
import { type Action, resultOrPlan } from "../outcome.ts";
import { showChartReport } from "./show.ts";

export const run: Action<object> = async (spec, job) =>
  resultOrPlan(await perform(prepareCharts, spec, job), (report) => showChartReport(report, spec));

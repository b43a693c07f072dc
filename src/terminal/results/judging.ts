import { chooseJudge } from "../../judge/choose.ts";
import { findRun, withRunLock } from "../../results/run-folder.ts";
import { type CompareOptions, compareFiles } from "../../review/compare.ts";
import { judgeRun } from "../../review/judge-run.ts";
import { writeTables } from "../../review/table.ts";
import type { Action, GateOptions, JudgeOptions, RunOptions } from "../options.ts";
import { refuseFallback, showReport } from "./show-report.ts";
import { applyGtSource } from "./stored-run.ts";

export const judge: Action<RunOptions & JudgeOptions & { hypVer?: string; gtSrc?: string }> = async (
  scenes,
  options,
  job,
) => {
  const run = findRun(options);
  const chosen = await chooseJudge(options);
  const report = await withRunLock(run, async () => {
    job.emit({ type: "run", folder: run.path });
    applyGtSource(run, options.gtSrc);
    await judgeRun(run, chosen, job, { scenes, hypVer: options.hypVer });
    return writeTables(run, { scenes, hypVer: options.hypVer });
  });
  showReport(report, options);
};

export const compare: Action<CompareOptions & JudgeOptions & GateOptions> = async (_args, options, job) => {
  const chosen = await chooseJudge(options);
  refuseFallback(options, chosen.fallback);
  showReport(await compareFiles(options, chosen, job), options);
};

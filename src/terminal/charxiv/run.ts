import { existsSync } from "node:fs";
import { DEMO_DATA, downloadedData, hubUrl, readChartSet } from "../../charxiv/data/chart-set.ts";
import { type CheckOutline, outlineCheck } from "../../charxiv/run/outline.ts";
import { runCheck } from "../../charxiv/run/run-check.ts";
import { demoPair, type ModelOptions, type Subjects, singleModel } from "../../charxiv/run/subjects.ts";
import type { Split } from "../../charxiv/types.ts";
import { chooseModel } from "../../judge/choose.ts";
import { UserError } from "../../platform/errors.ts";
import type { ArmOptions } from "../../review/options.ts";
import type { JobContext } from "../../review/progress.ts";
import { canAsk, confirm } from "../capture/confirm.ts";
import { printResult } from "../job.ts";
import type { Action, GateOptions, JudgeOptions, OutputOptions, RunOptions } from "../options.ts";
import { refuseFallback } from "../results/show-report.ts";
import { showChartReport } from "./show.ts";

interface Options extends OutputOptions, RunOptions, JudgeOptions, GateOptions, ModelOptions, ArmOptions {
  data?: string;
  split: Split | "validation";
  limit?: number;
  download?: boolean;
  demo?: boolean;
  plan?: boolean;
  yes?: boolean;
}

async function chooseSubjects(options: Options): Promise<Subjects> {
  if (options.demo) return demoPair();
  if (options.model || options.apiUrl) return singleModel(options);
  return (await import("../../charxiv/run/change-arms.ts")).changeArms(options);
}

/** Shows the plan and asks, where someone is there. Resolves to whether the unsafe parts have consent. */
async function agree({ lines, unsafe, download }: CheckOutline, options: Options, job: JobContext): Promise<boolean> {
  for (const message of lines) job.emit({ type: "step", stage: "charxiv", message });
  const unsafeOpen = unsafe.length > 0 && !options.allowUnsafe;
  const downloadOpen = download && !options.download;
  const needsConsent = unsafeOpen || downloadOpen;
  if (canAsk() && options.progress === "text" && (needsConsent || !(options.yes || options.demo))) {
    await confirm(needsConsent, job);
    return true;
  }
  if (downloadOpen) {
    const nextStep = "Add --download to fetch them from Hugging Face, name a copy with --data, or try --demo.";
    throw new UserError("CharXiv's charts are not on this machine.", nextStep);
  }
  return Boolean(options.allowUnsafe);
}

export const run: Action<Options> = async (_, options, job) => {
  const split = options.split === "test" ? "test" : "val";
  if (split === "test" && options.failOn)
    throw new UserError("The test split gives no verdict.", "Leave out --fail-on.");
  const byRulesAlone = split === "test" || (options.demo && !options.judge && !options.judgeUrl);
  const judge = byRulesAlone ? null : chooseModel(options);
  refuseFallback(options, !judge && !options.judge && !options.demo);
  const subjects = await chooseSubjects(options);
  const data = options.demo ? DEMO_DATA : (options.data ?? downloadedData(split));
  const isAtHand = options.demo || options.data || existsSync(data);
  const found = isAtHand ? await readChartSet(data, split) : null;
  const limit = options.limit ?? null;

  const outline = outlineCheck({ subjects, data: found ?? hubUrl(split), limit, judge });
  if (options.plan) return printResult(options, outline, () => outline.lines.join("\n"));
  const allowUnsafe = await agree(outline, options, job);
  if (!found) await (await import("../../charxiv/data/download.ts")).downloadCharts(split, job);
  const set = found ?? (await readChartSet(data, split));
  const { desc, resultsRoot } = options;
  const plan = { desc, resultsRoot, set, limit, subjects, allowUnsafe, judge: judge?.model ?? null };
  showChartReport(await runCheck(plan, job), options);
};

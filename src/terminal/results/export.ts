import { extname } from "node:path";
import { UserError } from "../../platform/errors.ts";
import { writeText } from "../../platform/files.ts";
import { reportHtml } from "../../report/html.ts";
import { pullRequestComment } from "../../report/markdown/documents.ts";
import { type OpenedRun, openRun } from "../../report/open-run.ts";
import { findRun } from "../../results/run-folder.ts";
import { exportMoments } from "../../search/export/export-moments.ts";
import { placeMoments } from "../../search/export/place.ts";
import { regressedMoments } from "../../search/export/regressions.ts";
import { EXPORT_FORMATS } from "../../search/export/types.ts";
import { parseRate } from "../../video/time-base.ts";
import { printResult } from "../job.ts";
import type { Action } from "../options.ts";
import { openOptions, type StoredRunOptions } from "./stored-run.ts";

interface ExportOptions extends StoredRunOptions {
  format?: string;
  out?: string;
  fps?: string;
}

async function render(opened: OpenedRun, options: ExportOptions, signal: AbortSignal): Promise<string> {
  const wanted = options.format ?? (options.out ? extname(options.out).slice(1).toLowerCase() : "comment");
  if (wanted === "comment" || wanted === "md") return pullRequestComment(opened.report);
  if (wanted === "html") return reportHtml(opened);
  const format = EXPORT_FORMATS.find((name) => name === wanted);
  if (!format) throw new UserError(`The name ${options.out} gives no export format.`, "Add --format.");
  const rate = options.fps ? parseRate(options.fps) : undefined;
  if (rate === null) throw new UserError(`--fps ${options.fps} is not a frame rate.`, "Write it like 25 or 29.97.");
  const moments = regressedMoments(opened.report);
  if (moments.length === 0)
    throw new UserError(`No chunk of ${opened.report.name} regressed.`, "There is nothing to export.");
  return exportMoments(await placeMoments(moments, { rate, signal }), format, opened.report.name);
}

export const exportRun: Action<ExportOptions> = async (scenes, options, job) => {
  const content = await render(await openRun(findRun(options), openOptions(options, scenes)), options, job.signal);
  const { out } = options;
  if (out) {
    writeText(out, content);
    printResult(options, { path: out }, () => `Wrote ${out}`);
  } else process.stdout.write(options.json && options.format !== "json" ? `${JSON.stringify({ content })}\n` : content);
};

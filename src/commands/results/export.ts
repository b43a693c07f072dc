import { extname } from "node:path";
import { staleness } from "../../change/stale.ts";
import { UserError } from "../../platform/errors.ts";
import { writeExport } from "../../platform/export-file.ts";
import { reportHtml } from "../../report/html.ts";
import { pullRequestComment } from "../../report/markdown/documents.ts";
import { tuningComment } from "../../report/markdown/tuning.ts";
import { type OpenedRun, openRun } from "../../report/open-run.ts";
import { RunFolder } from "../../results/layout.ts";
import { readManifest } from "../../results/manifest.ts";
import { storedTuning } from "../../results/records.ts";
import { findRun } from "../../results/run-folder.ts";
import { exportMoments } from "../../search/export/export-moments.ts";
import { placeMoments } from "../../search/export/place.ts";
import { regressedMoments } from "../../search/export/regressions.ts";
import { EXPORT_FORMATS } from "../../search/export/types.ts";
import { nameOption } from "../../spec/naming.ts";
import type { Spec } from "../../spec/options.ts";
import { parseRate } from "../../video/time-base.ts";
import type { Action } from "../outcome.ts";
import { openOptions } from "./stored-run.ts";

function formatOf({ format, out }: Spec): string {
  return format ?? (out ? extname(out).slice(1).toLowerCase() : "comment");
}

async function render(opened: OpenedRun, spec: Spec, signal: AbortSignal): Promise<string | Buffer> {
  const wanted = formatOf(spec);
  if (wanted === "comment" || wanted === "md") return pullRequestComment(opened.report);
  if (wanted === "html")
    return reportHtml(opened, (group) => openRun(new RunFolder(opened.report.folder), { ...openOptions(spec), group }));
  const format = EXPORT_FORMATS.find((name) => name === wanted);
  if (!format) throw new UserError(`The name ${spec.out} gives no export format.`, `Add ${nameOption("format")}.`);
  const rate = spec.fps ? parseRate(spec.fps) : undefined;
  if (rate === null)
    throw new UserError(`${nameOption("fps", spec.fps)} is not a frame rate.`, "Write it like 25 or 29.97.");
  const moments = regressedMoments(opened.report);
  if (moments.length === 0)
    throw new UserError(`No chunk of ${opened.report.name} regressed.`, "There is nothing to export.");
  return exportMoments(await placeMoments(moments, { rate, signal }), format, opened.report.name);
}

export const exportRun: Action<{ path: string } | { content: string }> = async (spec, job) => {
  const run = findRun(spec);
  const tuning = ["comment", "md"].includes(formatOf(spec)) && storedTuning.read(run);
  const change = readManifest(run)?.change;
  const content = tuning
    ? tuningComment(tuning, change ? await staleness(change) : [])
    : await render(await openRun(run, openOptions(spec)), spec, job.signal);
  if (!spec.out) {
    const text = String(content);
    return { value: { content: text }, text: () => text, exact: text };
  }
  const written = writeExport(spec.out, content);
  return { value: { path: spec.out }, text: () => `Wrote ${written}` };
};

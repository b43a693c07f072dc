import { refuseFallback } from "../../judge/fallback.ts";
import type { Report } from "../../report/types.ts";
import { readManifest } from "../../results/manifest.ts";
import { findRun, withRunLock } from "../../results/run-folder.ts";
import { writeTables } from "../../review/table.ts";
import type { Action } from "../outcome.ts";
import { showReport } from "./show-report.ts";
import { applyGtSource, openOptions } from "./stored-run.ts";

export const table: Action<Report> = async (spec) => {
  const run = findRun(spec);
  const chosen = openOptions(spec);
  refuseFallback(spec, !chosen.judge && Boolean(readManifest(run)?.judge?.fallback));
  const report = await withRunLock(run, async () => {
    applyGtSource(run, spec.gtSrc);
    // Reading labels takes libraries that a plain `table` should not wait for.
    if (spec.labelsToScore) await (await import("../../review/labels.ts")).applyLabels(run, spec.labelsToScore);
    return writeTables(run, { ...chosen, rewrite: true });
  });
  return showReport(report, spec);
};

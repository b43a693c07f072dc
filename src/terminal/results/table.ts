import { readManifest } from "../../results/manifest.ts";
import { findRun, withRunLock } from "../../results/run-folder.ts";
import { writeTables } from "../../review/table.ts";
import type { Action, GateOptions } from "../options.ts";
import { refuseFallback, showReport } from "./show-report.ts";
import { applyGtSource, openOptions, type StoredRunOptions } from "./stored-run.ts";

export const table: Action<StoredRunOptions & GateOptions & { gtSrc?: string }> = async (scenes, options) => {
  const run = findRun(options);
  const chosen = openOptions(options, scenes);
  refuseFallback(options, !chosen.judge && Boolean(readManifest(run)?.judge?.fallback));
  const report = await withRunLock(run, () => {
    applyGtSource(run, options.gtSrc);
    return writeTables(run, { ...chosen, rewrite: true });
  });
  showReport(report, options);
};

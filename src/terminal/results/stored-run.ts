import type { OpenOptions } from "../../report/open-run.ts";
import { adoptGroundTruth } from "../../results/captures.ts";
import type { RunFolder } from "../../results/layout.ts";
import { relatedRun } from "../../results/run-folder.ts";
import type { RunOptions } from "../options.ts";

export interface StoredRunOptions extends RunOptions {
  judge?: string;
  judgeModel?: string;
  hypVer?: string;
  baseline?: string;
}

export function openOptions(
  { judge, judgeModel, hypVer, baseline }: StoredRunOptions,
  scenes: string[] = [],
): OpenOptions {
  return { judge: judgeModel ?? judge, hypVer, baseline, scenes };
}

export function applyGtSource(run: RunFolder, gtSrc: string | undefined): void {
  if (gtSrc) adoptGroundTruth(run, relatedRun(run, gtSrc, "GT_SRC"), run.sceneNames());
}

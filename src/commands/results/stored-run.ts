import type { OpenOptions } from "../../report/open-run.ts";
import { adoptGroundTruth } from "../../results/captures.ts";
import type { RunFolder } from "../../results/layout.ts";
import { readManifest } from "../../results/manifest.ts";
import { groupsOf, relatedRun } from "../../results/run-folder.ts";
import type { Spec } from "../../spec/options.ts";
import { truthSource } from "../../truth/source.ts";

export function openOptions({ storedJudge, storedJudgeModel, hypVer, baseline, scenes, group }: Spec): OpenOptions {
  return { judge: storedJudgeModel ?? storedJudge, hypVer, baseline, scenes, group };
}

export function applyGtSource(run: RunFolder, gtSrc: string | undefined): void {
  if (!gtSrc) return;
  for (const [index, group] of groupsOf(run).entries()) {
    const source = truthSource(relatedRun(run, gtSrc, "GT_SRC"), readManifest(group)?.truthKey, index === 0);
    if (source) adoptGroundTruth(group, source, group.sceneNames());
  }
}

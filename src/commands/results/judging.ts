import { judgeRun } from "../../checks/captions/judge-run.ts";
import { plantDamage } from "../../checks/control/check.ts";
import { type ChosenJudge, chooseJudge } from "../../judge/choose.ts";
import { refuseFallback } from "../../judge/fallback.ts";
import type { Report } from "../../report/types.ts";
import { readManifest } from "../../results/manifest.ts";
import { findRun, groupsOf, withRunLock } from "../../results/run-folder.ts";
import { compareFiles } from "../../review/compare.ts";
import { applyLabels } from "../../review/labels.ts";
import { writeTables } from "../../review/table.ts";
import { requireOptions } from "../../spec/naming.ts";
import type { Action } from "../outcome.ts";
import { showReport } from "./show-report.ts";
import { applyGtSource } from "./stored-run.ts";

export const judge: Action<Report> = async (spec, job) => {
  const { scenes, hypVer, group } = spec;
  const run = findRun(spec);
  const asksNoJudge = groupsOf(run).every((folder) => readManifest(folder)?.task === "answers");
  const chosen = await chooseJudge(asksNoJudge ? { judge: "offline" } : spec, { feedsServers: false });
  const report = await withRunLock(run, async () => {
    job.emit({ type: "run", folder: run.path });
    applyGtSource(run, spec.gtSrc);
    await applyLabels(run, spec.labelsToScore);
    await judgeRun(run, chosen, job, { scenes, hypVer });
    for (const folder of groupsOf(run)) await plantDamage({ run: folder, spec, judge: chosen, job }, scenes);
    return writeTables(run, { scenes, hypVer, group });
  });
  return showReport(report, spec);
};

export const compare: Action<Report> = async (spec, job) => {
  requireOptions(spec, "ref", "hyp");
  if (!spec.labelsToScore) requireOptions(spec, "gt");
  const choose = async (): Promise<ChosenJudge> => {
    const chosen = await chooseJudge(spec, { feedsServers: false });
    refuseFallback(spec, chosen.fallback);
    return chosen;
  };
  return showReport(await compareFiles({ ...spec, labels: spec.labelsToScore }, choose, job), spec);
};

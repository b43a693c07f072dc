import { basename } from "node:path";
import type { Plan } from "../../core/job.ts";
import { perform } from "../../core/lifecycle.ts";
import type { Report } from "../../report/types.ts";
import { prepareCapture, prepareReview, prepareTruth } from "../../review/jobs.ts";
import { nameOption } from "../../spec/naming.ts";
import { type Action, resultOrPlan } from "../outcome.ts";
import { showReport } from "../results/show-report.ts";

interface StageResult {
  folder: string | null;
  scenes: string[];
}

export const run: Action<Report | Plan> = async (spec, job) => {
  return resultOrPlan(await perform(prepareReview, spec, job), (report) => showReport(report, spec));
};

export const gt: Action<StageResult | Plan> = async (spec, job) =>
  resultOrPlan(await perform(prepareTruth, spec, job), ({ folder, scenes }) => ({
    value: { folder, scenes },
    text: () =>
      folder ? `Ground truth is in ${folder}.` : "Ground truth is stored. Every later run on these videos uses it.",
  }));

export const capture: Action<StageResult | Plan> = async (spec, job) =>
  resultOrPlan(await perform(prepareCapture, spec, job), ({ folder, scenes, captured }) => ({
    value: { folder, scenes },
    text: () =>
      captured
        ? `The captions are in ${folder}.\nNext: caption-review judge --desc "${basename(folder ?? "")}"`
        : `Nothing was captured: these pairs are already in ${folder}.\nA recapture needs another ${nameOption("desc")}.`,
  }));

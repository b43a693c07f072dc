import assert from "node:assert/strict";
import { readChartSet } from "../../src/charxiv/data/chart-set.ts";
import { gradeSheets } from "../../src/charxiv/grade/grade-sheets.ts";
import { readScoresFile } from "../../src/charxiv/official-files.ts";
import { buildQuestions } from "../../src/charxiv/questions.ts";
import type { Model } from "../../src/models/types.ts";
import { quietJob, sharedData } from "../support/harness.ts";

export const OFFICIAL = sharedData("charxiv/official");
export const RUNS = {
  gemma: "gemma3-27b-it-descriptive_val",
  gemmaParse: "gemma3-27b-it-descriptive_val_parse",
  gemmaSmall: "gemma3-4b-it-descriptive_val",
  gpt: "gpt-4o-mini-2024-07-18-descriptive_val",
  deepseek: "deepseek-vl-7b-chat-descriptive_val",
};

export const runFile = (kind: string, run: string) => sharedData(`charxiv/runs/${kind}-${run}.json`);

export async function officialQuestions() {
  return buildQuestions((await readChartSet(OFFICIAL, "val")).charts);
}

/** How the rules do on a recorded run's responses, beside the judge that graded it. */
export async function replay(run: string) {
  const questions = (await officialQuestions()).filter(({ subset }) => subset === "descriptive");
  const recorded = readScoresFile(runFile("scores", run), questions);
  const sheet = { ...recorded, grades: new Map() };
  let calls = 0;
  const counter = { ask: async () => ({ failure: `call ${++calls}` }) } as unknown as Model;
  // The counter answers nothing, which leaves the rules' grades alone in the sheet.
  await assert.rejects(gradeSheets(questions, [sheet], counter, quietJob()), /Every call failed/);
  const outcomes = questions.map(({ key }) => ({
    ours: sheet.grades.get(key).outcome,
    theirs: recorded.grades.get(key)!.outcome === "right" ? "right" : "wrong",
  }));
  const agreeing = (some: typeof outcomes) => some.filter(({ ours, theirs }) => ours === theirs).length / some.length;
  return {
    accepted: agreeing(outcomes.filter(({ theirs }) => theirs === "right")),
    agreement: agreeing(outcomes.filter(({ ours }) => ours !== "failed")),
    calls,
  };
}

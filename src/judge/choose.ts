import { findClaude } from "../models/claude-setup.ts";
import { openModel } from "../models/open-model.ts";
import type { Backend, Model, OpenedModel } from "../models/types.ts";
import { DEFAULT_WORKERS } from "../spec/defaults.ts";
import type { Judge } from "./judgement.ts";

export interface JudgeChoice {
  judge?: Backend | "offline";
  judgeModel?: string;
  judgeUrl?: string;
  maxWorkers?: number;
}

export interface ChosenJudge {
  judge: Judge;
  /** The offline judge stands in because none was chosen and `claude` is not installed. */
  fallback: boolean;
  /** The judge's model, for other questions that share its queue and cache. Null when offline. */
  model: Model | null;
  /** Where captions are sent. Null when offline. */
  host: string | null;
}

function backendFor(choice: JudgeChoice): Backend | "offline" {
  if (choice.judge) return choice.judge;
  if (choice.judgeUrl) return "openai";
  // Someone who names a model wants a model judge, so a missing `claude` is then an error.
  return choice.judgeModel || findClaude() ? "claude" : "offline";
}

/** The model that the options name, or null for the offline judge. Sends no prompt. */
export async function chooseModel(choice: JudgeChoice): Promise<OpenedModel | null> {
  const backend = backendFor(choice);
  if (backend === "offline") return null;
  return openModel({
    backend,
    model: choice.judgeModel,
    url: choice.judgeUrl,
    workers: choice.maxWorkers ?? DEFAULT_WORKERS,
  });
}

/** The judge that the options name. Sends no prompt. */
export async function chooseJudge(choice: JudgeChoice, { feedsServers = true } = {}): Promise<ChosenJudge> {
  const chosen = await chooseModel(choice);
  if (chosen) {
    const { createModelJudge } = await import("./model-judge.ts");
    return { ...chosen, judge: { ...createModelJudge(chosen.model), workers: choice.maxWorkers }, fallback: false };
  }
  const { createOfflineJudge } = await import("./offline/offline-judge.ts");
  return { judge: createOfflineJudge(!feedsServers), fallback: !choice.judge, model: null, host: null };
}

import { findRun } from "../../results/run-folder.ts";
import type { ReviewerDecision } from "../../results/types.ts";
import { recordDecision } from "../../review/decisions.ts";
import type { Action } from "../options.ts";
import { showReport } from "./show-report.ts";
import { openOptions, type StoredRunOptions } from "./stored-run.ts";

type Overrule = Omit<Extract<ReviewerDecision, { kind: "overrule" }>, "kind" | "scene" | "matches">;

export const accept: Action<StoredRunOptions & { chunk: number; note: string }> = async ([scene = ""], options) => {
  const decision: ReviewerDecision = { kind: "accept", scene, chunk: options.chunk, note: options.note };
  showReport(await recordDecision(findRun(options), decision, openOptions(options)), options);
};

export const overrule: Action<StoredRunOptions & Overrule & { match: boolean }> = async ([scene = ""], options) => {
  const { chunk, note, repeat, arm, section, truth, candidate, match } = options;
  const items = { truth: truth - 1, candidate: candidate - 1 };
  const decision: ReviewerDecision = {
    kind: "overrule",
    scene,
    chunk,
    note,
    repeat,
    arm,
    section,
    ...items,
    matches: match,
  };
  showReport(await recordDecision(findRun(options), decision, openOptions(options)), options);
};

import type { Report } from "../../report/types.ts";
import type { ReviewerDecision } from "../../results/records.ts";
import { findRun } from "../../results/run-folder.ts";
import { recordDecision } from "../../review/decisions.ts";
import { requireOptions } from "../../spec/naming.ts";
import type { Spec } from "../../spec/options.ts";
import type { Action, Outcome } from "../outcome.ts";
import { showReport } from "./show-report.ts";
import { openOptions } from "./stored-run.ts";

async function record(decision: ReviewerDecision, spec: Spec): Promise<Outcome<Report>> {
  return showReport(await recordDecision(findRun(spec), decision, openOptions(spec)), spec);
}

export const accept: Action<Report> = (spec) => {
  requireOptions(spec, "scene", "chunk", "note");
  return record({ kind: "accept", scene: spec.scene, chunk: spec.chunk, note: spec.note }, spec);
};

export const overrule: Action<Report> = (spec) => {
  requireOptions(spec, "scene", "chunk", "truth", "candidate", "note");
  const { scene, chunk, note, repeat = 1, arm = "hyp", section = "events" } = spec;
  const pair = { truth: spec.truth - 1, candidate: spec.candidate - 1, matches: !spec.noMatch };
  return record({ kind: "overrule", scene, chunk, note, repeat, arm, section, ...pair }, spec);
};

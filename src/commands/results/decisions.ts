import type { Report } from "../../report/types.ts";
import type { ReviewerDecision } from "../../results/records.ts";
import { findRun } from "../../results/run-folder.ts";
import { recordDecision, withdrawDecisions } from "../../review/decisions.ts";
import { requireOptions } from "../../spec/naming.ts";
import type { Spec } from "../../spec/options.ts";
import type { Action, Outcome } from "../outcome.ts";
import { showReport } from "./show-report.ts";
import { openOptions } from "./stored-run.ts";

async function record(decision: ReviewerDecision, spec: Spec): Promise<Outcome<Report>> {
  return showReport(await recordDecision(findRun(spec), decision, openOptions(spec)), spec);
}

async function withdraw(spec: Spec, which: Record<string, unknown>): Promise<Outcome<Report>> {
  requireOptions(spec, "scene", "chunk");
  const { scene, chunk } = spec;
  return showReport(await withdrawDecisions(findRun(spec), { ...which, scene, chunk }, openOptions(spec)), spec);
}

export const accept: Action<Report> = (spec) => {
  if (spec.withdraw) return withdraw(spec, { kind: "accept" });
  requireOptions(spec, "scene", "chunk", "note");
  return record({ kind: "accept", scene: spec.scene, chunk: spec.chunk, note: spec.note }, spec);
};

export const overrule: Action<Report> = (spec) => {
  if (spec.withdraw) {
    const { repeat, arm, section } = spec;
    const pair = { truth: spec.truth && spec.truth - 1, candidate: spec.candidate && spec.candidate - 1 };
    return withdraw(spec, { kind: "overrule", repeat, arm, section, ...pair });
  }
  requireOptions(spec, "scene", "chunk", "truth", "candidate", "note");
  const { scene, chunk, note, repeat = 1, arm = "hyp", section = "events" } = spec;
  const pair = { truth: spec.truth - 1, candidate: spec.candidate - 1, matches: !spec.noMatch };
  return record({ kind: "overrule", scene, chunk, note, repeat, arm, section, ...pair }, spec);
};

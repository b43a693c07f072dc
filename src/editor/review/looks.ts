import * as vscode from "vscode";
import { headingOf, toneOf } from "../../report/standing.ts";
import type { Verdict } from "../../score/types.ts";
import { signed } from "../../score/wording.ts";
import { type RunEntry, stateOf } from "./run-entry.ts";

const VERDICT_ICONS: Record<Verdict, [id: string, colour: string]> = {
  worse: ["error", "testing.iconFailed"],
  unchanged: ["pass", "testing.iconPassed"],
  improved: ["arrow-circle-up", "testing.iconPassed"],
  inconclusive: ["question", "list.warningForeground"],
};

export function verdictIcon(verdict: Verdict): vscode.ThemeIcon {
  const [id, colour] = VERDICT_ICONS[verdict];
  return new vscode.ThemeIcon(id, new vscode.ThemeColor(colour));
}

/** The id of a run's icon, and its colour. */
export function iconOf(run: RunEntry): [id: string, colour?: string] {
  const { status, problem, result, kind, stale } = run;
  if (status === "running") return ["loading~spin"];
  if (problem || status === "failed") return ["warning"];
  if (kind === "noise-floor") return ["pulse"];
  if (status === "stopped") return ["debug-pause"];
  const tone = result && toneOf(stateOf(run));
  return tone ? VERDICT_ICONS[tone] : [stale.length > 0 ? "history" : "circle-large-outline"];
}

export function runIcon(run: RunEntry): vscode.ThemeIcon {
  const [id, colour] = iconOf(run);
  return new vscode.ThemeIcon(id, colour ? new vscode.ThemeColor(colour) : undefined);
}

export function runState(run: RunEntry): string {
  const { status, problem, result, kind } = run;
  if (problem) return "cannot be read";
  if (!result && status === "finished") return kind ? "not scored" : "";
  const heading = headingOf(stateOf(run)).toLowerCase();
  return result?.delta == null ? heading : `${heading} ${signed(result.delta, 3)}`;
}

import * as vscode from "vscode";
import { isNothingToReview } from "../../../webview/review/outline.ts";
import type { Verdict } from "../../score/types.ts";
import { signed } from "../../score/wording.ts";
import type { RunEntry } from "./run-entry.ts";

export const VERDICT_ICONS: Record<Verdict, [id: string, colour: string]> = {
  worse: ["error", "testing.iconFailed"],
  unchanged: ["pass", "testing.iconPassed"],
  improved: ["arrow-circle-up", "testing.iconPassed"],
  inconclusive: ["question", "list.warningForeground"],
};

export function verdictIcon(verdict: Verdict): vscode.ThemeIcon {
  const [id, colour] = VERDICT_ICONS[verdict];
  return new vscode.ThemeIcon(id, new vscode.ThemeColor(colour));
}

export function runIcon({ status, problem, result, kind }: RunEntry): vscode.ThemeIcon {
  if (status === "running") return new vscode.ThemeIcon("loading~spin");
  if (problem || status === "failed") return new vscode.ThemeIcon("warning");
  if (kind === "noise-floor") return new vscode.ThemeIcon("pulse");
  return result ? verdictIcon(result.verdict) : new vscode.ThemeIcon("circle-large-outline");
}

export function runState({ status, problem, result, kind }: RunEntry): string {
  if (status !== "finished") return status;
  if (problem) return "cannot be read";
  if (!result) return kind ? "not scored" : "";
  if (isNothingToReview(result)) return "nothing to review";
  const state = kind === "noise-floor" ? "noise floor" : result.verdict;
  return result.delta === null ? state : `${state} ${signed(result.delta, 3)}`;
}

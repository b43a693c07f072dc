import { basename } from "node:path";
import * as vscode from "vscode";
import type { ChangeSummary } from "../../change/types.ts";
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
  if ((kind === "charts" || kind === "tune") && !result?.verdict) return ["graph"];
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
  if ((kind === "charts" || kind === "tune") && status === "finished" && !result?.verdict)
    return result?.headline ?? "finished";
  if (!result && status === "finished") return kind ? "not scored" : "";
  const heading = headingOf(stateOf(run)).toLowerCase();
  return result?.delta == null ? heading : `${heading} ${signed(result.delta, 3)}`;
}

function changeInBrief({ settings, unread }: ChangeSummary): string {
  const [first, ...others] = settings;
  if (!first) return [...new Set(unread.map(({ source }) => basename(source.file)))].join(", ");
  return `${first.name}=${first.hyp ?? "unset"}${others.length > 0 ? ` and ${others.length} more` : ""}`;
}

/** A run in a list: its branch where its name is only a date, then its state, what it compared, and where. */
export function describeRun(run: RunEntry): { label: string; description: string } {
  const { name, isNamed, change, subject, kind } = run;
  const title = isNamed ? name : (change?.branch ?? subject ?? name);
  const facts = [
    change && changeInBrief(change),
    subject,
    change?.repository && basename(change.repository),
    change?.branch,
    name,
  ];
  return {
    label: kind === "charts" ? `Charts: ${title}` : kind === "tune" ? `Tuning: ${title}` : title,
    description: [runState(run), ...facts.filter((fact) => fact !== title)].filter(Boolean).join(" · "),
  };
}

import * as vscode from "vscode";
import type { Plan } from "../core/job.ts";

/** Shows the plan whole. Resolves to "start", one of the other buttons, or nothing. */
export async function askToStart(plan: Plan, needsConsent: boolean, ...others: string[]): Promise<string | undefined> {
  const consent = needsConsent ? ["This needs your consent:", ...plan.unsafe.map((reason) => `• ${reason}`)] : [];
  const paragraphs = [consent, plan.lines, plan.warnings.map((warning) => `Warning: ${warning}`)];
  const detail = paragraphs.flatMap((paragraph) => paragraph.join("\n") || []).join("\n\n");
  const start = needsConsent ? "Allow and Start" : "Start";
  const show = needsConsent ? vscode.window.showWarningMessage : vscode.window.showInformationMessage;
  const choice = await show(plan.question ?? "Start?", { modal: true, detail }, start, ...others);
  return choice === start ? "start" : choice;
}

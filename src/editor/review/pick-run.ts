import * as vscode from "vscode";
import { UserError } from "../../platform/errors.ts";
import { STAYS_OPEN } from "../pick.ts";
import { describeRun, runIcon } from "./looks.ts";
import type { RunEntry } from "./run-entry.ts";

export function runItem(run: RunEntry): vscode.QuickPickItem & { run: RunEntry } {
  return {
    run,
    ...describeRun(run),
    iconPath: runIcon(run),
  };
}

export async function pickRun(runs: RunEntry[], title: string): Promise<RunEntry | undefined> {
  const items = runs.filter(({ kind }) => kind !== "index" && kind !== "tune").map(runItem);
  if (items.length === 0) {
    throw new UserError("There is no run to choose.", "Review a change, run the demo or open a results folder.");
  }
  return (
    await vscode.window.showQuickPick(items, {
      ...STAYS_OPEN,
      title,
      placeHolder: "Choose a run",
      matchOnDescription: true,
    })
  )?.run;
}

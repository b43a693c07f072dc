import * as vscode from "vscode";
import { requireTrust, runSpec } from "../jobs.ts";
import { runOnChange, saveEdits } from "../review/commands/capture.ts";
import type { ReviewWorkspace } from "../review/workspace.ts";
import { applyEdits } from "./config-edits.ts";

export function addCauseCommands(review: ReviewWorkspace): void {
  const { editor, reports, runs, changes } = review;
  review.runCommand("findCause", "Find the Cause", async (run) => {
    const { folder, group } = run;
    await saveEdits(reports.changeOf(folder).repository);
    const found = await editor.jobs.finish({
      title: "Finding the cause",
      command: "explain",
      once: true,
      spec: { ...runSpec(folder), group },
    });
    await runs.refresh();
    if (!found) return;
    await reports.show(run);
    reports.refresh((other) => other === folder);
    await changes.refresh();
  });
  review.runCommand("revertGuilty", "Revert the Guilty Lines", async (run) => {
    requireTrust();
    await saveEdits(reports.changeOf(run.folder).repository);
    const { left, ...edits } = await editor.engine.call("revertGuilty", run);
    await applyEdits(edits);
    if (left) await runOnChange(review, { title: "Reviewing", command: "run", spec: left }, { repository: left.cwd });
    else
      void vscode.window.showInformationMessage(
        "The guilty lines are reverted, and nothing is left of the change to review.",
      );
  });
}

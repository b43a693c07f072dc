import { existsSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import * as vscode from "vscode";
import { UserError } from "../../../platform/errors.ts";
import { isInside } from "../../../platform/locations.ts";
import { EXPORT_FORMATS, type ExportFormat } from "../../../search/export/types.ts";
import { copyText } from "../../common-handlers.ts";
import { requireTrust, runSpec } from "../../jobs.ts";
import { STAYS_OPEN } from "../../pick.ts";
import { withoutLinks } from "../../plain-text.ts";
import { workspacePaths } from "../../settings.ts";
import type { RunArgument } from "../reports.ts";
import type { ReviewWorkspace } from "../workspace.ts";

const FORMATS: Record<ExportFormat, string> = {
  json: "JSON",
  srt: "SRT subtitles",
  xml: "Final Cut Pro 7 XML",
  edl: "CMX3600 EDL",
};

let lastFolder = "";

async function askWhere(title: string, name: string): Promise<string | undefined> {
  // Not in the repository, where it would join the change under review.
  const usual = [lastFolder, join(homedir(), "Downloads"), homedir()];
  const isOutside = (folder: string): boolean => !workspacePaths().some((path) => isInside(path, folder));
  const folder = usual.find((path) => existsSync(path) && isOutside(path)) ?? tmpdir();
  const chosen = await vscode.window.showSaveDialog({ title, defaultUri: vscode.Uri.file(join(folder, name)) });
  if (chosen) lastFolder = dirname(chosen.fsPath);
  return chosen?.fsPath;
}

function saved(path: string): void {
  void vscode.window.showInformationMessage(withoutLinks(`Saved ${path}`));
}

async function exportRegressions({ editor }: ReviewWorkspace, run: RunArgument): Promise<void> {
  requireTrust();
  const title = "Export Regressed Chunks";
  const items = EXPORT_FORMATS.map((format) => ({ format, label: FORMATS[format] }));
  const format = (await vscode.window.showQuickPick(items, { ...STAYS_OPEN, title: "Export in which format?" }))
    ?.format;
  if (!format) return;
  const { outline } = await editor.engine.call("overview", run);
  const needsRate = (format === "xml" || format === "edl") && outline?.scenes.some(({ video }) => !video);
  const prompt = "This run has no video to take the frame rate from.";
  const fps = needsRate ? await vscode.window.showInputBox({ title: "Frame rate", prompt, value: "25" }) : null;
  const out = fps !== undefined && (await askWhere(title, `${basename(run.folder)}-regressions.${format}`));
  if (!out) return;
  const spec = { ...runSpec(run.folder), format, out, fps: fps ?? undefined, storedJudge: run.judge, group: run.group };
  if (await editor.jobs.finish({ title: "Exporting", command: "export", spec })) saved(out);
}

export function addShareCommands(review: ReviewWorkspace): void {
  const { engine } = review.editor;
  const share = (name: string, title: string, act: (run: RunArgument) => Promise<void>): void =>
    review.runCommand(name, title, (run) => {
      if (review.runs.find(run.folder)?.status !== "running") return act(run);
      throw new UserError("This run has not finished, so its verdict can still turn.", "Wait for it, or cancel it.");
    });

  share("copyComment", "Copy PR Comment", async (run) => {
    await copyText(await engine.call("pullRequestComment", run), "PR comment copied");
  });
  share("exportHtml", "Export HTML", async (run) => {
    const path = await askWhere("Export HTML", `${basename(run.folder)}.html`);
    if (!path) return;
    await engine.call("exportHtml", { ...run, path });
    saved(path);
  });
  share("exportRegressions", "Export Regressed Chunks", (run) => exportRegressions(review, run));
}

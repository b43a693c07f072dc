import { basename, dirname } from "node:path";
import * as vscode from "vscode";
import * as z from "zod";
import type { TuneCalls, TuneTarget } from "../../../webview/tune/messages.ts";
import { UserError } from "../../platform/errors.ts";
import type { Spec } from "../../spec/options.ts";
import { requireTrust } from "../jobs.ts";
import { type Panel, Panels } from "../panel.ts";
import { runOnChange, saveEdits } from "../review/commands/capture.ts";
import type { ReviewWorkspace } from "../review/workspace.ts";
import { readSettings } from "../settings.ts";
import { applyEdits } from "./config-edits.ts";
import { valuesToTry } from "./suggestions.ts";

/** From a CodeLens. Without it, the cursor's line counts. */
interface Place {
  path: string;
  line: number;
}

function cursor(): Place | undefined {
  const editor = vscode.window.activeTextEditor;
  return editor?.document.uri.scheme === "file"
    ? { path: editor.document.uri.fsPath, line: editor.selection.active.line + 1 }
    : undefined;
}

async function askWhatToTry({ editor }: ReviewWorkspace, place: Place | undefined): Promise<Spec | undefined> {
  const folder = place && vscode.workspace.getWorkspaceFolder(vscode.Uri.file(place.path))?.uri.fsPath;
  await saveEdits(folder);
  const setting =
    place &&
    folder &&
    (await editor.engine
      .call("settingOnLine", { ...place, folder: dirname(place.path), ...readSettings("base") })
      .catch(() => null));
  const value = setting ? `${setting.name}=${valuesToTry(setting.value).join(",")}` : "";
  const typed = await vscode.window.showInputBox({
    title: "Tune Settings",
    prompt: "The values to try. Add more settings after a space; every combination is a candidate.",
    placeHolder: "KEY=a,b,c",
    value,
    valueSelection: [value.indexOf("=") + 1, value.length],
    validateInput: (text) => (/^\s*\w+=\s*\S/.test(text) ? null : "Write it as KEY=a,b,c."),
  });
  if (typed === undefined) return undefined;
  return {
    try: typed.trim().split(/\s+(?=[A-Za-z_]\w*=)/),
    cwd: folder,
    ...(setting && setting.profiles.length > 0 && { profile: setting.profiles, client: setting.clients }),
  };
}

export function addTuning(review: ReviewWorkspace): void {
  const { editor, reports, runs } = review;
  const { engine } = editor;
  async function open({ target }: Panel<TuneTarget>, candidate: number): Promise<void> {
    const { folder, text } = (await engine.call("tuneOverview", target)).tuning?.candidates[candidate] ?? {};
    if (!folder) throw new UserError("This candidate has no report.", text ?? "");
    await reports.show({ folder });
  }
  async function apply({ target: { folder } }: Panel<TuneTarget>, candidate: number): Promise<void> {
    const { repository } = reports.changeOf(folder);
    await saveEdits(repository);
    await applyEdits(await engine.call("applyCandidate", { folder, candidate }));
    if (await vscode.window.showInformationMessage("The settings are written to the config.", "Review This Change"))
      await vscode.commands.executeCommand("captionReview.review", { repository });
  }
  const [nothing, chosen] = [z.object({}), z.object({ candidate: z.int().nonnegative() })];
  const panels = new Panels<TuneTarget, TuneCalls>(editor, {
    view: "tune",
    target: z.object({ view: z.literal("tune"), folder: z.string() }),
    title: ({ folder }) => `Tuning: ${basename(folder)}`,
    key: ({ folder }) => folder,
    handlers: (panel) => ({
      tuneOverview: { input: nothing, handle: () => engine.call("tuneOverview", panel.target) },
      openCandidate: { input: chosen, handle: ({ candidate }) => void editor.guarded(() => open(panel, candidate)) },
      applyCandidate: { input: chosen, handle: ({ candidate }) => void editor.guarded(() => apply(panel, candidate)) },
      resumeTuning: {
        input: nothing,
        handle: () =>
          void editor.guarded(() =>
            review.runAndShow({ title: "Tuning", command: "tune", spec: { resume: panel.target.folder } }),
          ),
      },
    }),
  });
  reports.otherViews.tune = (folder) => panels.show({ view: "tune", folder }, vscode.ViewColumn.Two);
  editor.own(
    runs.onDidChange((folders) => {
      for (const panel of panels.open) if (folders.includes(panel.target.folder)) panel.refresh();
    }),
  );
  editor.command("tuneSettings", async (given?: Place | vscode.Uri) => {
    requireTrust();
    const spec = await askWhatToTry(review, given && "line" in given ? given : cursor());
    return spec && runOnChange(review, { title: "Tuning", command: "tune", spec }, { repository: spec.cwd });
  });
}

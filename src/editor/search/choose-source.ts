import { basename } from "node:path";
import * as vscode from "vscode";
import type { PanelSource } from "../../../webview/search/messages.ts";
import { VIDEO_EXTENSIONS } from "../../video/extensions.ts";
import type { Editor } from "../editor.ts";
import { withoutLinks } from "../plain-text.ts";
import { readSettings } from "../settings.ts";

interface Choice extends vscode.QuickPickItem {
  choose?(): Promise<PanelSource | undefined>;
}

async function chooseFile(title: string, filters?: Record<string, string[]>): Promise<string | undefined> {
  const defaultUri = vscode.workspace.workspaceFolders?.[0]?.uri;
  return (await vscode.window.showOpenDialog({ title, filters, defaultUri }))?.[0]?.fsPath;
}

export function chooseVideo(title: string): Promise<string | undefined> {
  return chooseFile(title, {
    Videos: VIDEO_EXTENSIONS.flatMap((ending) => [ending, ending.toUpperCase()]),
    "All files": ["*"],
  });
}

/** HYP, or the first arm that the run has so far. */
export async function runSource(editor: Editor, folder: string): Promise<PanelSource> {
  const [arm = "hyp"] = await editor.engine.call("searchableArms", { folder });
  return { kind: "run", folder, arm };
}

async function captionSource(): Promise<PanelSource | undefined> {
  const file = await chooseFile("Search a Caption File");
  return file ? { kind: "captions", file } : undefined;
}

async function scenesSource(): Promise<PanelSource | undefined> {
  const file = await chooseFile("Search a Scenes File", { "JSON Lines": ["jsonl", "json"], "All files": ["*"] });
  return file ? { kind: "scenes", file } : undefined;
}

export async function videoSource(editor: Editor): Promise<PanelSource | undefined> {
  const video = await chooseVideo("Search a Video");
  if (!video) return;
  // It returns at once for a video that has been indexed, and asks only where consent is needed.
  const title = withoutLinks(`Captioning ${basename(video)}`);
  const indexed = await editor.jobs.run({ title, command: "index", spec: { video, yes: true } });
  return indexed && "folder" in indexed ? runSource(editor, indexed.folder) : undefined;
}

async function choices(editor: Editor): Promise<Choice[]> {
  const runs = await editor.engine.call("searchableRuns", readSettings("resultsRoot"));
  const item = (icon: string, label: string, description: string, choose: Choice["choose"]): Choice => ({
    iconPath: new vscode.ThemeIcon(icon),
    label,
    description,
    choose,
  });
  const [latest, ...earlier] = runs.map(({ folder, name }, at) =>
    item("beaker", name, at === 0 ? "the latest run" : "", () => runSource(editor, folder)),
  );
  return [
    ...(latest ? [latest] : []),
    item("device-camera-video", "A video...", "RT-VLM captions it first", () => videoSource(editor)),
    item("file-text", "A caption file...", "from RT-VLM, or subtitles", captionSource),
    item("json", "A scenes file...", "JSON Lines, one scene a line", scenesSource),
    { label: "earlier runs", kind: vscode.QuickPickItemKind.Separator },
    ...earlier,
  ];
}

export async function chooseSource(editor: Editor): Promise<PanelSource | undefined> {
  const options = { title: "Find Moment", placeHolder: "Which captions do you want to search?" };
  return (await vscode.window.showQuickPick(choices(editor), options))?.choose?.();
}

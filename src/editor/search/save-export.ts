import { homedir } from "node:os";
import * as vscode from "vscode";
import { EXPORT_NAMES, type ExportFormat, type Moment, type PlacedMoment } from "../../search/export/types.ts";
import { type FrameRate, parseRate } from "../../video/time-base.ts";
import type { Editor } from "../editor.ts";
import { withoutLinks } from "../plain-text.ts";

/** Reading a video starts ffmpeg, so Restricted Mode keeps to the captions' own times. */
export async function place(editor: Editor, moments: Moment[], rate?: FrameRate): Promise<PlacedMoment[]> {
  if (vscode.workspace.isTrusted) return editor.engine.call("placeMoments", { moments, rate });
  const unread = moments.map((moment) => ({ ...moment, video: null }));
  const placed = await editor.engine.call("placeMoments", { moments: unread, rate });
  return placed.map((moment, at) => {
    const video = moments[at]?.video;
    return video ? { ...moment, video, note: "Restricted Mode does not read the video's frame rate." } : moment;
  });
}

async function askRate({ scene, note }: PlacedMoment): Promise<FrameRate | null> {
  const text = await vscode.window.showInputBox({
    title: `Frame Rate of ${scene}`,
    prompt: withoutLinks(`This format counts in frames. ${note}`),
    placeHolder: "25, 29.97 or 30000/1001",
    validateInput: (text) => (parseRate(text) ? null : "Write it like 25, 29.97 or 30000/1001."),
  });
  return parseRate(text ?? "");
}

function askPath(title: string, format: ExportFormat): Thenable<vscode.Uri | undefined> {
  const name = (title.match(/[\p{L}\p{N}]+/gu) ?? ["moments"]).join("-").slice(0, 60);
  const folder = vscode.workspace.workspaceFolders?.[0]?.uri ?? vscode.Uri.file(homedir());
  return vscode.window.showSaveDialog({
    title: `Export ${EXPORT_NAMES[format]}`,
    defaultUri: vscode.Uri.joinPath(folder, `${name}.${format}`),
    filters: { [EXPORT_NAMES[format]]: [format] },
  });
}

/** Asks where to save, and for the frame rate if no video gives it. Resolves to the path, or null when cancelled. */
export async function saveExport(
  editor: Editor,
  { moments, format, title }: { moments: Moment[]; format: ExportFormat; title: string },
): Promise<string | null> {
  const progress = { location: vscode.ProgressLocation.Window, title: "Finding frames" };
  let placed = await vscode.window.withProgress(progress, () => place(editor, moments));
  const frameless = placed.find((moment) => !moment.frames);
  if (frameless && (format === "xml" || format === "edl")) {
    const rate = await askRate(frameless);
    if (!rate) return null;
    placed = await place(editor, moments, rate);
  }
  const path = (await askPath(title, format))?.fsPath;
  if (path) await editor.engine.call("writeExport", { moments: placed, format, title, path });
  return path ?? null;
}

import { basename } from "node:path";
import * as vscode from "vscode";
import type { Label } from "../../labels/types.ts";

/** Asks what happens at the playhead, and how long it lasts. */
export async function askToMark(scene: string, start: number): Promise<Label | undefined> {
  const title = `Mark an incident at ${start} s of ${scene}`;
  const label = await vscode.window.showInputBox({
    title,
    prompt: "What happens, in a few words, such as “fall” or “no hard hat”.",
    ignoreFocusOut: true,
    validateInput: (text) => (text.trim() ? null : "An incident needs a label."),
  });
  if (label === undefined) return;
  const secondsIn = (text: string): number => Number(text.trim().replace(",", ".") || Number.NaN);
  const end = await vscode.window.showInputBox({
    title,
    prompt: "When it ends, in seconds.",
    value: String(start),
    ignoreFocusOut: true,
    validateInput: (text) => (secondsIn(text) >= start ? null : `Give a number of seconds, from ${start}.`),
  });
  return end === undefined ? undefined : { scene, start, end: secondsIn(end), label: label.trim() };
}

export async function announceLabels(file: string): Promise<void> {
  const message = `Saved in ${basename(file)}. Later reviews use it once the base branch's caption-review.yaml names it under “labels”.`;
  if (await vscode.window.showInformationMessage(message, "Open"))
    await vscode.window.showTextDocument(vscode.Uri.file(file));
}

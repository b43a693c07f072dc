import { existsSync } from "node:fs";
import { join } from "node:path";
import * as vscode from "vscode";
import { UserError } from "../../platform/errors.ts";
import type { Edits } from "./engine-calls.ts";

/** The smallest range of `document` that makes it `text`, so that the cursor and the marks elsewhere stay. */
function replacement(document: vscode.TextDocument, text: string): vscode.TextEdit {
  const now = document.getText();
  let [start, fromEnd] = [0, 0];
  const shortest = Math.min(now.length, text.length);
  while (start < shortest && now[start] === text[start]) start++;
  while (fromEnd < shortest - start && now.at(-1 - fromEnd) === text.at(-1 - fromEnd)) fromEnd++;
  const range = new vscode.Range(document.positionAt(start), document.positionAt(now.length - fromEnd));
  return vscode.TextEdit.replace(range, text.slice(start, text.length - fromEnd));
}

/** Makes the edits as one step that Undo takes back, saves them, and shows the first. */
export async function applyEdits({ repository, edits }: Edits): Promise<void> {
  const whole = new vscode.WorkspaceEdit();
  const uris = edits.map(({ file }) => vscode.Uri.file(join(repository, file)));
  for (const [at, { text }] of edits.entries()) {
    const uri = uris[at] as vscode.Uri;
    if (existsSync(uri.fsPath)) whole.set(uri, [replacement(await vscode.workspace.openTextDocument(uri), text)]);
    else whole.createFile(uri, { contents: Buffer.from(text) });
  }
  if (!(await vscode.workspace.applyEdit(whole)))
    throw new UserError("The config could not be edited.", "Check that its files can be written.");
  for (const uri of uris) {
    const document = await vscode.workspace.openTextDocument(uri);
    await document.save();
    // A document that no editor shows is dropped, and with it the way to undo.
    if (!vscode.window.visibleTextEditors.some((editor) => editor.document === document))
      await vscode.window.showTextDocument(document, {
        viewColumn: vscode.ViewColumn.One,
        preview: false,
        selection: whole.get(uri)[0]?.range,
      });
  }
}

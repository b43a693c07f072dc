// Runs inside the extension host, in code-server under `npm test` and in desktop VS Code under `npm run test:desktop`.
import assert from "node:assert/strict";
import { join } from "node:path";
import * as vscode from "vscode";
import { eventually } from "../support/eventually.ts";

const extension = vscode.extensions.getExtension("caption-review.caption-review")!;
const envFile = vscode.Uri.file(join(vscode.workspace.workspaceFolders![0]!.uri.fsPath, "deploy/rtvi-vlm.env"));

async function lenses() {
  const found = await vscode.commands.executeCommand<vscode.CodeLens[]>("vscode.executeCodeLensProvider", envFile);
  return found.map(({ command, range }) => ({ ...command!, line: range.start.line }));
}

describe("the extension, on the reviewed demo PR", () => {
  before(() => Promise.all([extension.activate(), vscode.window.showTextDocument(envFile)]));

  it("registers every command that it declares or links to", async () => {
    const registered = await vscode.commands.getCommands();
    const named = JSON.stringify(extension.packageJSON.contributes).matchAll(/command"?:"?(captionReview\.\w+)/gi);
    const commands = [...named].map(([, command]) => command!);
    assert.ok(commands.length > 30);
    assert.deepEqual(
      commands.filter((command) => !registered.includes(command)),
      [],
    );
  });

  it("lets no workspace set what runs or where keys go", () => {
    const { contributes, capabilities } = extension.packageJSON;
    for (const [name, { scope }] of Object.entries<{ scope: string }>(contributes.configuration.properties)) {
      assert.equal(scope, "machine", name);
      assert.ok(capabilities.untrustedWorkspaces.restrictedConfigurations.includes(name), name);
    }
  });

  it("puts the verdict on the changed line, as a CodeLens and a problem", async () => {
    await eventually(async () => assert.match((await lenses())[0]?.title ?? "", /Worse/));
    const [problem] = vscode.languages.getDiagnostics(envFile);
    assert.match(problem!.message, /^Worse: score -0\.\d+/);
    assert.equal(
      (await vscode.workspace.openTextDocument(envFile)).lineAt(problem!.range.start).text,
      "CHOOSE_FSELECT=true",
    );
    assert.equal((await lenses())[0]?.line, problem!.range.start.line);
  });

  it("opens the report beside the native diff", async () => {
    const [lens] = await lenses();
    await vscode.commands.executeCommand(lens!.command, ...lens!.arguments!);
    await eventually(async () => {
      const [diff, report] = vscode.window.tabGroups.all.map(({ activeTab }) => activeTab?.input);
      assert.ok(diff instanceof vscode.TabInputTextDiff && report instanceof vscode.TabInputWebview);
      assert.match((await vscode.workspace.openTextDocument(diff.original)).getText(), /CHOOSE_FSELECT=false/);
    });
  });

  it("calls the verdict stale as soon as the file is edited, even unsaved", async () => {
    const edit = new vscode.WorkspaceEdit();
    edit.insert(envFile, new vscode.Position(1, 0), "#");
    await vscode.workspace.applyEdit(edit);
    await eventually(async () =>
      assert.match((await lenses()).map(({ title }) => title).join(), /Stale.*Review this change/),
    );
    assert.deepEqual(vscode.languages.getDiagnostics(envFile), []);
    await (await vscode.workspace.openTextDocument(envFile)).save();
  });
});

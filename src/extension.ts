import { commands, type ExtensionContext, Uri } from "vscode";
import { activateCharts } from "./editor/charxiv/activate.ts";
import { Editor } from "./editor/editor.ts";
import { activateReview } from "./editor/review/activate.ts";
import { activateSearch } from "./editor/search/activate.ts";

export function activate(context: ExtensionContext): void {
  const editor = new Editor(context);
  editor.command("showLog", () => editor.log.show());
  // The extension's own page cannot follow the manual's links, and a preview can.
  editor.command("openManual", () =>
    commands.executeCommand("markdown.showPreview", Uri.joinPath(context.extensionUri, "docs/first-review.md")),
  );
  editor.command("setKey", () => editor.keys.edit());
  const { runs } = activateReview(editor);
  activateSearch(editor);
  activateCharts(editor, runs);
}

import type { ExtensionContext } from "vscode";
import { activateCharts } from "./editor/charxiv/activate.ts";
import { Editor } from "./editor/editor.ts";
import { activateReview } from "./editor/review/activate.ts";
import { activateSearch } from "./editor/search/activate.ts";

export function activate(context: ExtensionContext): void {
  const editor = new Editor(context);
  editor.command("showLog", () => editor.log.show());
  editor.command("setKey", () => editor.keys.edit());
  const { runs } = activateReview(editor);
  activateSearch(editor);
  activateCharts(editor, runs);
}

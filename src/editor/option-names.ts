import { flagOf } from "../spec/naming.ts";
import { OPTIONS, type OptionId } from "../spec/options.ts";

/** An option as the editor's user knows it: a setting or a command. What only the CLI can do keeps its flag. */
export function nameInEditor(id: OptionId, value?: string): string {
  const { setting, inEditor } = OPTIONS[id];
  if (setting) return `captionReview.${setting}${value === undefined ? "" : ` = ${value}`}`;
  if (inEditor) return `"${inEditor}"${value === undefined ? "" : ` (${value})`}`;
  return `the CLI's ${flagOf(id, value)}`;
}

export function hasEditorName(id: OptionId): boolean {
  return Boolean(OPTIONS[id].setting ?? OPTIONS[id].inEditor);
}

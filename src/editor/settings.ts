import { homedir } from "node:os";
import { resolve } from "node:path";
import * as vscode from "vscode";
import type { CommandName } from "../spec/commands.ts";
import { OPTIONS, type OptionId, optionsOf, parseSpec, type Spec } from "../spec/options.ts";
import { nameInEditor } from "./option-names.ts";

export function workspacePaths(): string[] {
  return vscode.workspace.workspaceFolders?.map(({ uri }) => uri.fsPath) ?? [];
}

/** A path may start with `~` or be relative to the workspace. */
export function userPath(path: string | undefined): string | undefined {
  return path ? resolve(workspacePaths()[0] ?? homedir(), path.replace(/^~(?=$|[\\/])/, homedir)) : undefined;
}

/** These options as Settings give them. An empty setting, or the choice `auto`, gives none. */
export function readSettings(...ids: OptionId[]): Spec {
  const settings = vscode.workspace.getConfiguration("captionReview");
  const entries = ids.map((id) => {
    const { setting, type } = OPTIONS[id];
    const given = (setting && settings.get(setting)) ?? "";
    if (type.isList && Array.isArray(given))
      return [id, type.read(given.map((item) => String(item).trim()).filter(Boolean)) || undefined];
    const value = String(given).trim();
    if (value === "" || (type.choices && value === "auto")) return [id, undefined];
    return [id, type.isPath ? userPath(value) : value];
  });
  return parseSpec(Object.fromEntries(entries), nameInEditor);
}

/** The judge in Settings, or one of another kind. The model and URL in Settings go only to the kind they are for. */
export function judgeInSettings(kind?: Spec["judge"]): Spec {
  const { judge: usual, judgeModel = "", judgeUrl = "" } = readSettings("judge", "judgeModel", "judgeUrl");
  const described = usual && usual !== "offline" ? usual : judgeUrl ? "openai" : "claude";
  const judge = kind ?? usual ?? (judgeModel || judgeUrl ? described : undefined);
  // Empty, not absent, so that a resumed run's judge is replaced whole.
  return judge ? { judge, ...(judge === described ? { judgeModel, judgeUrl } : { judgeModel: "", judgeUrl: "" }) } : {};
}

/** Fills a command's spec from Settings, except where a setting conflicts with it or a resumed run remembers its own. */
export function withSettings(command: CommandName, spec: Spec): Spec {
  const ids = optionsOf(command);
  const ruledOut = ids.flatMap((id) => (spec[id] ? (OPTIONS[id].conflicts ?? []) : []));
  const open = ids.filter((id) => !ruledOut.includes(id) && !(spec.resume && OPTIONS[id].remembered));
  // A running server in Settings is used in place of any that a review would start.
  const given = readSettings(...open);
  const replaced = open.flatMap((id) => (given[id]?.toString() ? (OPTIONS[id].conflicts ?? []) : []));
  const settings = readSettings(...open.filter((id) => !replaced.includes(id)));
  return { ...settings, ...(ids.includes("judge") && judgeInSettings(spec.judge)), ...spec };
}

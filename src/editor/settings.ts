import { homedir } from "node:os";
import { resolve } from "node:path";
import * as vscode from "vscode";
import { FLAG_SETTINGS } from "./flag-settings.ts";

const PATHS = new Set(["resultsRoot", "videos", "config", "charxivData"]);

export function workspacePaths(): string[] {
  return vscode.workspace.workspaceFolders?.map(({ uri }) => uri.fsPath) ?? [];
}

/** A path may start with `~` or be relative to the workspace. */
export function userPath(path: string | undefined): string | undefined {
  return path ? resolve(workspacePaths()[0] ?? homedir(), path.replace(/^~(?=$|[\\/])/, homedir)) : undefined;
}

/** A `captionReview.*` setting; undefined when empty. */
export function setting(name: string): string | undefined {
  const value = String(vscode.workspace.getConfiguration("captionReview").get(name) ?? "").trim() || undefined;
  return PATHS.has(name) ? userPath(value) : value;
}

/** `--flag=value` for each value that is set. */
export function flags(values: Record<string, string | number | null | undefined>): string[] {
  return Object.entries(values).flatMap(([flag, value]) => (value == null ? [] : [`--${flag}=${value}`]));
}

/** These flags, with the values that Settings give them. */
export function settingFlags(...names: (keyof typeof FLAG_SETTINGS)[]): string[] {
  return names.flatMap((name) => flags({ [name]: setting(FLAG_SETTINGS[name]) }));
}

export function resultsRootArgs(): string[] {
  return settingFlags("results-root");
}

/** The judge in Settings, or one of another kind. The model and URL in Settings go only to the kind they are for. */
export function judgeArgs(kind?: string): string[] {
  const [usual, model, url] = [setting("judge.kind"), setting("judge.model"), setting("judge.url")];
  const described = usual !== "auto" && usual !== "offline" ? usual : url ? "openai" : "claude";
  const judge = kind ?? (usual !== "auto" ? usual : model || url ? described : undefined);
  const details = judge === described ? settingFlags("judge-model", "judge-url") : [];
  return [...flags({ judge }), ...details, ...settingFlags("max-workers")];
}

export function truthArgs(): string[] {
  return settingFlags("gt-model", "gt-endpoint", "gt-frames", "gt-url");
}

/** Where the change is read from and where its two arms run. */
export function serverArgs(): string[] {
  return settingFlags("base", "config", "rtvi-container", "vss-repo-dir", "ref-url", "hyp-url");
}

export function captureArgs(): string[] {
  return [...serverArgs(), ...settingFlags("dedup-dir")];
}

import { homedir } from "node:os";
import { resolve } from "node:path";
import * as vscode from "vscode";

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

export function resultsRootArgs(): string[] {
  return flags({ "results-root": setting("resultsRoot") });
}

/** The judge in Settings, or one of another kind. The model and URL in Settings go only to the kind they are for. */
export function judgeArgs(kind?: string): string[] {
  const [usual, model, url] = [setting("judge.kind"), setting("judge.model"), setting("judge.url")];
  const described = usual !== "auto" && usual !== "offline" ? usual : url ? "openai" : "claude";
  const judge = kind ?? (usual !== "auto" ? usual : model || url ? described : undefined);
  const details = judge === described && { "judge-model": model, "judge-url": url };
  return flags({ judge, ...details, "max-workers": setting("judge.workers") });
}

/** Where the change is read from and where its two arms run. */
export function serverArgs(): string[] {
  return flags({
    base: setting("base"),
    config: setting("config"),
    "rtvi-container": setting("container.name"),
    "vss-repo-dir": setting("container.repository"),
    "ref-url": setting("servers.ref"),
    "hyp-url": setting("servers.hyp"),
  });
}

export function captureArgs(): string[] {
  return [...serverArgs(), ...flags({ "dedup-dir": setting("videos") })];
}

export function groundTruthArgs(): string[] {
  return flags({ "gt-url": setting("servers.groundTruth") });
}

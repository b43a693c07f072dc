import { homedir } from "node:os";
import { resolve } from "node:path";
import * as vscode from "vscode";

const PATHS = new Set(["resultsRoot", "videos", "config", "charxivData"]);

export function workspacePaths(): string[] {
  return vscode.workspace.workspaceFolders?.map(({ uri }) => uri.fsPath) ?? [];
}

/** A `captionReview.*` setting; undefined when empty. A path may start with `~` or be relative to the workspace. */
export function setting(name: string): string | undefined {
  const value = String(vscode.workspace.getConfiguration("captionReview").get(name) ?? "").trim();
  if (!value || !PATHS.has(name)) return value || undefined;
  return resolve(workspacePaths()[0] ?? homedir(), value.replace(/^~(?=$|[\\/])/, homedir));
}

/** `--flag=value` for each value that is set. */
export function flags(values: Record<string, string | number | null | undefined>): string[] {
  return Object.entries(values).flatMap(([flag, value]) => (value == null ? [] : [`--${flag}=${value}`]));
}

export function resultsRootArgs(): string[] {
  return flags({ "results-root": setting("resultsRoot") });
}

/** The judge in Settings, or another kind, to which the model and URL in Settings then do not apply. */
export function judgeArgs(kind?: string): string[] {
  const usual = setting("judge.kind");
  const judge = kind ?? (usual === "auto" ? undefined : usual);
  const isUsual =
    !kind || kind === usual || (usual === "auto" && kind === (setting("judge.url") ? "openai" : "claude"));
  const details = isUsual && { "judge-model": setting("judge.model"), "judge-url": setting("judge.url") };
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

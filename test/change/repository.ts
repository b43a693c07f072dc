import { execFileSync } from "node:child_process";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Change } from "../../src/change/types.ts";
import { scratchFolder } from "../support/harness.ts";

/** Null deletes a file. */
export type Files = Record<string, string | null>;

export function gitIn(folder: string, ...args: string[]) {
  const settings = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"];
  return execFileSync("git", ["-C", folder, ...settings, ...args], { encoding: "utf8", stdio: "pipe" }).trim();
}

export function writeFiles(folder: string, files: Files) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    if (text === null) rmSync(join(folder, path));
    else writeFileSync(join(folder, path), text);
  }
}

export function commit(folder: string, files: Files) {
  writeFiles(folder, files);
  gitIn(folder, "add", "-A");
  gitIn(folder, "commit", "--allow-empty", "-m", "Edit");
}

/** A repository with `base` committed on main, and `edits` in the working tree. */
export function repositoryWith(base: Files, edits: Files = {}) {
  const folder = join(scratchFolder(), "мой repo");
  mkdirSync(folder);
  gitIn(folder, "init", "-b", "main");
  commit(folder, base);
  writeFiles(folder, edits);
  return folder;
}

/** Each changed setting on one line. */
export function described({ summary }: Change) {
  return summary.settings.map(({ name, serverName, ref, hyp, source, status, evidence }) => {
    const place = source ? ` @${source.file}:${source.line}` : "";
    const outcome = status === "not applied" ? ` NOT APPLIED: ${evidence}` : "";
    return `${name}${serverName === name ? "" : ` as ${serverName}`} ${ref} -> ${hyp}${place}${outcome}`;
  });
}

/** Sets variables of this process for the tests of the calling suite. */
export function useEnvironment(variables: () => Record<string, string>) {
  const saved = { ...process.env };
  beforeEach(() => Object.assign(process.env, variables()));
  afterEach(() => {
    for (const name of Object.keys(variables())) {
      if (name in saved) process.env[name] = saved[name];
      else delete process.env[name];
    }
  });
}

import { existsSync, lstatSync, realpathSync, statSync } from "node:fs";
import { relative, resolve, sep } from "node:path";
import type { ArmName } from "../captions/types.ts";
import { UserError } from "../platform/errors.ts";
import { readText } from "../platform/files.ts";
import { LIMITS } from "../platform/limits.ts";
import { type Base, gitPaths, readTextAtCommit } from "./git.ts";
import { parseYaml, type YamlFile } from "./yaml-file.ts";

/** The repository's files as one arm has them. Paths are relative to it, with forward slashes. */
export interface Revision {
  repository: string;
  /** Null for a file that does not exist. */
  read(path: string): string | null;
  yaml(path: string): YamlFile | null;
  /** Null where the working tree does not hold this revision's content. */
  pathOnDisk(path: string): string | null;
}

export interface Comparison extends Record<ArmName, Revision> {
  repository: string;
  base: Base;
  /** Every path of either revision that git does not ignore. */
  paths: Set<string>;
  changed: Set<string>;
}

export function relativePath(repository: string, path: string): string {
  return relative(repository, resolve(repository, path)).split(sep).join("/");
}

function revision(repository: string, read: Revision["read"], pathOnDisk: Revision["pathOnDisk"]): Revision {
  const documents = new Map<string, YamlFile | null>();
  const yaml = (path: string): YamlFile | null => {
    if (!documents.has(path)) {
      const text = read(path);
      documents.set(path, text === null ? null : parseYaml(text, path));
    }
    return documents.get(path) ?? null;
  };
  return { repository, read, yaml, pathOnDisk };
}

/** Compares the working tree, untracked files included, with a commit. Ignored files belong to both arms. */
export async function compareWithBase(repository: string, base: Base): Promise<Comparison> {
  const [tracked, untracked, edited] = await Promise.all([
    gitPaths(repository, "ls-files"),
    gitPaths(repository, "ls-files", "--others", "--exclude-standard"),
    gitPaths(repository, "diff", "--name-only", "--no-renames", "--no-ext-diff", base.commit, "--"),
  ]);
  const changed = new Set([...edited, ...untracked].sort());
  const paths = new Set([...tracked, ...changed]);
  const atBase = new Map<string, string | null>(untracked.map((path) => [path, null]));
  // A file that was only taken out of the index is in both lists.
  for (const path of edited) atBase.delete(path);

  const realPath = (path: string): string =>
    relativePath(realpathSync(repository), realpathSync(resolve(repository, path)));
  const leadsTo = (link: string, target: string): boolean =>
    existsSync(resolve(repository, link)) &&
    lstatSync(resolve(repository, link)).isSymbolicLink() &&
    `${target}/`.startsWith(`${realPath(link)}/`);
  /** The file that a path leads to. A changed link could otherwise show any file of the reviewer's as config. */
  const follow = (path: string): string | null => {
    const full = resolve(repository, path);
    if (!existsSync(full) || !statSync(full).isFile()) return null;
    const target = realPath(path);
    const link =
      target === path || paths.has(target) ? undefined : [...changed].find((other) => leadsTo(other, target));
    if (!link) return target;
    throw new UserError(
      `The change links ${link} to a file that is not in the repository.`,
      "Replace the link with a file.",
    );
  };
  const onDisk = (path: string): string | null => (follow(path) === null ? null : resolve(repository, path));
  const readWorkingTree = (path: string): string | null => {
    const file = onDisk(path);
    return file && readText(file, LIMITS.configBytes);
  };
  const basePath = (path: string): string => (changed.has(path) ? path : (follow(path) ?? path));
  const readBase = (path: string): string | null => {
    const file = basePath(path);
    if (!changed.has(file)) return readWorkingTree(path);
    if (!atBase.has(file)) atBase.set(file, readTextAtCommit(repository, base.commit, file));
    return atBase.get(file) ?? null;
  };
  return {
    repository,
    base,
    paths,
    changed,
    ref: revision(repository, readBase, (path) => (changed.has(basePath(path)) ? null : onDisk(path))),
    hyp: revision(repository, readWorkingTree, onDisk),
  };
}

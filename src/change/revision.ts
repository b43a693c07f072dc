import { existsSync, lstatSync, realpathSync, statSync } from "node:fs";
import { relative, resolve, sep } from "node:path";
import type { ArmName } from "../captions/types.ts";
import { UserError } from "../platform/errors.ts";
import { readLossyText } from "../platform/files.ts";
import { LIMITS } from "../platform/limits.ts";
import { type Assignment, parseEnvFile } from "./env-file.ts";
import { type Base, gitPaths, readTextAtCommit } from "./git.ts";
import { parseYaml, type YamlFile } from "./yaml-file.ts";

/** The repository's files as one arm has them. Paths are relative to it, with forward slashes. */
export interface Revision {
  repository: string;
  /** Whether either revision has this file, without git ignoring it. */
  isTracked(path: string): boolean;
  /** Null for a file that does not exist. */
  read(path: string): string | null;
  yaml(path: string): YamlFile | null;
  /** An env file's lines; none for a file that does not exist. */
  assignments(path: string): Assignment[];
  /** Null where the working tree does not hold this revision's content. */
  pathOnDisk(path: string): string | null;
}

export interface Comparison extends Record<ArmName, Revision> {
  repository: string;
  base: Base;
  /** Every path of either revision that git does not ignore. */
  paths: Set<string>;
  changed: Set<string>;
  /** The changed files that git has not been told of. */
  untracked: Set<string>;
}

export function relativePath(repository: string, path: string): string {
  return relative(repository, resolve(repository, path)).split(sep).join("/");
}

function once<T>(make: (path: string) => T): (path: string) => T {
  const made = new Map<string, T>();
  return (path) => (made.has(path) ? made : made.set(path, make(path))).get(path) as T;
}

/** Each file is read and parsed once, and one that `twin` has too is parsed once for both. */
function revision(
  { repository, paths }: Pick<Comparison, "repository" | "paths">,
  readFile: Revision["read"],
  pathOnDisk: Revision["pathOnDisk"],
  twin?: Revision,
): Revision {
  const read = once(readFile);
  const shared = (path: string): Revision | undefined =>
    twin?.pathOnDisk(path) && twin.read(path) === read(path) ? twin : undefined;
  return {
    repository,
    isTracked: (path) => paths.has(path),
    read,
    pathOnDisk: once(pathOnDisk),
    yaml: once((path) => {
      const text = read(path);
      return text === null ? null : (shared(path)?.yaml(path) ?? parseYaml(text, path));
    }),
    assignments: once((path) => shared(path)?.assignments(path) ?? parseEnvFile(read(path) ?? "", path)),
  };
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
    return file && readLossyText(file, LIMITS.configBytes);
  };
  const basePath = (path: string): string => (changed.has(path) ? path : (follow(path) ?? path));
  const readBase = (path: string): string | null => {
    const file = basePath(path);
    if (!changed.has(file)) return readWorkingTree(path);
    if (!atBase.has(file)) atBase.set(file, readTextAtCommit(repository, base.commit, file));
    return atBase.get(file) ?? null;
  };
  const ref = revision({ repository, paths }, readBase, (path) => (changed.has(basePath(path)) ? null : onDisk(path)));
  const hyp = revision({ repository, paths }, readWorkingTree, onDisk, ref);
  return { repository, base, paths, changed, untracked: new Set(untracked), ref, hyp };
}

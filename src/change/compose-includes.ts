import { posix } from "node:path";
import { interpolate, type Lookup } from "./interpolate.ts";
import { type Revision, relativePath } from "./revision.ts";
import { fieldsOf, listOf } from "./yaml-file.ts";

/** One entry of a Compose file's `include` list. */
export interface Include {
  /** The file that has the list. */
  by: string;
  files: string[];
  /** As written. They give defaults to the variables of `files`. */
  envFiles: string[];
}

export function ancestors(folder: string): string[] {
  return folder === "." || folder === "/" ? ["."] : [folder, ...ancestors(posix.dirname(folder))];
}

/**
 * What `written` may name in the Compose file `by`, the likeliest first. A leading variable such as `VSS_APPS_DIR`
 * holds a placeholder or the place of some checkout, so it can stand for any folder above `by`.
 */
export function possiblePaths(written: string, by: string, lookup: Lookup, repository: string): string[] {
  const below = /^\$(?:\w+|\{[^}]*\})\/(.+)/.exec(written)?.[1];
  const rest = below && interpolate(below, lookup, by);
  const path = interpolate(written, lookup, by);
  const exact = relativePath(repository, posix.isAbsolute(path) ? path : posix.join(posix.dirname(by), path));
  return [exact, ...(rest ? ancestors(posix.dirname(by)).map((folder) => posix.join(folder, rest)) : [])];
}

/** The first of the possible paths that the repository has. */
export function locate(revision: Revision, written: string, by: string, lookup: Lookup = () => undefined): string {
  const paths = possiblePaths(written, by, lookup, revision.repository);
  return paths.find(revision.isTracked) ?? paths[0] ?? written;
}

/** Every `include` entry that can be reached from these files, without leaving the repository. */
export function findIncludes(revision: Revision, roots: string[]): Include[] {
  const includes: Include[] = [];
  const visited = new Set(roots);
  for (const by of visited) {
    if (!/^["']?include["']?\s*:/m.test(revision.read(by) ?? "")) continue;
    for (const item of listOf(fieldsOf(revision.yaml(by)?.value).include)) {
      const { path = item, env_file: named, project_directory: folder } = fieldsOf(item);
      const files = listOf(path)
        .map((written) => locate(revision, String(written), by))
        .filter(revision.isTracked);
      const [first] = files;
      if (!first) continue;
      const project = folder ?? posix.relative(posix.dirname(by), posix.dirname(first));
      includes.push({ by, files, envFiles: named ? listOf(named).map(String) : [`${project || "."}/.env`] });
      for (const file of files) visited.add(file);
    }
  }
  return includes;
}

import { posix } from "node:path";
import { START_SCRIPT } from "./names.ts";
import type { Comparison } from "./revision.ts";

const SERVER_MODULE = "/server/rtvi_vlm_server.py";
const NOT_CODE = /\.(md|mdx|rst)$|(^|\/)(tests?|docs?|__pycache__)\//;
const FOOTAGE = /\.(mp4|mov|mkv|avi|webm|m4v|mpe?g)$/i;
const MOST_LISTED = 50;

/** The folders that the server's image is built from. */
export function serverFolders({ paths }: Comparison): string[] {
  return [...paths].flatMap((path) => (path.endsWith(`/${START_SCRIPT}`) ? posix.dirname(path) : []));
}

/** The changed start scripts, and changed files in the source folders that they run from. */
export function changedServerFiles({ paths, changed }: Comparison): string[] {
  const all = [...paths];
  const scripts = all.filter((path) => posix.basename(path) === START_SCRIPT);
  const sourceFolders = [
    ...scripts.flatMap((script) => ["src", "rtvi"].map((name) => posix.join(posix.dirname(script), name))),
    ...all.filter((path) => path.endsWith(SERVER_MODULE)).map((path) => path.slice(0, -SERVER_MODULE.length)),
  ];
  const isSource = (path: string): boolean =>
    sourceFolders.some((folder) => path.startsWith(`${folder}/`) && !NOT_CODE.test(path.slice(folder.length)));
  return [...changed].filter((path) => scripts.includes(path) || isSource(path));
}

/** Changed files that are not among `applied`. */
export function filesNotApplied({ changed }: Comparison, applied: Set<string>): string[] {
  const rest = [...changed].filter((path) => !applied.has(path) && !FOOTAGE.test(path));
  return rest.length > MOST_LISTED ? [...rest.slice(0, MOST_LISTED), `${rest.length - MOST_LISTED} more files`] : rest;
}

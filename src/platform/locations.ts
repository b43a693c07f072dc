import { isAbsolute, join, relative, resolve } from "node:path";
import envPaths from "env-paths";

/** A path in the per-user store: ground truth, judge replies, locks and, by default, runs. */
export function storePath(...parts: string[]): string {
  const root = process.env.CAPTION_REVIEW_HOME || envPaths("caption-review", { suffix: "" }).data;
  return resolve(root, ...parts);
}

/** A file shipped with the product, such as `dist/webview.js`. Works from `src/platform` and from `dist`. */
export function installedPath(...parts: string[]): string {
  const here = import.meta.dirname;
  return join(here, here.endsWith("platform") ? "../.." : "..", ...parts);
}

export function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return !/^\.\.([\\/]|$)/.test(way) && !isAbsolute(way);
}

import { statSync } from "node:fs";
import { resolve } from "node:path";
import { contentKey } from "../platform/hash.ts";
import { storePath } from "../platform/locations.ts";

/** Holds clips and stills. A webview needs it among its `localResourceRoots`. */
export function mediaFolder(): string {
  return storePath("video", "media");
}

/** Names something made from a video. The name changes when the file does. */
export function derivedName(video: string, ...recipe: unknown[]): string {
  const { size, mtimeMs, ctimeMs } = statSync(video);
  return contentKey(resolve(video), size, mtimeMs, ctimeMs, ...recipe);
}

import { storePath } from "../platform/locations.ts";
import { mediaFolder } from "../video/cache.ts";

/** Holds a link to each folder whose videos have been played. */
export function originalsFolder(): string {
  return storePath("video", "originals");
}

export function footageFolders(): string[] {
  return [mediaFolder(), originalsFolder()];
}

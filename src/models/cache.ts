import { existsSync } from "node:fs";
import { readText, writeText } from "../platform/files.ts";
import { storePath } from "../platform/locations.ts";

// One file a reply, so that runs share the cache without a lock.
function replyPath(key: string): string {
  return storePath("replies", key.slice(0, 2), `${key}.txt`);
}

export function cachedReply(key: string): string | null {
  const path = replyPath(key);
  return existsSync(path) ? readText(path) : null;
}

export function cacheReply(key: string, reply: string): void {
  writeText(replyPath(key), reply, { fsync: false });
}

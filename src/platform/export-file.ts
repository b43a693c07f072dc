import { createHash } from "node:crypto";
import { readFileSync, statSync } from "node:fs";
import { basename } from "node:path";
import { writeText } from "./files.ts";
import { storePath } from "./locations.ts";

/**
 * Writes to a path that the user typed, which may be one of their own files, such as the video's subtitles.
 * What it replaces is first copied to the per-user store. Returns the path for a message, with the copy's.
 */
export function writeExport(path: string, content: string | Buffer): string {
  const old = statSync(path, { throwIfNoEntry: false })?.isFile() ? readFileSync(path) : null;
  const copy =
    old?.length && !old.equals(Buffer.from(content))
      ? storePath("replaced", createHash("sha256").update(old).digest("hex").slice(0, 12), basename(path))
      : null;
  if (old && copy) writeText(copy, old);
  writeText(path, content);
  return copy ? `${path} (the file that it replaced is kept as ${copy})` : path;
}

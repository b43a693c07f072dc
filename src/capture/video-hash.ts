import { createHash } from "node:crypto";
import { createReadStream, existsSync } from "node:fs";
import { pipeline } from "node:stream/promises";
import { readText, writeText } from "../platform/files.ts";
import { storePath } from "../platform/locations.ts";
import { derivedName } from "../video/cache.ts";

/** Identifies footage by its content, whatever the file is called. An unchanged file is read only once. */
export async function hashVideo(video: string): Promise<string> {
  const remembered = storePath("video", "hashes", derivedName(video));
  const known = existsSync(remembered) ? readText(remembered) : "";
  if (known) return known;
  const hash = createHash("sha256");
  await pipeline(createReadStream(video, { highWaterMark: 1 << 20 }), hash);
  const digest = hash.digest("hex").slice(0, 32);
  writeText(remembered, digest, { fsync: false });
  return digest;
}

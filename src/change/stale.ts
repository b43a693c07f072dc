import { readFileSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { contentKey } from "../platform/hash.ts";
import { LIMITS } from "../platform/limits.ts";
import type { ChangeSummary } from "./types.ts";

/** Line ends are left out, since git may rewrite them on a checkout. */
export function fileHash(repository: string, path: string): string {
  const file = resolve(repository, path);
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile()) return "absent";
  return contentKey(
    stats.size > LIMITS.configBytes ? stats.size : readFileSync(file, "latin1").replaceAll("\r\n", "\n"),
  );
}

/** The reviewed files that have been edited since. */
export function staleFiles({ repository, files }: ChangeSummary): string[] {
  return repository
    ? files.filter(({ path, hash }) => fileHash(repository, path) !== hash).map(({ path }) => path)
    : [];
}

import { existsSync, readFileSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { UserError } from "../platform/errors.ts";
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

/** What git says of a repository now, against one base branch. */
export interface Checkout {
  baseCommit: string;
  /** Those with a line that changes a setting, or may do so. */
  changedFiles: string[];
}

/** Null where git cannot tell, as when the base branch has been deleted. */
export async function readCheckout(repository: string, baseName: string): Promise<Checkout | null> {
  const { changedSettingLines } = await import("./changed-lines.ts");
  try {
    const changed = await changedSettingLines(repository, baseName);
    return changed && { baseCommit: changed.baseCommit, changedFiles: changed.lines.map(({ file }) => file) };
  } catch (error) {
    if (error instanceof UserError) return null;
    throw error;
  }
}

/**
 * What has changed since a review, in sentences. Without `checkoutOf`, git is not run and only the reviewed files are
 * looked at. A repository that is not on this machine cannot be compared.
 */
export async function staleness(change: ChangeSummary, checkoutOf?: typeof readCheckout): Promise<string[]> {
  const { repository, baseName, baseCommit, files } = change;
  if (!repository || !existsSync(repository)) return [];
  const edited = (paths: string[]): string[] =>
    paths.length > 0 ? [`${[...new Set(paths)].join(", ")} changed after the run.`] : [];
  const own = edited(staleFiles(change));
  const checkout = own.length === 0 && baseName && (await checkoutOf?.(repository, baseName));
  if (!checkout) return own;
  if (checkout.baseCommit !== baseCommit)
    return [
      `The base, ${baseName}, moved from ${baseCommit?.slice(0, 8)} to ${checkout.baseCommit.slice(0, 8)} after the run.`,
    ];
  return edited(checkout.changedFiles.filter((file) => !files.some(({ path }) => path === file)));
}

import type { ReviewConfig } from "./config.ts";
import { readConfigEdits, trustedConfig } from "./config-edits.ts";
import { findBase, findRepository } from "./git.ts";
import { changedServerFiles } from "./other-files.ts";
import { arrivingIn, readProfiles } from "./profile-readings.ts";
import { type Comparison, compareWithBase } from "./revision.ts";
import type { Source } from "./types.ts";
import { findStrays, findUnread } from "./untested.ts";
import { describeSource } from "./variables.ts";

export interface ChangedLines {
  repository: string;
  baseCommit: string;
  /** A removed setting has the line that it had at the base. */
  lines: (Source & { name: string })[];
}

/** The lines that change an RT-VLM setting or may do so, found without Compose or Helm. Null outside a repository. */
export async function changedSettingLines(folder: string, baseName?: string): Promise<ChangedLines | null> {
  const repository = await findRepository(folder);
  const base = repository && (await findBase(repository, baseName));
  if (!repository || !base) return null;
  const comparison = await compareWithBase(repository, base);
  const lines = comparison.changed.size > 0 ? await settingLines(comparison, trustedConfig(comparison)) : [];
  return { repository, baseCommit: base.commit, lines };
}

export async function settingLines(comparison: Comparison, config: ReviewConfig): Promise<ChangedLines["lines"]> {
  const readings = readProfiles(comparison, config);
  const edits = [
    ...readings.flatMap(arrivingIn),
    ...findStrays(readings, readings).blocking,
    ...readConfigEdits(comparison, config).overrides,
    ...(await findUnread(comparison, readings, [], changedServerFiles(comparison))),
  ];
  const lines = edits.flatMap(({ name, source }) => (source ? [{ ...source, name: name ?? "" }] : []));
  return [...new Map(lines.reverse().map((line) => [describeSource(line), line])).values()].reverse();
}

import { readConfigEdits, trustedConfig } from "./config-edits.ts";
import { distinctChanges, readProfiles } from "./edited-profiles.ts";
import { findBase, findRepository } from "./git.ts";
import { compareWithBase } from "./revision.ts";
import type { Source } from "./types.ts";

export interface ChangedLines {
  repository: string;
  /** A removed setting has the line that it had at the base. `profile` is null for a line of caption-review.yaml. */
  lines: (Source & { name: string; profile: string | null })[];
  /** With more than one, a review needs `--profile`. */
  profiles: string[];
}

/** The lines that change an RT-VLM setting, found without Compose. Null outside a repository. */
export async function changedSettingLines(folder: string, baseName?: string): Promise<ChangedLines | null> {
  const repository = await findRepository(folder);
  const base = repository && (await findBase(repository, baseName));
  if (!repository || !base) return null;
  const comparison = await compareWithBase(repository, base);
  if (comparison.changed.size === 0) return { repository, lines: [], profiles: [] };
  const config = trustedConfig(comparison);
  const profiles = await readProfiles(comparison, config);
  const edited = profiles.filter(({ differences }) => differences.length > 0);
  const { overrides } = readConfigEdits(comparison, config);
  const settings = [
    ...edited.flatMap(({ name: profile, differences }) =>
      differences.map(({ name, source }) => ({ name, source, profile })),
    ),
    ...overrides.map(({ name, source }) => ({ name, source, profile: null })),
  ];
  const lines = settings.flatMap(({ source, ...rest }) => (source ? [{ ...source, ...rest }] : []));
  const distinct = distinctChanges(profiles);
  return {
    repository,
    lines: [...new Map(lines.reverse().map((line) => [`${line.file}:${line.line}`, line])).values()].reverse(),
    profiles: (distinct.length > 1 ? edited : distinct).map(({ name }) => name),
  };
}

import { realpathSync } from "node:fs";
import { relative, resolve } from "node:path";
import { changedSettingLines } from "../../../change/changed-lines.ts";
import { findBase } from "../../../change/git.ts";
import { staleFiles } from "../../../change/stale.ts";
import type { ChangeSummary } from "../../../change/types.ts";
import { RunFolder } from "../../../results/layout.ts";
import type { ChangedLine, PendingChange } from "../run-entry.ts";
import { currentRun, resultOf } from "./opened-runs.ts";
import { entryOf, sameFolder } from "./run-list.ts";

type Line = Omit<ChangedLine, "review">;

/** `runs` are newest first. */
export async function pendingChange(
  folder: string,
  base: string | undefined,
  runs: string[],
): Promise<PendingChange | null> {
  const changed = await changedSettingLines(folder, base);
  if (!changed) return null;
  const { repository, profiles } = changed;
  const baseCommit = (await findBase(repository, base))?.commit;
  const inProfile = (line: Line, change: ChangeSummary): boolean =>
    profiles.length < 2 || line.profile === null || line.profile === change.profile;

  const reviews = runs.flatMap((path) => {
    const run = new RunFolder(path);
    const entry = run.exists() ? entryOf(run) : null;
    const change = entry?.kind === "review" ? entry.change : null;
    if (!entry || !change?.repository || !sameFolder(change.repository, repository)) return [];
    // With `--set` or a preset, the verdict is on more than the files say.
    if (change.settings.some(({ source }) => source === null)) return [];
    const read = new Set(change.files.map((file) => file.path));
    const hasNewFile = changed.lines.some((line) => inProfile(line, change) && !read.has(line.file));
    return { ...entry, change, stale: hasNewFile || change.baseCommit !== baseCommit || staleFiles(change).length > 0 };
  });

  async function withReview(line: Line): Promise<ChangedLine> {
    const covering = reviews.filter(
      ({ change }) =>
        inProfile(line, change) &&
        change.settings.some(
          ({ name, source }) => name === line.name || (source?.file === line.file && source.line === line.line),
        ),
    );
    const run = covering.find(({ stale }) => !stale) ?? covering[0];
    if (!run) return { ...line, review: null };
    const result = run.running ? null : await currentRun({ folder: run.folder }).then(resultOf, () => undefined);
    return { ...line, review: result === undefined ? null : { folder: run.folder, result, stale: run.stale } };
  }
  // git resolves links; the editor names its documents by the path that was opened.
  const asOpened = resolve(folder, relative(realpathSync.native(folder), repository));
  return {
    repository: sameFolder(asOpened, repository) ? asOpened : repository,
    profiles,
    lines: await Promise.all(changed.lines.map(withReview)),
  };
}

import { realpathSync } from "node:fs";
import { relative, resolve } from "node:path";
import { changedSettingLines } from "../../../change/changed-lines.ts";
import { findBase } from "../../../change/git.ts";
import { staleFiles } from "../../../change/stale.ts";
import type { ChangeSummary, Source } from "../../../change/types.ts";
import { RunFolder } from "../../../results/layout.ts";
import type { ChangedLine, PendingChange } from "../run-entry.ts";
import { currentRun, resultOf } from "./opened-runs.ts";
import { entryOf, sameFolder } from "./run-list.ts";

type Line = Omit<ChangedLine, "review">;

/** A line that fares differently in several groups is described by the first of these that it has. */
const NOTED_FIRST = ["not applied", "not tested", "unverified", "attested", "applied", "ignored"];

/** What a review says became of this line, in each group that it reaches. */
function statusesOf({ file, line }: Line, { settings, unread }: ChangeSummary): string[] {
  const isHere = (source: Source | null): boolean => source?.file === file && source.line === line;
  return [
    ...unread.flatMap(({ source, attested }) => (isHere(source) ? (attested ? "attested" : "not tested") : [])),
    ...settings.flatMap(({ source, alsoAt = [], status }) => ([source, ...alsoAt].some(isHere) ? status : [])),
  ];
}

/** `runs` are newest first. */
export async function pendingChange(
  folder: string,
  base: string | undefined,
  runs: string[],
): Promise<PendingChange | null> {
  const changed = await changedSettingLines(folder, base);
  if (!changed) return null;
  const { repository } = changed;
  const baseCommit = (await findBase(repository, base))?.commit;

  const reviews = runs.flatMap((path) => {
    const run = new RunFolder(path);
    const entry = run.exists() ? entryOf(run) : null;
    const change = entry?.kind === "review" ? entry.change : null;
    if (!entry || !change?.repository || !sameFolder(change.repository, repository)) return [];
    // With `--set` or a preset, the verdict is on more than the files say.
    if (change.settings.some(({ source }) => source === null)) return [];
    const read = new Set(change.files.map((file) => file.path));
    const hasNewFile = change.leftOut.length === 0 && changed.lines.some((line) => !read.has(line.file));
    return { ...entry, change, stale: hasNewFile || change.baseCommit !== baseCommit || staleFiles(change).length > 0 };
  });

  async function withReview(line: Line): Promise<ChangedLine> {
    const run =
      // A verdict that leaves profiles out is on those lines alone that it names.
      reviews.find(
        ({ change, stale }) => !stale && (change.leftOut.length === 0 || statusesOf(line, change).length > 0),
      ) ??
      reviews.find(
        ({ change, stale }) =>
          stale && (statusesOf(line, change).length > 0 || change.settings.some(({ name }) => name === line.name)),
      );
    if (!run) return { ...line, review: null };
    const { folder, stale, status, change } = run;
    const result = status === "finished" ? await currentRun({ folder }).then(resultOf, () => null) : null;
    const statuses = statusesOf(line, change);
    const note = NOTED_FIRST.find((noted) => statuses.includes(noted));

    return {
      ...line,
      review:
        result || status === "running"
          ? { folder, result, stale, note: note && note !== "applied" ? note : null }
          : null,
    };
  }
  // git resolves links; the editor names its documents by the path that was opened.
  const asOpened = resolve(folder, relative(realpathSync.native(folder), repository));
  return {
    repository: sameFolder(asOpened, repository) ? asOpened : repository,
    lines: await Promise.all(changed.lines.map(withReview)),
  };
}

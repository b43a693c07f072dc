import { realpathSync } from "node:fs";
import { relative, resolve } from "node:path";
import { changedSettingLines } from "../../../change/changed-lines.ts";
import type { ChangeSummary, Source } from "../../../change/types.ts";
import { RunFolder } from "../../../results/layout.ts";
import type { ChangedLine, PendingChange, RunEntry } from "../run-entry.ts";
import { forgetFreshness } from "./freshness.ts";
import { resultOf, scoredRun } from "./opened-runs.ts";
import { entryOf, sameFolder, withFreshness } from "./run-list.ts";

type Line = Omit<ChangedLine, "review">;

/** A line that fares differently in several groups is described by the first of these that it has. */
const NOTED_FIRST = ["not applied", "not tested", "unverified", "attested", "applied", "ignored"];

function isAt({ file, line }: Line): (source: Source | null) => boolean {
  return (source) => source?.file === file && source.line === line;
}

/** What a review says became of this line, in each group that it reaches. */
function statusesOf(line: Line, { settings, unread }: ChangeSummary): string[] {
  const isHere = isAt(line);
  return [
    ...unread.flatMap(({ source, attested }) => (isHere(source) ? (attested ? "attested" : "not tested") : [])),
    ...settings.flatMap(({ source, alsoAt = [], status }) => ([source, ...alsoAt].some(isHere) ? status : [])),
  ];
}

type Review = RunEntry & { change: ChangeSummary };

/** The review that speaks for a line. One that was stopped does not replace a verdict. `reviews` are newest first. */
function reviewOf(line: Line, reviews: Review[]): Review | undefined {
  const names = ({ change }: Review): boolean => statusesOf(line, change).length > 0;
  // A verdict that leaves profiles out is on those lines alone that it names.
  const fresh = reviews.filter((run) => run.stale.length === 0 && (run.change.leftOut.length === 0 || names(run)));
  const hadLine = (run: Review): boolean => names(run) || run.change.settings.some(({ name }) => name === line.name);
  return (
    fresh.find(({ status }) => status === "running" || status === "finished") ??
    fresh[0] ??
    reviews.find((run) => run.status === "finished" && run.stale.length > 0 && hadLine(run))
  );
}

/** `runs` are newest first. */
export async function pendingChange(
  folder: string,
  base: string | undefined,
  runs: string[],
): Promise<PendingChange | null> {
  const changed = await changedSettingLines(folder, base);
  if (!changed) return null;
  const { repository, baseCommit } = changed;
  forgetFreshness(repository);

  const reviews: Review[] = [];
  for (const run of runs.map((path) => new RunFolder(path)).filter((other) => other.exists())) {
    const entry = entryOf(run);
    const change = entry.kind === "review" ? entry.change : null;
    if (!change?.repository || !sameFolder(change.repository, repository)) continue;
    // With `--set`, a preset or a tuned value, the verdict is on more than the files say.
    if (change.tuned || change.settings.some(({ source }) => source === null)) continue;
    const { stale } = await withFreshness(entry);
    const otherBase = change.baseCommit === baseCommit ? [] : ["It was compared with another base."];
    reviews.push({ ...entry, change, stale: stale.length > 0 ? stale : otherBase });
  }

  async function withReview(line: Line): Promise<ChangedLine> {
    const found = reviewOf(line, reviews);
    if (!found) return { ...line, review: null };
    const scored = found.status === "finished" ? await scoredRun(found).catch(() => null) : null;
    const result = scored && resultOf(scored);
    if (!result && found.status === "finished") return { ...line, review: null };
    const statuses = statusesOf(line, found.change);
    const note = NOTED_FIRST.find((noted) => statuses.includes(noted));
    const finding = scored?.report.explanation?.settings.find(({ sources }) => sources.some(isAt(line))) ?? null;
    return { ...line, review: { run: { ...found, result }, note: note && note !== "applied" ? note : null, finding } };
  }
  // git resolves links; the editor names its documents by the path that was opened.
  const asOpened = resolve(folder, relative(realpathSync.native(folder), repository));
  return {
    repository: sameFolder(asOpened, repository) ? asOpened : repository,
    lines: await Promise.all(changed.lines.map(withReview)),
  };
}

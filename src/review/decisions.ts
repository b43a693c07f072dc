import { UserError } from "../platform/errors.ts";
import { redact } from "../platform/secrets.ts";
import { AGES } from "../report/arm-names.ts";
import { decisionSubject } from "../report/chunk-review.ts";
import { type OpenedRun, type OpenOptions, openRun, scoreRun, shownGroup } from "../report/open-run.ts";
import type { Report } from "../report/types.ts";
import type { RunFolder } from "../results/layout.ts";
import { type ReviewerDecision, type ReviewerNote, reviewerNotes } from "../results/records.ts";
import { isRunning, withBriefLock, withNotesLock } from "../results/run-folder.ts";
import { writeTables } from "./table.ts";

/** The items that a decision concerns, in words: its numbers mean nothing to a reader. */
function itemsOf(decision: ReviewerDecision, { report, chunkDetail }: OpenedRun): string {
  const { scene, chunk } = decision;
  if (decision.kind === "accept")
    return report.blockingChunks.flatMap((other) => (other.chunk === chunk ? other.cause : [])).join("; ");
  const { truth, candidate } = chunkDetail(scene, chunk, decision.repeat)[decision.arm][decision.section];
  const [ofTruth, ofArm, arm] = [truth[decision.truth], candidate[decision.candidate], decision.arm.toUpperCase()];
  if (ofTruth && ofArm)
    return `the ${AGES[decision.arm]} caption's “${ofArm.label}” and the ground truth's “${ofTruth.label}”`;
  const cause = `That chunk lists ${truth.length} ${decision.section} for GT and ${candidate.length} for ${arm}.`;
  throw new UserError(cause, "Choose items that exist.");
}

/** The notes have a lock of their own, so that a job on the run never costs a reviewer one. That job writes the tables. */
async function editNotes(
  run: RunFolder,
  options: OpenOptions,
  edit: (notes: ReviewerNote[], group: number) => Promise<ReviewerNote[]> | ReviewerNote[],
): Promise<Report> {
  return withNotesLock(run, async () => {
    // The group that the whole run shows may not be the worst in this scene alone.
    const group = await shownGroup(run, options);
    reviewerNotes.write(run.group(group), await edit(reviewerNotes.read(run.group(group)) ?? [], group));
    if (isRunning(run)) return (await openRun(run, options)).report;
    return withBriefLock(run, () => writeTables(run, options));
  });
}

/** Stores a reviewer's decision beside the judge's answers, which stay as they are, and scores the run again. */
export async function recordDecision(
  run: RunFolder,
  decision: ReviewerDecision,
  options: OpenOptions = {},
): Promise<Report> {
  if (decision.note.trim() === "") throw new UserError("The note is empty.", "Say why, for the next reader.");
  return editNotes(run, options, async (notes, group) => {
    const opened = await scoreRun(run, { ...options, group, scenes: [decision.scene] });
    const items = itemsOf(decision, opened);
    const review = opened.chunkReview(
      decision.scene,
      decision.chunk,
      decision.kind === "overrule" ? decision.repeat : 1,
    );
    const appliesTo = decisionSubject(decision, review, opened.report.judge.name);
    return [...notes, { ...decision, note: redact(decision.note), items, at: new Date().toISOString(), appliesTo }];
  });
}

/** Removes the decisions that have all the given fields, and scores the run again. */
export function withdrawDecisions(
  run: RunFolder,
  which: Pick<ReviewerNote, "scene" | "chunk"> & Record<string, unknown>,
  options: OpenOptions = {},
): Promise<Report> {
  const isMeant = (note: Record<string, unknown>): boolean =>
    Object.entries(which).every(([field, value]) => value === undefined || note[field] === value);
  return editNotes(run, options, (notes) => {
    if (notes.some(isMeant)) return notes.filter((note) => !isMeant(note));
    throw new UserError(
      `Chunk ${which.chunk} of ${which.scene} has no such decision.`,
      "The report lists those that stand.",
    );
  });
}

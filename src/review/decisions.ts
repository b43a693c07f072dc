import { UserError } from "../platform/errors.ts";
import { redact } from "../platform/secrets.ts";
import { decisionSubject } from "../report/chunk-review.ts";
import { type OpenOptions, openRun, shownGroup } from "../report/open-run.ts";
import type { Report } from "../report/types.ts";
import type { RunFolder } from "../results/layout.ts";
import type { ReviewerDecision } from "../results/records.ts";
import { reviewerNotes } from "../results/records.ts";
import { withRunLock } from "../results/run-folder.ts";
import { writeTables } from "./table.ts";

/** Stores a reviewer's decision beside the judge's answers, which stay as they are, and scores the run again. */
export function recordDecision(run: RunFolder, decision: ReviewerDecision, options: OpenOptions = {}): Promise<Report> {
  return withRunLock(run, async () => {
    if (decision.note.trim() === "") throw new UserError("The note is empty.", "Say why, for the next reader.");
    // The group that the whole run shows may not be the worst in this scene alone.
    const group = await shownGroup(run, options);
    const opened = await openRun(run, { ...options, group, scenes: [decision.scene] });
    const repeat = decision.kind === "overrule" ? decision.repeat : 1;
    if (decision.kind === "overrule") {
      const { truth, candidate } = opened.chunkDetail(decision.scene, decision.chunk, repeat)[decision.arm][
        decision.section
      ];
      if (!truth[decision.truth] || !candidate[decision.candidate]) {
        const cause = `That chunk lists ${truth.length} ${decision.section} for GT and ${candidate.length} for ${decision.arm.toUpperCase()}.`;
        throw new UserError(cause, "Choose items that exist.");
      }
    }
    const review = opened.chunkReview(decision.scene, decision.chunk, repeat);
    const appliesTo = decisionSubject(decision, review, opened.report.judge.name);
    const note = { ...decision, note: redact(decision.note), at: new Date().toISOString(), appliesTo };
    reviewerNotes.write(run.group(group), [...(reviewerNotes.read(run.group(group)) ?? []), note]);
    return writeTables(run, options);
  });
}

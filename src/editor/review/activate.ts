import type { Editor } from "../editor.ts";
import { addCauseCommands } from "../trials/cause.ts";
import { addTuning } from "../trials/tuning.ts";
import { markChanges } from "./change-marks.ts";
import { addCaptureCommands } from "./commands/capture.ts";
import { addResultCommands } from "./commands/results.ts";
import { addSetupCommands } from "./commands/setup.ts";
import { addShareCommands } from "./commands/share.ts";
import { registerDocuments } from "./documents.ts";
import { RunsTree } from "./runs-tree.ts";
import { ReviewWorkspace } from "./workspace.ts";

export function activateReview(editor: Editor): ReviewWorkspace {
  const review = new ReviewWorkspace(editor);
  new RunsTree(editor, review.runs);
  registerDocuments(editor);
  markChanges(editor, review.changes);
  addCaptureCommands(review);
  addResultCommands(review);
  addShareCommands(review);
  addSetupCommands(review);
  addCauseCommands(review);
  addTuning(review);
  // The reader process starts after activation, not during it.
  review.runs.poll(0);
  return review;
}

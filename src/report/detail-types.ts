import type { Task } from "../captions/task.ts";
import type { ArmName, Caption, Collapse, Span } from "../captions/types.ts";
import type { ChunkFrames } from "../frames/types.ts";
import type { Matching } from "../judge/judgement.ts";
import type { Label } from "../labels/types.ts";
import type { ReviewerNote } from "../results/records.ts";
import type { Report } from "./types.ts";

export interface ArmDetail {
  /** As captured. */
  text: string;
  caption: Caption;
  collapse: Collapse | null;
  /** In this repeat. Null where the chunk has none. */
  score: number | null;
  reason: string;
  entities: Matching;
  events: Matching;
  criticalEvents: Matching;
  interactions: Matching;
  frames: ChunkFrames;
  /** The file that the `line` numbers in `frames` point into. */
  logFile: string | null;
}

/** A GT event that REF caught and HYP missed. */
export interface LostEvent {
  label: string;
  critical: boolean;
  time: Span | null;
  /** Null where the times are unknown. */
  framesInside: Record<ArmName, number | null>;
  /** "HYP missed … at 42-44 s. It saw 3 frames (…), none inside the event; REF saw 4 inside it." */
  explanation: string;
}

/** All that the scene view shows of one chunk. Align the arms' items by the label of their `truth` item. */
export interface ChunkDetail {
  scene: string;
  id: number;
  repeat: number;
  window: Span | null;
  task: Task;
  /** People's labels in this window. Null where GT's incidents stand. */
  labels: Label[] | null;
  gt: { text: string; caption: Caption };
  ref: ArmDetail;
  hyp: ArmDetail;
  lostEvents: LostEvent[];
  reviewerNotes: ReviewerNote[];
}

/** One group's part of an exported page. */
export interface EmbeddedGroup {
  report: Report;
  chunks: ChunkDetail[];
}

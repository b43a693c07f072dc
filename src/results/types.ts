import type { ArmName } from "../captions/types.ts";
import type { ChangeSummary } from "../change/types.ts";
import type { Judgement } from "../judge/judgement.ts";
import type { ModelUsage } from "../models/types.ts";
import type { Interval, Verdict } from "../score/types.ts";

export interface PlannedScene {
  name: string;
  video: string | null;
  /** Identifies the footage across runs. */
  videoHash: string | null;
  context: string;
}

/** `run.json`. A folder made by the reference scripts has none. */
export interface Manifest {
  formatVersion: 1;
  kind: "review" | "noise-floor" | "compare" | "index";
  createdAt: string;
  scenes: PlannedScene[];
  repeats: number;
  margin: number;
  change: ChangeSummary | null;
  /** `two-starts` is the one schedule whose pairs are not captured back to back. */
  schedule: "alternating" | "two-starts" | "one-start" | "running-servers" | null;
  simulated: boolean;
  /** Causes found during capture that rule out a pass, other than a setting's status. */
  obstacles: string[];
  /** The judge that the report shows by default. */
  judge: { name: string; fallback: boolean; usage: ModelUsage | null } | null;
  baseline: string | null;
}

/** What a run holds on one chunk by one judge. */
export type Lookup =
  /** `method` is null where only the judge's labels are known, and not which items of the captions they stand for. */
  { judgement: Judgement; method: string | null; remarks: string[] } | { judgement: null; why: string | null };

interface NotePlace {
  scene: string;
  chunk: number;
  note: string;
}

/** What a reviewer asks for. `truth` and `candidate` index the `Matching` that the chunk's detail shows. */
export type ReviewerDecision =
  | (NotePlace & { kind: "accept" })
  | (NotePlace & {
      kind: "overrule";
      repeat: number;
      arm: ArmName;
      section: "entities" | "events" | "criticalEvents";
      truth: number;
      candidate: number;
      matches: boolean;
    });

/** A stored decision. It holds only while the captions and, for an overrule, the judge are the same. */
export type ReviewerNote = ReviewerDecision & { at: string; appliesTo: string };

export interface SearchCheck {
  queriesFrom: "user" | "ground truth";
  queries: number;
  recall: Record<ArmName, { at1: number; at3: number }>;
  /** Queries that REF answers in its top 3 and HYP does not. */
  lost: { scene: string; text: string; startMs: number }[];
}

export interface ChartCheck {
  /** The chart run's own folder. */
  folder: string;
  verdict: Verdict;
  /** Scores and deltas are in points. */
  subsets: {
    name: "descriptive" | "reasoning";
    questions: number;
    ref: number;
    hyp: number;
    delta: number;
    interval: Interval | null;
    fixed: number;
    broken: number;
    verdict: Verdict;
  }[];
}

/** `verdict.json`: the last result of a whole run, for lists and for later plans. Reports never rely on it. */
export interface StoredVerdict {
  verdict: Verdict;
  headline: string;
  chunks: number;
  delta: number | null;
  interval: Interval | null;
  /** The deviation of a chunk's combined delta, with the correlation between neighbours worked in. */
  chunkDeviation: number | null;
}

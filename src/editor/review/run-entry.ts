import type { ChangeSummary, Source } from "../../change/types.ts";
import type { Manifest } from "../../results/types.ts";
import type { Verdict } from "../../score/types.ts";

export interface RunResult {
  verdict: Verdict;
  headline: string;
  delta: number | null;
}

/** What is known of a run without scoring it. */
export interface RunEntry {
  folder: string;
  name: string;
  /** Null for a folder made by the reference scripts. */
  kind: Manifest["kind"] | null;
  createdAt: string;
  running: boolean;
  result: RunResult | null;
  change: ChangeSummary | null;
  /** Why the run cannot be read. */
  problem: string | null;
  /** Changes when the run's files do. */
  stamp: string;
}

export interface LineReview {
  folder: string;
  /** Null while the review goes on. */
  result: RunResult | null;
  stale: boolean;
}

export interface ChangedLine extends Source {
  name: string;
  profile: string | null;
  review: LineReview | null;
}

/** The settings that a repository's working tree changes, and what reviews said of them. */
export interface PendingChange {
  repository: string;
  lines: ChangedLine[];
  /** With more than one, the reviewer must choose. */
  profiles: string[];
}

import type { ChangeSummary, Source } from "../../change/types.ts";
import type { RunState } from "../../report/standing.ts";
import type { Explanation } from "../../results/explanation.ts";
import type { Manifest } from "../../results/manifest-schema.ts";
import type { Verdict } from "../../score/types.ts";

/** What the scores say, whether or not that holds. */
export interface RunResult {
  /** Null for a chart check of one model. */
  verdict: Verdict | null;
  headline: string;
  delta: number | null;
  chunks: number;
}

/** What is known of a run without scoring it. */
export interface RunEntry {
  folder: string;
  name: string;
  /** Null for a folder made by the reference scripts. */
  kind: Manifest["kind"] | null;
  createdAt: string;
  /** The user gave it its name. */
  isNamed: boolean;
  /** What was compared, where no change says it. */
  subject: string | null;
  status: Manifest["status"];
  /** Why the run failed. */
  failure: string | null;
  result: RunResult | null;
  progress: RunState["progress"];
  stale: string[];
  /** Of all groups together. */
  change: ChangeSummary | null;
  /** Why the run cannot be read. */
  problem: string | null;
  /** Changes when the run's files do. */
  stamp: string;
}

export interface LineReview {
  run: RunEntry;
  /** What became of this line, where it was not simply applied. */
  note: string | null;
  /** What `explain` found of this line. */
  finding: Explanation["settings"][number] | null;
}

export interface ChangedLine extends Source {
  name: string;
  review: LineReview | null;
}

/** The settings that a repository's working tree changes, and what reviews said of them. */
export interface PendingChange {
  repository: string;
  lines: ChangedLine[];
}

export function stateOf({ kind, status, failure, progress, stale, result }: RunEntry): RunState {
  const measured = result?.verdict ?? "inconclusive";
  // Only a change that reaches no server passes without a chunk.
  const nothingToReview = measured === "unchanged" && result?.chunks === 0 && kind !== "charts";
  return { kind, status, failure, progress, stale, measured, nothingToReview, ownJudge: null };
}

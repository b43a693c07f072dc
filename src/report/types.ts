import type { ArmName, Collapse, Span } from "../captions/types.ts";
import type { ChangeSummary } from "../change/types.ts";
import type { FrameComparison, FrameTotals } from "../frames/types.ts";
import type { ModelUsage } from "../models/types.ts";
import type { PlacedResult } from "../results/check-results.ts";
import type { Explanation } from "../results/explanation.ts";
import type { ReviewerNote } from "../results/records.ts";
import type { AnswerSummary } from "../score/answers.ts";
import type { TriedIncident } from "../score/incidents.ts";
import type { BlockingChunk, Counts, Figure, Grounds, Interval, Thresholds, Verdict } from "../score/types.ts";
import type { AlertState } from "./alert-states.ts";
import type { ChecklistItem } from "./checklist.ts";
import type { Standing } from "./standing.ts";

export interface Problem {
  scene?: string;
  chunk?: number;
  message: string;
}

export interface Arm extends Record<Figure, number | null> {
  seconds: number | null;
  /** Both are null where a scene has only its CSV files. */
  falseAlarms: number | null;
  collapsed: number | null;
  /** The shares of GT's entities and events that the arm has. Null where GT has none, or they are unknown. */
  entityRecall: number | null;
  eventRecall: number | null;
  frames: FrameTotals | null;
}

export interface Summary {
  /** Scored chunks. */
  chunks: number;
  /** Null unless the replies are answers, which have none of the other scores. */
  answers: AnswerSummary | null;
  ref: Arm;
  hyp: Arm;
  /** HYP minus REF. */
  delta: Record<Figure, number | null>;
  /** 95% intervals of `delta`. Null with too few samples. */
  interval: Record<Figure, Interval | null>;
  /** How many chunks define each axis. */
  samples: Record<Figure, number>;
  /** The share of REF's time that HYP saved, over scenes that both arms finished. Negative when slower. */
  timeSaved: number | null;
}

/** A figure is null unless both arms have it. */
export interface Savings {
  /** The share of REF's time that HYP saved, with its 95% interval. One timing gives none. */
  time: { saved: number; interval: Interval | null } | null;
  /** Of a chunk, in seconds, as the server reports it. */
  latency: Record<ArmName, { median: number; p95: number }> | null;
  /** Of all the footage that was scored. */
  inputTokens: Record<ArmName, number> | null;
  outputTokens: Record<ArmName, number> | null;
  peakMemoryMiB: Record<ArmName, number> | null;
  /** Each cause why the times may not be comparable. */
  unfair: string[];
  /** Each limit of the budget that the change surely exceeds. These are among the `reasons` too. */
  overBudget: string[];
}

export interface Chunk extends Record<Figure, number | null> {
  entities: Counts;
  events: Counts;
  /** `inferred` times are worked out for uniform sampling, not read from a log. */
  frames: { count: number | null; times: number[] | null; inferred?: true };
  falseAlarms: number | null;
  collapse: Collapse | null;
  /** In the answers task, of the first repeat. */
  alert?: AlertState;
}

export interface ChunkRow {
  id: number;
  window: Span | null;
  ref: Chunk;
  hyp: Chunk;
}

export interface Scene extends Summary {
  name: string;
  /** This scene alone makes the run `worse`. */
  worse: boolean;
  /** A path on the machine that ran the review. */
  video: string | null;
  /** Where only part of it was captured: the video's length in seconds, and the stretches that were not. */
  sample: { seconds: number; skipped: Span[] } | null;
  /** GT events that REF caught and HYP missed; of those with known frame times, how many HYP had no frame in. */
  lostEvents: { total: number; traced: number; betweenFrames: number };
  frameComparison: FrameComparison;
  /** In time order. Empty for a folder that holds only `summary.csv`. */
  perChunk: ChunkRow[];
}

/** A critical event that only `arm` caught, or a false alarm that `arm` raised. */
export interface CriticalFinding {
  scene: string;
  chunk: number;
  repeat: number;
  arm: ArmName;
  type: string;
  description: string;
  time: Span | null;
}

/** A chunk in which HYP did worse, with the part of each arm's caption that shows it. */
export interface Example extends Record<ArmName, string> {
  scene: string;
  chunk: number;
  repeat: number;
  window: Span | null;
  /** What went wrong, in plain words. */
  fault: string;
  /** For ordering only. */
  severity: number;
}

export interface BaselineRow {
  scene: string;
  imageMode: { base: number | null; current: number | null };
  combined: { base: number | null; current: number | null };
  seconds: { base: number | null; current: number | null };
}

/** One distinct change of a review: what some profiles and clients get. */
export interface GroupResult {
  /** From 1. */
  number: number;
  name: string;
  verdict: Verdict;
  headline: string;
  /** Scored chunks. */
  chunks: number;
  /** Of the score. Null for answers, and where nothing could be scored. */
  delta: number | null;
  change: ChangeSummary | null;
}

/** A review of several groups has their least favourable verdict, and the figures and findings of one of them. */
export interface Report extends Standing {
  name: string;
  folder: string;
  /** Empty for a change with nothing to capture. */
  groups: GroupResult[];
  /** Whose figures these are: by default the least favourable group's. */
  group: number;
  /** Never a pass unless the run is finished and fresh. */
  verdict: Verdict;
  /** One sentence: heading, delta with its interval, time saved, judge. */
  headline: string;
  reasons: string[];
  grounds: Grounds;
  /** The two chunks in which HYP lost most. */
  examples: Example[];
  /** The five things that a pass needs, over all groups. With nothing to capture, only those that are not met. */
  checklist: ChecklistItem[];
  problems: Problem[];
  total: Summary;
  savings: Savings;
  scenes: Scene[];
  /** Planned scenes that have no scores yet. */
  pendingScenes: string[];
  thresholds: Thresholds;
  repeats: number;
  /** How much the rounds captured. Null for captions that were made without any. A sample's `note`, which is among the reasons, says why it stopped. */
  footage: { rounds: number; seconds: number; ofSeconds: number; isSample: boolean; note?: string } | null;
  /** `fallback`: the offline judge stood in because none was chosen and `claude` is not installed. */
  judge: { name: string; fallback: boolean; usage: ModelUsage | null };
  otherJudges: { name: string; verdict: Verdict }[];
  simulated: boolean;
  /** Of all groups together. */
  change: ChangeSummary | null;
  /** Every true incident, and how often each arm caught it. */
  incidents: TriedIncident[];
  /** The names of the files of people's labels. */
  labelFiles: string[];
  oneArmCriticalEvents: CriticalFinding[];
  falseAlarms: CriticalFinding[];
  blockingChunks: BlockingChunk[];
  reviewerNotes: ReviewerNote[];
  /** HYP against another run's HYP. The two were not captured together. */
  baseline: { name: string; rows: BaselineRow[] } | null;
  /** The latest REF-against-REF run on the same scenes. */
  noise: { name: string; delta: number; interval: Interval | null } | null;
  /** What the checks other than the captions' found. */
  checks: PlacedResult[];
  /** What `explain` found, if it has been run. */
  explanation: Explanation | null;
  /** The `details` of those two checks. */
  search: Record<string, unknown> | null;
  charts: (Record<string, unknown> & { folder: string }) | null;
}

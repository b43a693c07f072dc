import type { MsRange } from "../video/time-base.ts";

/** A stretch of footage with its caption, in video time. */
export interface Segment extends MsRange {
  id: string;
  /** A structured caption or prose. */
  caption: string;
  /** What is said during it. */
  dialogue: string;
  /** The same dialogue line by line, where subtitles give its times. */
  subtitles?: (MsRange & { text: string })[];
}

/** One video's captions. */
export interface Footage {
  /** The scene's name. */
  name: string;
  /** The video file, where it is known and exists. */
  video: string | null;
  segments: Segment[];
}

/** What to look for in one stretch of footage. */
export interface Description {
  /** What must be seen, in the user's words. */
  text: string;
  /** Words that must be said. */
  quotes: string[];
  /** What must not be seen. */
  without: string[];
  /** From 1; negative counts from the end, so -1 is the last. */
  ordinal: number | null;
}

export type Relation = "before" | "after" | "during" | "between";

export interface Plan extends Description {
  /** `between` has two anchors, the others one. */
  relations: { relation: Relation; anchors: Description[] }[];
}

export interface Evidence {
  kind: "visual" | "dialogue";
  /** A sentence or line of the caption, or the dialogue. */
  text: string;
}

export interface Hit extends MsRange {
  /** The id of its best segment. */
  id: string;
  /** More than one where adjacent chunks show one event. */
  segmentIds: string[];
  /** `Footage.name` and `Footage.video`. */
  scene: string;
  video: string | null;
  match: "full" | "near";
  /** The parts of the query that a near match lacks. */
  missing: string[];
  /** When the matching event happens, where the caption says; else the middle of the range. */
  keyMs: number;
  /** The best first; never empty. */
  evidence: Evidence[];
  /** Orders the hits of one query. */
  score: number;
}

export interface TraceStep {
  name: "retrieve" | "quotes" | "negation" | "time" | "verify" | "model" | "merge" | "ordinal" | "rank";
  /** Candidates left after this step. */
  kept: number;
  /** The best-ranked of those that it dropped; `droppedCount` counts them all. */
  dropped: { id: string; scene: string; startMs: number; reason: string }[];
  droppedCount: number;
}

/** What these steps drop stays as a near match. */
export const LEAVE_NEAR_MATCHES: readonly TraceStep["name"][] = ["verify", "model", "ordinal"];

export interface Trace {
  plan: Plan;
  /** `rules`, or the model's name. */
  plannedBy: string;
  /** How the words of the plan were read. */
  terms: { entities: string[]; actions: string[]; attributes: string[]; places: string[] };
  /** Where each anchor of a time relation was found; null where it was not. */
  anchors: { text: string; found: (MsRange & { id: string; scene: string }) | null }[];
  steps: TraceStep[];
}

export interface SearchResult {
  query: string;
  /** Full matches, then near ones. */
  hits: Hit[];
  /** What the user should know, such as that an anchor was not found. */
  notes: string[];
  trace: Trace;
}

/** Where captions come from. */
export type SearchSource =
  | { kind: "run"; folder: string; arm: "gt" | "ref" | "hyp"; scene?: string }
  | { kind: "captions"; file: string; video?: string; subtitles?: string }
  | { kind: "scenes"; file: string }
  | { kind: "video"; video: string; hash?: string; resultsRoot?: string; subtitles?: string };

/** Whether search works as well on HYP as on REF. */
export interface SearchCheck {
  queriesFrom: "user" | "ground truth";
  queries: number;
  recall: Record<"ref" | "hyp", { at1: number; at3: number }>;
  /** Queries that REF answers in its top 3 and HYP does not. */
  lost: { scene: string; text: string; startMs: number }[];
}

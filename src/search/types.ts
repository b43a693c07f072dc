import type { MsRange } from "../video/time-base.ts";

/** A stretch of footage with its caption, in video time. */
export interface Segment extends MsRange {
  id: string;
  /** A structured caption or prose. */
  caption: string;
  /** What is said during it. */
  dialogue: string;
}

/** One line of dialogue, in video time. */
export interface Subtitle extends MsRange {
  text: string;
}

/** One video's captions. */
export interface Footage {
  /** The scene's name. */
  name: string;
  /** The video file, where it is known and exists. */
  video: string | null;
  /** Set where the run has several groups. */
  group?: number;
  segments: Segment[];
  /** In time order. They take the place of the segments' dialogue. */
  subtitles?: Subtitle[];
  /** What could not be read. */
  notes?: string[];
}

/** What to look for in one stretch of footage. */
export interface Description {
  /** What must be seen, in the user's words. */
  text: string;
  /** Words that must be said. */
  quotes: string[];
  /** Where the query says "or", each way to read `text` and `quotes`. Any one of them is enough. */
  alternatives?: Pick<Description, "text" | "quotes">[];
  /** What must not be seen or, in quotation marks, said. "Anyone falls" allows no exception. */
  without: string[];
  /** From 1; negative counts from the end, so -1 is the last. */
  ordinal: number | null;
}

export function wordsOf({ text, quotes }: Pick<Description, "text" | "quotes">): string {
  return [text, ...quotes.map((quote) => `"${quote}"`)].join(" ").trim();
}

export type Relation = "before" | "after" | "during" | "between";

export interface TimeRelation {
  relation: Relation;
  /** `between` has two anchors, the others one. */
  anchors: Description[];
  /** How close to the anchor, where the query says "right after" or "5 seconds before". */
  withinMs?: number;
}

export interface Plan extends Description {
  relations: TimeRelation[];
}

export interface Evidence {
  kind: "visual" | "dialogue";
  /** A sentence or line of the caption, or the dialogue. */
  text: string;
}

export interface Hit extends MsRange {
  /** The id of its best segment; where no caption is, `at-` and its start in milliseconds. */
  id: string;
  /** More than one where adjacent chunks show one event. */
  segmentIds: string[];
  /** As its `Footage` has them. */
  scene: string;
  group?: number;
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

export function sceneLabel({ scene, group }: Pick<Hit, "scene" | "group">): string {
  return group === undefined ? scene : `${scene} (group ${group})`;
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
  | { kind: "run"; folder: string; arm: "gt" | "ref" | "hyp"; scene?: string; group?: number }
  | { kind: "captions"; file: string; video?: string; subtitles?: string }
  | { kind: "scenes"; file: string; subtitles?: string }
  | { kind: "video"; video: string; hash?: string; resultsRoot?: string; subtitles?: string };

/** Whether search works as well on HYP as on REF. */
export interface SearchCheck {
  queriesFrom: "user" | "ground truth";
  queries: number;
  recall: Record<"ref" | "hyp", { at1: number; at3: number }>;
  /** Queries that REF answers in its top 3 and HYP does not. */
  lost: { scene: string; text: string; startMs: number }[];
}

export type ArmName = "ref" | "hyp";
export const ARMS: readonly ArmName[] = ["ref", "hyp"];

/** Seconds. A moment has `start === end`. */
export interface Span {
  start: number;
  end: number;
}

/** One chunk of a caption file. The window is unknown only in a `plain` file without times. */
export interface CaptionChunk {
  id: number;
  window: Span | null;
  text: string;
  frameCount?: number;
  frameTimes?: number[];
  transcript?: string;
  /** The file's own chunks, where this one is a window common to files that were cut differently. */
  parts?: CaptionChunk[];
}

export interface Entity {
  /** Local to its caption, upper case: `E1`. */
  id: string;
  category: string;
  subtype: string;
  attributes: string[];
}

export interface TimelineEvent {
  time: Span | null;
  /** An entity id, or null where the line names none. */
  actor: string | null;
  /** Lower case, as written: `pick_up`. */
  verb: string;
  /** The rest of the line; may hold entity ids. */
  target: string;
}

export interface Interaction {
  time: Span | null;
  relation: string;
  participants: string[];
}

export interface CriticalEvent {
  time: Span | null;
  type: string;
  participants: string[];
  description: string;
  /** Found in another section of a record, and not listed under CRITICAL_EVENTS. */
  isUnlisted?: true;
}

/** A caption read into its sections. Times are video times. Prose has text and no items. */
export interface Caption {
  form: "structured" | "prose";
  /** Without reasoning and wrappers. */
  text: string;
  /** Set where the reply was JSON: `broken` if it stops before its last bracket. */
  json?: "whole" | "broken";
  scene: Record<string, string>;
  entities: Entity[];
  /** Idle lines (`no_significant_action`, `remain_stationary`) are left out. */
  events: TimelineEvent[];
  interactions: Interaction[];
  criticalEvents: CriticalEvent[];
  /** The headings found, in written order. */
  sections: SectionName[];
  /** Lines under a heading that could not be read. When none could, the caption counts as prose. */
  unreadable: { section: SectionName; line: string }[];
  /** What stands before or after the record, such as a greeting or a summary. */
  aside?: string;
}

export type SectionName = "scene" | "entities" | "timeline" | "interactions" | "critical_events" | "uncertain";

export type Collapse = "empty" | "error text" | "cut off" | "looping" | "no answer";

import type { ArmName, Span } from "../../src/captions/types.ts";
import type { Source } from "../../src/change/types.ts";
import type { AlertState } from "../../src/report/alert-states.ts";
import type { ChunkDetail } from "../../src/report/detail-types.ts";
import type { Opening } from "../../src/report/opening.ts";
import type { FindingList } from "../../src/report/sentences.ts";
import type { Report, Scene } from "../../src/report/types.ts";

/** A scene and, within it, a chunk; by default the worst. */
export interface Place {
  scene: string;
  chunk?: number;
  repeat?: number;
}

export interface ReviewTarget {
  view: "report";
  folder: string;
  /** Whose stored judgements to show; by default the last judge's. */
  judge?: string;
  baseline?: string;
  /** Whose figures to show; by default the least favourable group's. */
  group?: number;
  place?: Place;
}

export type SceneOutline = Omit<Scene, "perChunk">;

/** A report without its chunks, which come on request. Its `change` is that of the group shown. */
export interface Outline extends Omit<Report, "scenes"> {
  scenes: SceneOutline[];
  opening: Opening;
  lists: FindingList[];
}

export interface Overview {
  /** Null while a run has nothing to score yet. */
  outline: Outline | null;
  running: boolean;
}

export type ChunkFlag = "critical" | "falseAlarm" | "collapse" | "lostEvent" | "frames" | "blocking" | "decided";

/** The little that the scene view needs of every chunk. */
export interface ChunkMark {
  id: number;
  window: Span | null;
  ref: number | null;
  hyp: number | null;
  /** In place of the scores, in the answers task. */
  alerts?: Record<ArmName, AlertState>;
  flags: ChunkFlag[];
}

/** A `ChunkMark` in a third of the bytes, since a scene can have 10,000. Scores are rounded to 4 places. */
export type PackedMark = [
  id: number,
  window: [number, number] | null,
  ref: number | AlertState | null,
  hyp: number | AlertState | null,
  ...flags: ChunkFlag[],
];

export interface ChunkAddress {
  scene: string;
  id: number;
  repeat: number;
}

/** A reviewer's decision, by when it was made. */
export interface NoteAddress {
  scene: string;
  chunk: number;
  at: string;
}

export const OVERRULABLE = ["criticalEvents", "events", "entities"] as const;

/** An item to match or unmatch. It lacks `candidate` when missed, and `truth` when invented. */
export interface ItemAddress {
  arm: ArmName;
  section: (typeof OVERRULABLE)[number];
  truth?: number;
  candidate?: number;
}

/** The commands that a report may run on its own run. */
export const RUN_COMMANDS = [
  "copyComment",
  "exportHtml",
  "judge",
  "resume",
  "extend",
  "captureAll",
  "findCause",
  "revertGuilty",
  "cancel",
  "showLog",
] as const;

export interface ReviewCalls {
  overview(input: object): Overview;
  /** What the job that this window started on the run is doing. */
  jobStep(input: object): string | null;
  chunkMarks(input: { scene: string }): PackedMark[];
  /** Leaves out chunks whose captions are not at hand. */
  chunkDetails(input: { scene: string; ids: number[]; repeat: number }): ChunkDetail[];
  runCommand(input: { command: (typeof RUN_COMMANDS)[number] }): void;
  /** With `set`, the `KEY=VALUE` that tests an unread edit. */
  reviewAgain(input: { set?: string }): void;
  attest(input: { name: string }): void;
  showGroup(input: { group: number }): void;
  showJudge(input: { judge: string }): void;
  openConfigLine(input: Source): void;
  openChartCheck(input: object): void;
  openTextDiff(input: ChunkAddress): void;
  openLogLine(input: ChunkAddress & { arm: ArmName; line: number }): void;
  acceptChunk(input: ChunkAddress): void;
  overrule(input: ChunkAddress & ItemAddress): void;
  withdraw(input: NoteAddress): void;
  markIncident(input: { scene: string; time: number }): void;
  /** `index` is its place among the chunk's true incidents. */
  dismissIncident(input: { scene: string; id: number; index: number }): void;
}

import type { ExportFormat, Moment, PlacedMoment } from "../../src/search/export/types.ts";
import type { SearchResult, SearchSource } from "../../src/search/types.ts";
import type { BoundaryAudit } from "../../src/video/audit.ts";

export type SearchArm = Extract<SearchSource, { kind: "run" }>["arm"];

/** A video is searched through the run that captioned it. */
export type PanelSource = Exclude<SearchSource, { kind: "video" }>;

export interface SearchTarget {
  view: "search";
  source: PanelSource;
}

export interface SourceSummary {
  name: string;
  /** The arms that have captions, the usual one first. Empty for anything but a run. */
  arms: SearchArm[];
  scenes: number;
  captions: number;
  subtitles: number;
  /** The one scene, if its video is not known. */
  lacksVideo: string | null;
  /** What could not be read. */
  notes: string[];
  /** The user has chosen a model judge, which can plan and verify a search. */
  hasJudge: boolean;
}

/** What the user has chosen in the view. */
export interface Selection {
  arm?: SearchArm;
  videos?: [scene: string, video: string][];
}

/** A source with the selection applied. */
export interface Searched extends Pick<Selection, "videos"> {
  source: PanelSource;
}

export interface Question extends Selection {
  query: string;
}

export interface SearchCalls {
  /** Builds the index, so that the first query does not wait for it. */
  openSource(input: Selection): SourceSummary;
  changeSource(input: Record<string, never>): void;
  findMoments(input: Question): SearchResult;
  /** Null when cancelled. */
  findWithJudge(input: Question): SearchResult | null;
  placeMoment(input: Moment): PlacedMoment;
  auditScene(input: Selection & { scene: string; video: string }): BoundaryAudit | null;
  /** The path that the user chose. */
  locateVideo(input: { scene: string }): string | null;
  /** The path that was written. */
  exportMoments(input: { moments: Moment[]; format: ExportFormat; title: string }): string | null;
}

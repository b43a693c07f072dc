import type { Manifest } from "../../src/results/manifest-schema.ts";
import type { Tuning } from "../../src/results/tuning.ts";

export interface TuneTarget {
  view: "tune";
  folder: string;
}

export interface TuneOverview {
  name: string;
  status: Manifest["status"];
  failure: string | null;
  /** Null until the run has finished. */
  tuning: Tuning | null;
  /** The config files that have been edited since. */
  edited: string[];
}

export interface TuneCalls {
  tuneOverview(input: object): TuneOverview;
  /** `candidate` is a place in the tuning's list. */
  openCandidate(input: { candidate: number }): void;
  applyCandidate(input: { candidate: number }): void;
  resumeTuning(input: object): void;
}

import type { Span } from "../src/captions/types.ts";
import type { ChartCalls, ChartTarget } from "./charxiv/messages.ts";
import type { ReviewCalls, ReviewTarget } from "./review/messages.ts";
import type { SearchCalls, SearchTarget } from "./search/messages.ts";
import type { TuneCalls, TuneTarget } from "./tune/messages.ts";

/** What a panel shows. It is saved, so that the panel comes back after a reload. */
export type Target = ReviewTarget | SearchTarget | ChartTarget | TuneTarget;

/** The ways to show footage, best first. The view asks for the next when one does not play. */
export const FOOTAGE_FORMS = ["original", "clip", "stills"] as const;
export type FootageForm = (typeof FOOTAGE_FORMS)[number];

export interface FootageRequest {
  video: string;
  span: Span;
  from: FootageForm;
}

export interface StillsRequest {
  video: string;
  times: number[];
  /** Gives up the panel's last request of this kind. */
  supersedes?: boolean;
}

export interface Still {
  time: number;
  url: string;
}

export type Footage =
  /** `offset` is the video time at which the file begins. */
  | { form: "original" | "clip"; url: string; offset: number }
  | { form: "stills"; stills: Still[] }
  | { form: "none"; reason: string };

/** Answered in every panel. */
export interface CommonCalls {
  footage(input: FootageRequest): Footage;
  /** Empty without ffmpeg. */
  stills(input: StillsRequest): Still[];
  copyText(input: { text: string }): void;
}

/** All that a view may ask of the editor: one input and one JSON result each. */
export type Calls = CommonCalls & ReviewCalls & SearchCalls & ChartCalls & TuneCalls;
export type CallName = keyof Calls;
export type Input<Call> = Call extends (input: infer Value) => unknown ? Value : never;
export type Output<Call> = Call extends (input: never) => infer Value ? Awaited<Value> : never;

/** All that the editor may tell a view. */
export interface ViewEvents {
  /** The panel now shows this. */
  show(target: Target): void;
  /** What the view has read is out of date. */
  changed(): void;
}

export interface SavedState {
  target: Target;
  values: Record<string, unknown>;
}

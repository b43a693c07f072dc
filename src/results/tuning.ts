import * as z from "zod";
import { StoredInterval } from "./manifest-schema.ts";

const [text, number] = [z.string(), z.number()];
const settings = z.record(text, text);

const Candidate = z.object({
  settings,
  /**
   * Only `passes` has had a review and passed it. `held up`: its review did not pass. `base`: these are the base
   * revision's values. `not reviewed`: its trial showed no sure loss, and it had no review.
   */
  state: z.enum(["passes", "base", "not reviewed", "held up", "loses", "did not run"]),
  text,
  /** Of the tuning's `measure`, from its review if it had one. */
  delta: number.nullable(),
  interval: StoredInterval,
  /** The share of REF's time that it saves. */
  timeSaved: number.nullable(),
  /** No other candidate is both faster and more accurate. */
  frontier: z.boolean(),
  /** Its review, or else its trial. */
  folder: text.nullable(),
});
export type TunedCandidate = z.infer<typeof Candidate>;

/** What `tune` found. */
export const Tuning = z.object({
  headline: text,
  notes: z.array(text),
  measure: z.enum(["score", "incidents caught", "false alarms"]),
  /** Those that the request fields were tried for. Empty for all. */
  clients: z.array(text),
  best: Candidate.nullable(),
  /** The fastest first. */
  candidates: z.array(Candidate),
  /** Captured in all arms of the trials and reviews, shifted windows included. */
  chunks: number,
  simulated: z.boolean(),
});
export type Tuning = z.infer<typeof Tuning>;

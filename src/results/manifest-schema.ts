import * as z from "zod";
import { TASKS } from "../captions/task.ts";
import { Budget } from "../change/config.ts";
import { ChangeSummary } from "../change/types.ts";
import { DEFAULT_THRESHOLDS } from "../score/types.ts";

export const FORMAT_VERSION = 2;

const [text, number] = [z.string(), z.number()];
const maybeText = text.nullable().default(null);
export const StoredInterval = z.tuple([number, number]).nullable();

export const StoredSpan = z.object({ start: number, end: number });

/** `videoHash` identifies the footage across runs. */
const PlannedScene = z.object({
  name: text,
  video: maybeText,
  videoHash: maybeText,
  context: text,
  seconds: number.nullish(),
});
export type PlannedScene = z.infer<typeof PlannedScene>;

/** `two-starts` is found only in runs of format 1. */
const Schedule = z.enum(["alternating", "two-starts", "one-start", "running-servers"]);

/** The latest REF-against-REF run on the same scenes. */
const NoiseFloor = z.object({ name: text, delta: number, interval: StoredInterval });
export type NoiseFloor = z.infer<typeof NoiseFloor>;

const usage = z.object({
  calls: number,
  cachedCalls: number,
  inputTokens: number,
  outputTokens: number,
  costUsd: number.nullable(),
});

/** `run.json`. Each group of a review has one; the first group's also speaks for the run. */
export const Manifest = z.object({
  formatVersion: z.literal(FORMAT_VERSION),
  kind: z.enum(["review", "noise-floor", "compare", "index", "charts", "explain", "tune", "trial"]),
  createdAt: text,
  /** The name that was asked for. The run has a number after it where it was taken. */
  askedName: maybeText,
  /** `captured`: it did a stage before judging. Read it through `statusOf`, since a killed process leaves `running`. */
  status: z.enum(["running", "stopped", "failed", "captured", "finished"]),
  /** Why the run failed, or why this group could not be captured. */
  failure: maybeText,
  /** A hash of all that decides the run's captures. Only captures made with the same may join them. */
  identity: maybeText,
  /** The same for its ground truth. */
  truthKey: maybeText,
  /** A hash of where REF ran, and with which server settings. */
  servers: maybeText,
  /** What was compared, for lists, where no change says it. */
  subject: maybeText,
  groups: z.int().positive().max(1000).default(1),
  scenes: z.array(PlannedScene).default([]),
  /** Configured scenes that are not among `scenes`: their video is missing, or the reviewer chose others. */
  absentScenes: z.array(z.object({ name: text, lacksVideo: z.boolean() })).default([]),
  repeats: z.int().positive().max(1000).default(1),
  margin: number.positive().max(1).default(DEFAULT_THRESHOLDS.margin),
  budget: Budget.default({}),
  /** Null where the replies are to show it. */
  task: z.enum(TASKS).nullable().default(null),
  /** Kinds of incident that the user lists. */
  incidentKinds: z.array(text).default([]),
  change: ChangeSummary.nullable().default(null),
  schedule: Schedule.nullable().default(null),
  /** What each round added, or was to add. */
  rounds: z
    .array(z.array(z.object({ scene: text, footage: z.array(StoredSpan), tries: z.array(StoredSpan) })))
    .default([]),
  /** How many chunks there were at each look. */
  looks: z.array(number).default([]),
  simulated: z.boolean().default(false),
  /** Causes that rule out a pass, other than a setting's status or an unread edit. */
  obstacles: z.array(text).default([]),
  /** The judge that the report shows by default. */
  judge: z.object({ name: text, fallback: z.boolean(), usage: usage.nullable() }).nullable().default(null),
  baseline: maybeText,
  noise: NoiseFloor.nullable().default(null),
});
export type Manifest = z.infer<typeof Manifest>;

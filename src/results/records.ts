import { existsSync } from "node:fs";
import * as z from "zod";
import { Label } from "../labels/types.ts";
import { readJson, writeJson } from "../platform/files.ts";
import type { RunFolder } from "./layout.ts";
import { StoredInterval } from "./manifest-schema.ts";
import { Tuning } from "./tuning.ts";

interface RunRecord<T> {
  read(run: RunFolder): T | null;
  write(run: RunFolder, value: T): void;
}

function runRecord<T>(file: Parameters<RunFolder["file"]>[0], schema: z.ZodType<T>): RunRecord<T> {
  return {
    read: (run) => (existsSync(run.file(file)) ? readJson(run.file(file), schema) : null),
    write: (run, value) => writeJson(run.file(file), value),
  };
}

const [text, number] = [z.string(), z.number()];
export const StoredVerdictName = z.enum(["worse", "unchanged", "improved", "inconclusive"]);

/** The last result of a whole run, for lists and for later plans. Reports never rely on it. */
const StoredVerdict = z.object({
  verdict: StoredVerdictName,
  headline: text,
  chunks: number,
  delta: number.nullable(),
  interval: StoredInterval,
  /** The deviation of a chunk's change in the score, with the correlation between neighbours worked in. */
  chunkDeviation: number.nullable(),
});
export type StoredVerdict = z.infer<typeof StoredVerdict>;
export const storedVerdict = runRecord("verdict.json", StoredVerdict);

const place = { scene: text, chunk: z.int(), note: text };

/** What a reviewer asks for. `truth` and `candidate` index the `Matching` that the chunk's detail shows. */
const ReviewerDecision = z.discriminatedUnion("kind", [
  z.object({ ...place, kind: z.literal("accept") }),
  z.object({
    ...place,
    kind: z.literal("overrule"),
    repeat: z.int(),
    arm: z.enum(["ref", "hyp"]),
    section: z.enum(["entities", "events", "criticalEvents"]),
    truth: z.int(),
    candidate: z.int(),
    matches: z.boolean(),
  }),
]);
export type ReviewerDecision = z.infer<typeof ReviewerDecision>;

/** A stored decision. It holds only while the captions and, for an overrule, the judge are the same. `items` names what it concerns. */
const ReviewerNote = ReviewerDecision.and(z.object({ at: text, appliesTo: text, items: text.optional() }));
export type ReviewerNote = z.infer<typeof ReviewerNote>;
export const reviewerNotes = runRecord("reviewer-notes.json", z.array(ReviewerNote));

/** What a check found when it compared the arms. It lies in the check's own folder, inside the run's. */
const CheckResult = z.object({
  check: text,
  /** The key of the change that it is about, for a check that can be made apart from the review. */
  change: text.nullable(),
  /** Null for a check that only informs. `worse` rules out a pass. */
  verdict: StoredVerdictName.nullable(),
  /** Of several results of one check, the one with the most is shown. */
  samples: number,
  lines: z.array(text),
  /** What REF gets right and HYP does not. */
  losses: z.array(text),
  /** The check's own figures, for `--json`. */
  details: z.record(text, z.unknown()),
});
export type CheckResult = z.infer<typeof CheckResult>;
export const checkResult = runRecord("result.json", CheckResult);

/** The labels that a run is scored against, as its `files` had them. `edited`: a reviewer has since marked or dismissed some. */
const StoredLabels = z.object({ files: z.array(text), labels: z.array(Label), edited: z.boolean() });
export type StoredLabels = z.infer<typeof StoredLabels>;
export const storedLabels = runRecord("labels.json", StoredLabels);

export const storedTuning = runRecord("tuning.json", Tuning);

export const DAMAGES = ["dropped", "replaced"] as const;
export type Damage = (typeof DAMAGES)[number];

/** How many of GT's entities and events, and of its incidents, a caption matched. */
const matched = z.object({ items: number, incidents: number });
const Plant = z.object({ scene: text, chunk: z.int(), damage: z.enum(DAMAGES), ref: matched, damaged: matched });
export type Plant = z.infer<typeof Plant>;

/** How each judge scored damaged copies of REF's captions. One that is listed with none has yet to. */
export const storedControls = runRecord("control.json", z.array(z.object({ judge: text, plants: z.array(Plant) })));

/** What shows of a server from outside. The counts are of the first chunk of `scene`. */
const Sighting = z.object({
  member: text,
  model: text,
  version: text.nullable(),
  scene: text.optional(),
  frameCount: number.optional(),
  inputTokens: number.optional(),
});
export type Sighting = z.infer<typeof Sighting>;
const Finding = z.object({
  status: z.enum(["applied", "ignored", "attested", "not applied", "unverified"]),
  evidence: text,
});

/** Of a run on a pool: each arm's first server, and by member and setting, whether the change arrived. */
export const storedMembers = runRecord(
  "workers.json",
  z.object({
    first: z.object({ ref: Sighting.optional(), hyp: Sighting.optional() }),
    findings: z.record(text, z.record(text, Finding)),
  }),
);

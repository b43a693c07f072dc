import { existsSync } from "node:fs";
import { relative, resolve, sep } from "node:path";
import * as z from "zod";
import { readJson, writeJson } from "../platform/files.ts";
import type { RunFolder } from "./layout.ts";
import type { ChartCheck, ReviewerNote, SearchCheck, StoredVerdict } from "./types.ts";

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
const verdict = z.enum(["worse", "unchanged", "improved", "inconclusive"]);
const interval = z.tuple([number, number]).nullable();

export const storedVerdict: RunRecord<StoredVerdict> = runRecord(
  "verdict.json",
  z.object({
    verdict,
    headline: text,
    chunks: number,
    delta: number.nullable(),
    interval,
    chunkDeviation: number.nullable(),
  }),
);

const place = { scene: text, chunk: z.int(), note: text, at: text, appliesTo: text };

export const reviewerNotes: RunRecord<ReviewerNote[]> = runRecord(
  "reviewer-notes.json",
  z.array(
    z.discriminatedUnion("kind", [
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
    ]),
  ),
);

const recall = z.object({ at1: number, at3: number });

export const searchCheck: RunRecord<SearchCheck> = runRecord(
  "search.json",
  z.object({
    queriesFrom: z.enum(["user", "ground truth"]),
    queries: number,
    recall: z.object({ ref: recall, hyp: recall }),
    lost: z.array(z.object({ scene: text, text, startMs: number })),
  }),
);

const subset = z.object({
  name: z.enum(["descriptive", "reasoning"]),
  questions: number,
  ref: number,
  hyp: number,
  delta: number,
  interval,
  fixed: number,
  broken: number,
  verdict,
});

const storedChartCheck: RunRecord<ChartCheck> = runRecord(
  "charts.json",
  z.object({ folder: text, verdict, subsets: z.array(subset) }),
);

/** Its folder is stored relative to the run, so that the link survives a move. */
export const chartCheck: RunRecord<ChartCheck> = {
  read(run) {
    const check = storedChartCheck.read(run);
    return check && { ...check, folder: resolve(run.path, check.folder) };
  },
  write: (run, check) =>
    storedChartCheck.write(run, { ...check, folder: relative(run.path, check.folder).replaceAll(sep, "/") }),
};

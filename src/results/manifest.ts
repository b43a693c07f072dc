import { existsSync } from "node:fs";
import * as z from "zod";
import { UserError } from "../platform/errors.ts";
import { parseJson, readText, validate, writeJson } from "../platform/files.ts";
import { DEFAULT_THRESHOLDS } from "../score/types.ts";
import type { RunFolder } from "./layout.ts";
import type { Manifest } from "./types.ts";

const FORMAT_VERSION = 1;

const text = z.string();
const change = z.looseObject({
  repository: text.nullable(),
  baseCommit: text.nullable(),
  profile: text.nullable(),
  settings: z.array(
    z.looseObject({
      name: text,
      kind: z.enum(["env", "request"]),
      serverName: text.nullable(),
      ref: text.nullable(),
      hyp: text.nullable(),
      source: z.object({ file: text, line: z.int() }).nullable(),
      status: z.enum(["applied", "ignored", "attested", "not applied", "unverified"]),
      evidence: text,
    }),
  ),
  files: z.array(z.object({ path: text, hash: text })),
  notReviewed: z.array(text),
  notes: z.array(text),
});

const usage = z.object({
  calls: z.number(),
  cachedCalls: z.number(),
  inputTokens: z.number(),
  outputTokens: z.number(),
  costUsd: z.number().nullable(),
});

const manifest: z.ZodType<Manifest> = z.object({
  formatVersion: z.literal(FORMAT_VERSION),
  kind: z.enum(["review", "noise-floor", "compare", "index"]),
  createdAt: text,
  scenes: z.array(z.object({ name: text, video: text.nullable(), videoHash: text.nullable(), context: text })),
  repeats: z.int().positive().max(1000),
  margin: z.number().positive().max(1),
  change: change.nullable(),
  schedule: z.enum(["alternating", "two-starts", "one-start", "running-servers"]).nullable(),
  simulated: z.boolean(),
  obstacles: z.array(text),
  judge: z.object({ name: text, fallback: z.boolean(), usage: usage.nullable() }).nullable(),
  baseline: text.nullable(),
});

function newManifest(fields: Partial<Manifest> = {}): Manifest {
  return {
    formatVersion: FORMAT_VERSION,
    kind: "review",
    createdAt: new Date().toISOString(),
    scenes: [],
    repeats: 1,
    margin: DEFAULT_THRESHOLDS.margin,
    change: null,
    schedule: null,
    simulated: false,
    obstacles: [],
    judge: null,
    baseline: null,
    ...fields,
  };
}

/** Null for a folder made by the reference scripts. */
export function readManifest(run: RunFolder): Manifest | null {
  const path = run.file("run.json");
  if (!existsSync(path)) return null;
  const stored = parseJson(readText(path), path);
  const { formatVersion } = validate(z.object({ formatVersion: z.int() }), stored, path);
  if (formatVersion > FORMAT_VERSION) {
    const cause = `Run ${run.name} is stored in format version ${formatVersion}, and this release reads up to version ${FORMAT_VERSION}.`;
    throw new UserError(cause, "Update Caption Review.");
  }
  return validate(manifest, stored, path);
}

/** Sets some fields and keeps the others. The caller holds the run's lock. */
export function updateManifest(run: RunFolder, fields: Partial<Manifest>): Manifest {
  const updated = { ...(readManifest(run) ?? newManifest()), ...fields };
  writeJson(run.file("run.json"), updated);
  return updated;
}

import { existsSync } from "node:fs";
import * as z from "zod";
import { UserError } from "../platform/errors.ts";
import { readJson, validate, writeJson } from "../platform/files.ts";
import { manifestOfFormat1 } from "./format-1.ts";
import type { RunFolder } from "./layout.ts";
import { FORMAT_VERSION, Manifest } from "./manifest-schema.ts";

export type { Manifest };

/** Null for a folder made by the reference scripts. An older format is converted here, and stored at the next write. */
export function readManifest(run: RunFolder): Manifest | null {
  const path = run.file("run.json");
  const stored = existsSync(path) ? readJson(path, z.looseObject({ formatVersion: z.int() })) : null;
  if (stored && stored.formatVersion > FORMAT_VERSION) {
    const cause = `Run ${run.name} is stored in format version ${stored.formatVersion}, and this release reads up to version ${FORMAT_VERSION}.`;
    throw new UserError(cause, "Update Caption Review.");
  }
  const current = stored?.formatVersion === FORMAT_VERSION ? stored : manifestOfFormat1(run, stored);
  return current && validate(Manifest, current, path);
}

/** Sets some fields and keeps the others. The caller holds the run's lock. */
export function updateManifest(run: RunFolder, fields: Partial<Manifest>): Manifest {
  const blank = {
    formatVersion: FORMAT_VERSION,
    kind: "review",
    createdAt: new Date().toISOString(),
    status: "stopped",
  };
  const updated = { ...(readManifest(run) ?? Manifest.parse(blank)), ...fields };
  writeJson(run.file("run.json"), updated);
  return updated;
}

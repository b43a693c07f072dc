import { existsSync } from "node:fs";
import * as z from "zod";
import { readJson, writeJson } from "../platform/files.ts";
import { contentKey } from "../platform/hash.ts";
import { storePath } from "../platform/locations.ts";
import type { Pace, Worker } from "./worker.ts";

const StoredPace = z.object({ start: z.number(), chunk: z.number() });

export const ASSUMED_PACE: Pace = { start: 180, chunk: 2.5 };

function paceFile(worker: Worker): string {
  return storePath("pace", `${contentKey(worker.description)}.json`);
}

/** How fast the worker was in its last review. */
export function readPace(worker: Worker): Pace | null {
  try {
    return existsSync(paceFile(worker)) ? readJson(paceFile(worker), StoredPace) : null;
  } catch {
    // An estimate is not worth stopping for, and the next capture writes the file again.
    return null;
  }
}

export function recordPace(worker: Worker, pace: Pace): void {
  writeJson(paceFile(worker), pace, { fsync: false });
}

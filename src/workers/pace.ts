import { existsSync } from "node:fs";
import * as z from "zod";
import { readJson, writeJson } from "../platform/files.ts";
import { contentKey } from "../platform/hash.ts";
import { storePath } from "../platform/locations.ts";
import { membersOf } from "./pool.ts";
import type { Pace, Worker } from "./worker.ts";

const StoredPace = z.object({ start: z.number(), chunk: z.number() });

const ASSUMED_PACE: Pace = { start: 180, chunk: 2.5 };

function paceFile(worker: Worker): string {
  return storePath("pace", `${contentKey(...membersOf(worker).map(({ description }) => description))}.json`);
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

export function paceOf(worker: Worker): Pace {
  const pace = readPace(worker) ?? worker.simulated ?? ASSUMED_PACE;
  return worker.standing ? { ...pace, start: 0 } : pace;
}

/** How many members repay their start on this many chunks: each must caption for as long as a start takes. */
export function membersWorth(worker: Worker, chunks: number): number {
  const { start, chunk } = paceOf(worker);
  const worth = start > 0 && chunks < Infinity ? Math.floor((chunks * chunk) / start) : Infinity;
  return Math.max(1, Math.min(membersOf(worker).filter(({ problem }) => !problem).length, worth));
}

export function recordPace(worker: Worker, pace: Pace): void {
  writeJson(paceFile(worker), pace, { fsync: false });
}

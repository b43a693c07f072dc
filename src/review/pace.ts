import { existsSync } from "node:fs";
import * as z from "zod";
import type { Site } from "../capture/target.ts";
import { readJson, writeJson } from "../platform/files.ts";
import { contentKey } from "../platform/hash.ts";
import { storePath } from "../platform/locations.ts";

/** Seconds. */
const Pace = z.object({ start: z.number(), chunk: z.number() });
export type Pace = z.infer<typeof Pace>;

export const ASSUMED_PACE: Pace = { start: 180, chunk: 2.5 };

function paceFile(site: Site): string {
  return storePath("pace", `${contentKey(site.description)}.json`);
}

/** How fast the site was in its last review. */
export function readPace(site: Site): Pace | null {
  try {
    return existsSync(paceFile(site)) ? readJson(paceFile(site), Pace) : null;
  } catch {
    // An estimate is not worth stopping for, and the next capture writes the file again.
    return null;
  }
}

export function recordPace(site: Site, pace: Pace): void {
  writeJson(paceFile(site), pace, { fsync: false });
}

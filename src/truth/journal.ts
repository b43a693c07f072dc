import { appendFileSync, existsSync } from "node:fs";
import * as z from "zod";
import { StoredChunk } from "../capture/stored.ts";
import type { CapturedChunk } from "../capture/types.ts";
import { jsonOrNull } from "../models/reply.ts";
import { readText } from "../platform/files.ts";

const Entry = StoredChunk.extend({ frameTimes: z.array(z.number()).optional() });

/** The chunks that an interrupted video has been paid for, by id. A kill can tear the last line. */
export function readJournal(path: string): Map<number, CapturedChunk> {
  const lines = existsSync(path) ? readText(path).split("\n") : [];
  const chunks = lines.flatMap((line) => Entry.safeParse(jsonOrNull(line)).data ?? []);
  return new Map(chunks.map((chunk) => [chunk.id, chunk]));
}

export function addToJournal(path: string, chunk: CapturedChunk): void {
  appendFileSync(path, `\n${JSON.stringify(chunk)}`, { flush: true });
}

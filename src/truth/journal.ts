import { appendFileSync, existsSync } from "node:fs";
import * as z from "zod";
import { StoredChunk } from "../capture/stored.ts";
import { jsonOrNull } from "../models/reply.ts";
import { readLossyText } from "../platform/files.ts";
import type { Captioned } from "./captioner.ts";

const Entry = StoredChunk.extend({ frameTimes: z.array(z.number()).optional(), cutOff: z.boolean().optional() });

/** The chunks that an interrupted video has been paid for, by id. A kill can tear the last line. */
export function readJournal(path: string): Map<number, Captioned> {
  const lines = existsSync(path) ? readLossyText(path).split("\n") : [];
  const chunks = lines.flatMap((line) => Entry.safeParse(jsonOrNull(line)).data ?? []);
  return new Map(chunks.map((chunk) => [chunk.id, chunk]));
}

export function addToJournal(path: string, chunk: Captioned): void {
  appendFileSync(path, `\n${JSON.stringify(chunk)}`, { flush: true });
}

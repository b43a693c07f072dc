// A judge's answers for one scene: a JSON array with one answer a line. A scene can have 100,000, so they stay
// bytes until one is asked for.
import { closeSync, openSync, readFileSync, readSync } from "node:fs";
import * as z from "zod";
import { parseJson, readJson, validate, writeParts } from "../platform/files.ts";

const item = z.object({
  label: z.string(),
  entityId: z.string().optional(),
  time: z.object({ start: z.number(), end: z.number() }).optional(),
});
const index = z.int().nonnegative();
const matching = z
  .object({ truth: z.array(item), candidate: z.array(item), pairs: z.array(z.tuple([index, index])) })
  .refine(
    ({ truth, candidate, pairs }) => pairs.every(([a, b]) => a < truth.length && b < candidate.length),
    "a pair names no item",
  );
const candidate = z.object({
  composite: z.number().min(0).max(1),
  entities: matching,
  events: matching,
  reason: z.string(),
  contradictions: z.number().nonnegative().optional(),
});
const head = z.object({
  chunk: z.int(),
  captions: z.string(),
  method: z.string(),
  /** The judge's version. Release 0.1.0 stored it only as part of `method`. */
  version: z.string().optional(),
});
const entry = head.extend({
  judgement: z
    .object({
      ref: candidate,
      hyp: candidate,
      incidents: z.array(z.object({ kind: z.string(), quote: z.string() })).optional(),
      acrossForms: z.boolean().optional(),
    })
    .optional(),
  failure: z.string().optional(),
  reply: z.string().optional(),
});
export type Entry = z.infer<typeof entry>;

/** An entry as it is written, with what finds it. */
export interface Line extends z.infer<typeof head> {
  isJudgement: boolean;
  bytes: Buffer;
}

const [OPEN, BETWEEN, CLOSE] = [Buffer.from("[\n"), Buffer.from(",\n"), Buffer.from("\n]\n")];
const JUDGEMENT_KEY = Buffer.from(',"judgement":');
const HEAD_BYTES = 1024;

export function lineOf(written: Entry): Line {
  const { chunk, captions, method, version, judgement } = written;
  return {
    chunk,
    captions,
    method,
    version,
    isJudgement: Boolean(judgement),
    // Not `Buffer.from(text)`, whose shared pool wastes up to a third on lines of this length.
    bytes: Buffer.from(new TextEncoder().encode(JSON.stringify(written)).buffer),
  };
}

export function entryOf({ bytes, chunk }: Line, path: string): Entry {
  const source = `The entry for chunk ${chunk} in ${path}`;
  return validate(entry, parseJson(bytes.toString(), source), source);
}

/** Null unless the file holds only judgements, laid out as `writeLines` does. */
function splitLines(file: Buffer): Line[] | null {
  const last = file.length - CLOSE.length;
  if (!file.subarray(0, OPEN.length).equals(OPEN) || !file.subarray(last).equals(CLOSE)) return null;
  const lines: Line[] = [];
  for (let start = OPEN.length; start < last; ) {
    const end = file.indexOf("\n", start);
    const bytes = file.subarray(start, end === last ? end : end - 1);
    const key = bytes.indexOf(JUDGEMENT_KEY);
    if (key < 0) return null;
    try {
      const { chunk, captions, method, version } = head.parse(JSON.parse(`${bytes.toString("utf8", 0, key)}}`));
      lines.push({ chunk, captions, method, version, isJudgement: true, bytes });
    } catch {
      return null;
    }
    start = end + 1;
  }
  return lines;
}

export function readLines(path: string): Line[] {
  return splitLines(readFileSync(path)) ?? readJson(path, z.array(entry)).map(lineOf);
}

/** Whether the file's first judgement is by this version of a judge. The rest is not read. */
export function beginsWithVersion(path: string, version: string): boolean {
  const [file, start] = [openSync(path, "r"), Buffer.alloc(HEAD_BYTES)];
  try {
    readSync(file, start);
  } finally {
    closeSync(file);
  }
  return start.includes(`"version":${JSON.stringify(version)}${JUDGEMENT_KEY}`);
}

export function writeLines(path: string, lines: Line[]): void {
  const parts = lines.flatMap(({ bytes }, at) => (at > 0 ? [BETWEEN, bytes] : [bytes]));
  writeParts(path, [OPEN, ...parts, CLOSE]);
}

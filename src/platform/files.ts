import { randomUUID } from "node:crypto";
import {
  closeSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import type * as z from "zod";
import { describeError, UserError } from "./errors.ts";
import { LIMITS, megabytes } from "./limits.ts";

const SAVE_AS_UTF8 = "Save it as UTF-8.";
const BYTE_ORDER_MARKS: Record<string, string> = { fffe: "utf-16le", feff: "utf-16be" };

/** UTF-8, or UTF-16 where a BOM says so. Unless `fatal`, bytes that are neither become U+FFFD. */
export function decodeText(bytes: Buffer, fatal = false): string {
  return new TextDecoder(BYTE_ORDER_MARKS[bytes.toString("hex", 0, 2)] ?? "utf-8", { fatal }).decode(bytes);
}

export function readBytes(path: string, maxBytes: number = LIMITS.fileBytes): Buffer {
  const stats = statSync(path);
  if (stats.isDirectory()) throw new UserError(`${path} is a folder, not a file.`, "Name a file.");
  if (stats.size > maxBytes) {
    throw new UserError(`${path} is larger than the limit of ${megabytes(maxBytes)}.`, "Split it into smaller files.");
  }
  return readFileSync(path);
}

/** Refuses what is not text in UTF-8 or, with a BOM, in UTF-16. `path` names it in the message. */
export function decodeStrictly(bytes: Buffer, path: string): string {
  let text: string;
  try {
    text = decodeText(bytes, true);
  } catch (cause) {
    throw new UserError(`${path} is not UTF-8 text.`, SAVE_AS_UTF8, { cause });
  }
  // UTF-16 without a BOM can be valid UTF-8, with a NUL beside each letter.
  if (text.includes("\0")) throw new UserError(`${path} is not UTF-8 text: it holds NUL bytes.`, SAVE_AS_UTF8);
  return text;
}

export function readText(path: string, maxBytes?: number): string {
  return decodeStrictly(readBytes(path, maxBytes), path);
}

/** For files of which a bad byte must not cost the rest, such as a log, or a journal that a crash cut short. */
export function readLossyText(path: string, maxBytes: number = LIMITS.fileBytes): string {
  return decodeText(readBytes(path, maxBytes));
}

/** Refuses what is about to be used of a lossy text, if any of it was lost. `source` names it in the message. */
export function requireIntact(text: string, source: string): string {
  if (/[\0\uFFFD]/.test(text)) throw new UserError(`${source} is not UTF-8 text.`, SAVE_AS_UTF8);
  return text;
}

/** `readText` without its checks, which double the cost of reading thousands of small files. */
export function readSmallText(path: string): string {
  return readFileSync(path, "utf8").replace(/^\uFEFF/, "");
}

/** Checks outside data against its schema; `source` names it in the message. */
export function validate<T>(schema: z.ZodType<T>, value: unknown, source: string): T {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const issue = result.error.issues[0];
  const place = issue?.path.length ? ` at ${issue.path.join(".")}` : "";
  throw new UserError(`${source} is not valid${place}: ${issue?.message}.`, "Correct it and try again.");
}

export function parseJson(text: string, source: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new UserError(`${source} is not valid JSON (${describeError(error)}).`, "Correct it and try again.");
  }
}

export function readJson<T>(path: string, schema: z.ZodType<T>): T {
  return validate(schema, parseJson(readText(path), path), path);
}

/** Atomic. Pass `fsync: false` for files that can be made again. */
export function writeText(path: string, content: string | Buffer, options: { fsync?: boolean } = {}): void {
  writeParts(path, [content], options);
}

/** `writeText` for what is too long to be held whole. */
export function writeParts(path: string, parts: Iterable<string | Buffer>, options: { fsync?: boolean } = {}): void {
  mkdirSync(dirname(path), { recursive: true });
  const existing = statSync(path, { throwIfNoEntry: false });
  if (existing && !existing.isFile()) throw new UserError(`${path} is not a plain file.`, "Name a file.");
  const target = existing ? realpathSync(path) : path;
  // Not write-file-atomic: it ignores a short write, so on a full disk it puts half a file in place of a whole one.
  const draft = join(dirname(target), `.${randomUUID()}.tmp`);
  try {
    const file = openSync(draft, "w", existing?.mode);
    try {
      for (const part of parts) writeFileSync(file, part);
      if (options.fsync ?? true) fsyncSync(file);
    } finally {
      closeSync(file);
    }
    renameSync(draft, target);
  } catch (error) {
    rmSync(draft, { force: true });
    throw Object.assign(error as Error, { path });
  }
}

export function writeJson(path: string, value: unknown, options: { fsync?: boolean } = {}): void {
  writeText(path, `${JSON.stringify(value, null, 2)}\n`, options);
}

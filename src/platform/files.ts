import { randomUUID } from "node:crypto";
import { mkdirSync, readFileSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type * as z from "zod";
import { describeError, UserError } from "./errors.ts";
import { LIMITS, megabytes } from "./limits.ts";

/** Drops a BOM and replaces invalid bytes. */
export function readText(path: string, maxBytes: number = LIMITS.fileBytes): string {
  const stats = statSync(path);
  if (stats.isDirectory()) throw new UserError(`${path} is a folder, not a file.`, "Name a file.");
  if (stats.size > maxBytes) {
    throw new UserError(`${path} is larger than the limit of ${megabytes(maxBytes)}.`, "Split it into smaller files.");
  }
  return new TextDecoder().decode(readFileSync(path));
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
  mkdirSync(dirname(path), { recursive: true });
  const existing = statSync(path, { throwIfNoEntry: false });
  if (existing && !existing.isFile()) throw new UserError(`${path} is not a plain file.`, "Name a file.");
  const target = existing ? realpathSync(path) : path;
  // Not write-file-atomic: it ignores a short write, so on a full disk it puts half a file in place of a whole one.
  const draft = join(dirname(target), `.${randomUUID()}.tmp`);
  try {
    writeFileSync(draft, content, { flush: options.fsync ?? true, mode: existing?.mode });
    renameSync(draft, target);
  } catch (error) {
    rmSync(draft, { force: true });
    throw Object.assign(error as Error, { path });
  }
}

export function writeJson(path: string, value: unknown, options: { fsync?: boolean } = {}): void {
  writeText(path, `${JSON.stringify(value, null, 2)}\n`, options);
}

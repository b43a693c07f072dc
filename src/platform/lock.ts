import { existsSync, mkdirSync, rmSync } from "node:fs";
import { hostname } from "node:os";
import { dirname } from "node:path";
import lockfile from "proper-lockfile";
import * as z from "zod";
import { errorCode, type UserError } from "./errors.ts";
import { readJson, writeJson } from "./files.ts";

/** Long enough for a holder whose event loop is busy. A holder that died on this machine is noticed at once. */
const STALE_MS = 120_000;
const holderSchema = z.object({ pid: z.int().positive(), host: z.string() });

function holderFile(path: string): string {
  return `${path}.holder`;
}

function holderDied(path: string): boolean {
  try {
    const { pid, host } = readJson(holderFile(path), holderSchema);
    if (host === hostname()) process.kill(pid, 0);
    return false;
  } catch (error) {
    // No holder file: the lock is only just being taken.
    return errorCode(error) === "ESRCH";
  }
}

export function isLocked(path: string): boolean {
  return existsSync(path) && !holderDied(path) && lockfile.checkSync(path, { lockfilePath: path, stale: STALE_MS });
}

/** Holds the lock at `path` against other processes while `work` goes on. */
export async function withLock<T>(path: string, whenTaken: () => UserError, work: () => Promise<T>): Promise<T> {
  mkdirSync(dirname(path), { recursive: true });
  if (holderDied(path)) rmSync(path, { recursive: true, force: true });
  if (isLocked(path)) throw whenTaken();
  // The holder is named first, so that no kill leaves a lock whose holder cannot be checked.
  writeJson(holderFile(path), { pid: process.pid, host: hostname() }, { fsync: false });
  const release = await lockfile.lock(path, { lockfilePath: path, realpath: false, stale: STALE_MS }).catch((error) => {
    throw errorCode(error) === "ELOCKED" ? whenTaken() : error;
  });
  try {
    return await work();
  } finally {
    await release();
    rmSync(holderFile(path), { force: true });
  }
}

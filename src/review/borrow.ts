import { rmSync } from "node:fs";
import * as z from "zod";
import type { Site, SiteAddress } from "../capture/target.ts";
import { describeError, UserError } from "../platform/errors.ts";
import { readJson, writeJson } from "../platform/files.ts";
import { contentKey } from "../platform/hash.ts";
import { storePath } from "../platform/locations.ts";
import { isLocked, withLock } from "../platform/lock.ts";
import { listFolder } from "../results/layout.ts";
import type { ArmOptions } from "./options.ts";
import type { JobContext } from "./progress.ts";

/** Written before a site is touched and removed once it is as it was, so one that remains tells of a crash. */
const Loan = z.object({
  locks: z.array(z.string()),
  address: z.object({ kind: z.enum(["container", "compose"]), engine: z.string(), name: z.string() }),
});

const lockPath = (name: string): string => storePath("locks", contentKey(name));
const loanFile = (address: SiteAddress): string => `${contentKey(address.kind, address.engine, address.name)}.json`;

function inUse(description: string): UserError {
  return new UserError(`Another review is using ${description}.`, "Wait for it to finish, or cancel it.");
}

function withLocks<T>([name, ...others]: string[], description: string, work: () => Promise<T>): Promise<T> {
  if (name === undefined) return work();
  return withLock(
    lockPath(name),
    () => inUse(description),
    () => withLocks(others, description, work),
  );
}

/** Refuses before anything is created or confirmed. `withSite` takes the locks themselves. */
export function checkFree(site: Site): void {
  if (site.locks.some((name) => isLocked(lockPath(name)))) throw inUse(site.description);
}

export function checkConsent(unsafe: string[], options: ArmOptions): void {
  if (unsafe.length === 0 || options.allowUnsafe) return;
  throw new UserError(`This needs your consent: ${unsafe.join(" ")}`, "If that is what you want, add --allow-unsafe.");
}

async function recover({ kind, engine: engineName, name }: SiteAddress): Promise<void> {
  const engine = await (await import("../capture/docker/engine.ts")).connectEngine(engineName);
  if (kind === "compose") await (await import("../capture/targets/compose.ts")).recoverCompose(engine);
  else await (await import("../capture/targets/dev-container.ts")).recoverContainer(engine, name);
}

/** Puts right what crashed reviews left. `next` is skipped: it is about to be borrowed, and handed back after that. */
export async function recoverAbandoned(job: JobContext, next: Site | null): Promise<void> {
  for (const file of listFolder(storePath("loans"))) {
    if (!file.endsWith(".json") || (next?.address && file === loanFile(next.address))) continue;
    const path = storePath("loans", file);
    try {
      const { locks, address } = readJson(path, Loan);
      if (locks.some((name) => isLocked(lockPath(name)))) continue;
      job.emit({ type: "step", stage: "capture", message: "Putting back what an interrupted review left behind" });
      await withLocks(locks, address.name, () => recover(address));
      rmSync(path, { force: true });
    } catch (error) {
      const message = `What an interrupted review left behind (see ${path}) could not be put back. ${describeError(error)}`;
      job.emit({ type: "warning", message });
    }
  }
}

/** Has the site to itself while `work` goes on, and leaves it as it was found however `work` ends. */
export function withSite<T>(site: Site, job: JobContext, work: () => Promise<T>): Promise<T> {
  return withLocks(site.locks, site.description, async () => {
    const loan = site.address && storePath("loans", loanFile(site.address));
    if (loan) writeJson(loan, { locks: site.locks, address: site.address });
    let borrowed = false;
    try {
      await site.borrow?.();
      borrowed = true;
      return await work();
    } finally {
      try {
        // After a refused loan, a server that runs there is someone else's.
        if (borrowed) await site.target.stop();
        await site.handBack?.();
        if (loan) rmSync(loan, { force: true });
      } catch (error) {
        const message = `${site.description} could not be put back as it was; the next review tries again. ${describeError(error)}`;
        if (borrowed) job.emit({ type: "warning", message });
      }
    }
  });
}

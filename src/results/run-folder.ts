import { mkdirSync, statSync } from "node:fs";
import { rm } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { errorCode, UserError } from "../platform/errors.ts";
import { contentKey } from "../platform/hash.ts";
import { storePath } from "../platform/locations.ts";
import { isLocked, withLock } from "../platform/lock.ts";
import { nameOption } from "../spec/naming.ts";
import { checkName, listSubfolders, RunFolder } from "./layout.ts";
import { type Manifest, readManifest, updateManifest } from "./manifest.ts";
import type { ScoredRun } from "./noise-floor.ts";
import { storedVerdict } from "./records.ts";

const NOTES_WAIT_MS = 60_000;

export interface RunChoice {
  folder?: string | undefined;
  desc?: string | undefined;
  resultsRoot?: string | undefined;
}

export function resultsRoot(choice: RunChoice): string {
  return choice.resultsRoot ? resolve(choice.resultsRoot) : storePath("results");
}

/** The run of this name, whether or not it exists yet. */
export function namedRun(choice: RunChoice & { desc: string }): RunFolder {
  return new RunFolder(join(resultsRoot(choice), checkName(choice.desc, "run")));
}

/** Claims an empty folder for a new run. A name that is taken gets a number, so nothing is ever replaced. */
export function createRun(choice: RunChoice, prefix = "eval"): RunFolder {
  const name = choice.desc ?? `${prefix}-${new Date().toISOString().slice(0, 10)}`;
  for (let attempt = 1; ; attempt++) {
    const run = namedRun({ ...choice, desc: attempt === 1 ? name : `${name}-${attempt}` });
    mkdirSync(dirname(run.path), { recursive: true });
    try {
      mkdirSync(run.path);
      return run;
    } catch (error) {
      if (errorCode(error) !== "EEXIST") throw error;
    }
  }
}

function lastChangedFirst(runs: RunFolder[]): RunFolder[] {
  return runs
    .map((run) => ({ run, changed: statSync(run.path, { throwIfNoEntry: false })?.mtimeMs ?? 0 }))
    .sort((a, b) => b.changed - a.changed)
    .map(({ run }) => run);
}

/** The runs in a results folder, ours and the reference's, the last changed first. */
export function listRuns(root: string): RunFolder[] {
  return lastChangedFirst(
    listSubfolders(root)
      .map((name) => new RunFolder(join(root, name)))
      .filter((run) => run.exists()),
  );
}

/** Whether a command that names no run may mean this one. A noise floor is meant only while it has stages to go. */
function isOnAChange(manifest: Manifest | null): boolean {
  if (manifest?.kind === "noise-floor") return manifest.status !== "finished";
  return !manifest || manifest.kind === "review" || manifest.kind === "compare";
}

/** The runs that were started under a name, the latest first. The first has the name itself, and the others a number. */
export function runsStartedAs(choice: RunChoice & { desc: string }): RunFolder[] {
  const first = namedRun(choice);
  const later = listSubfolders(dirname(first.path))
    .filter((name) => name.startsWith(`${first.name}-`) && /^\d+$/.test(name.slice(first.name.length + 1)))
    .map((name) => new RunFolder(join(dirname(first.path), name)))
    .flatMap((run) => {
      const manifest = readManifest(run);
      return manifest?.askedName === first.name ? { run, createdAt: manifest.createdAt } : [];
    })
    .sort((a, b) => b.createdAt.localeCompare(a.createdAt));
  return [...later.map(({ run }) => run), first];
}

function runCalled(choice: RunChoice & { desc: string }): RunFolder {
  const named = namedRun(choice);
  // The first of several runs of one name would otherwise be out of reach.
  if (!named.exists() && /.-1$/.test(choice.desc)) {
    const [, ...earlier] = runsStartedAs({ ...choice, desc: choice.desc.slice(0, -2) });
    return earlier.at(-1) ?? named;
  }
  const runs = runsStartedAs(choice).filter((run) => run.exists());
  return runs.find((run) => isOnAChange(readManifest(run))) ?? runs[0] ?? named;
}

function lastChangedRun(root: string): RunFolder | undefined {
  const runs = listRuns(root);
  return runs.find((run) => isOnAChange(readManifest(run))) ?? runs.find((run) => readManifest(run)?.kind !== "index");
}

/** The run in `folder`, else the latest review that was started as `desc`, else the last changed. */
export function findRun(choice: RunChoice): RunFolder {
  const { folder, desc } = choice;
  const root = folder ? dirname(folder) : resultsRoot(choice);
  const run = folder ? new RunFolder(folder) : desc ? runCalled({ ...choice, desc }) : lastChangedRun(root);
  if (run?.exists()) return run;
  if (folder)
    throw new UserError(`There is no run named ${run?.name} in ${root}.`, "It may have been moved or deleted.");
  const known = listRuns(root).slice(0, 5);
  throw new UserError(
    run ? `There is no run named ${run.name} in ${root}.` : `There are no runs in ${root}.`,
    known.length > 0
      ? `Set ${nameOption("desc")} to one that exists, such as ${known.map(({ name }) => name).join(", ")}.`
      : `Set ${nameOption("resultsRoot")} to your folder of runs, or start one with "caption-review run".`,
  );
}

/** Another run, named as `BASELINE` and `GT_SRC` do (beside this one) or by its path. */
export function relatedRun(run: RunFolder, nameOrPath: string, role: string): RunFolder {
  const other = new RunFolder(/[/\\]/.test(nameOrPath) ? nameOrPath : join(dirname(run.path), nameOrPath));
  if (other.exists()) return other;
  throw new UserError(`${role} names ${nameOrPath}, but ${other.path} is not a run.`, "Name a run that exists.");
}

/** Makes this process the run's one writer while `work` goes on. Take it once, around the whole job. */
export function withRunLock<T>(run: RunFolder, work: () => Promise<T>): Promise<T> {
  const busy = (): UserError =>
    new UserError(`Another process is writing to run ${run.name}.`, "Wait for it to finish, or cancel it.");
  return withLock(run.lock, busy, () => {
    // It was left by a killed process. From here on, `running` means this one.
    if (readManifest(run)?.status === "running") updateManifest(run, { status: "stopped" });
    return work();
  });
}

/** Ground truth and model replies stay in the per-user store. */
export async function deleteRun(run: RunFolder): Promise<void> {
  if (!run.exists() && !readManifest(run))
    throw new UserError(`There is no run at ${run.path}.`, "It may be gone already.");
  const inside = listSubfolders(run.path).map((name) => new RunFolder(join(run.path, name)));
  if ([run, ...inside].some(({ lock }) => isLocked(lock)))
    throw new UserError(`A job is writing to run ${run.name}.`, "Wait for it to finish, or cancel it.");
  await rm(run.path, { recursive: true });
  await rm(rememberedFile(run), { force: true });
}

/** The options that the user started a run with. In the per-user store: a run folder can come from anyone. */
export function rememberedFile(run: RunFolder): string {
  return storePath("resume", `${contentKey(run.path)}.json`);
}

/** The runs that this process is only scoring again. They do not count as running. */
const briefly = new Set<string>();

/** Like `withRunLock`, for a reviewer's edit. */
export function withBriefLock<T>(run: RunFolder, work: () => Promise<T>): Promise<T> {
  const isOwnTurn = !isLocked(run.lock);
  if (isOwnTurn) briefly.add(run.path);
  return withRunLock(run, work).finally(() => isOwnTurn && briefly.delete(run.path));
}

/** Waits for another reviewer's edit of the notes, which takes no longer than scoring the run. */
export async function withNotesLock<T>(run: RunFolder, work: () => Promise<T>): Promise<T> {
  const taken = new UserError(`Another process is writing the notes of run ${run.name}.`, "Try again.");
  for (const giveUpAt = Date.now() + NOTES_WAIT_MS; ; await sleep(50)) {
    try {
      return await withLock(`${run.lock}-notes`, () => taken, work);
    } catch (error) {
      if (error !== taken || Date.now() > giveUpAt) throw error;
    }
  }
}

export function isRunning(run: RunFolder): boolean {
  return !briefly.has(run.path) && isLocked(run.lock);
}

/** A run whose process was killed is stopped, whatever it last wrote. */
export function statusOf(run: RunFolder, { status }: Manifest): Manifest["status"] {
  if (isRunning(run)) return "running";
  return status === "running" ? "stopped" : status;
}

export function groupsOf(run: RunFolder): RunFolder[] {
  return Array.from({ length: readManifest(run)?.groups ?? 1 }, (_, index) => run.group(index + 1));
}

/** The last changed first. A chart check's run lies one level down, beside the review that it may belong to. */
export function runsOfKind(choice: RunChoice, ...kinds: Manifest["kind"][]): { run: RunFolder; manifest: Manifest }[] {
  const below = (folder: string): string[] => listSubfolders(folder).map((name) => join(folder, name));
  const folders = below(resultsRoot(choice)).flatMap((folder) => (kinds.includes("charts") ? below(folder) : folder));
  return lastChangedFirst(folders.map((folder) => new RunFolder(folder))).flatMap((run) => {
    try {
      const manifest = readManifest(run);
      return manifest && kinds.includes(manifest.kind) ? { run, manifest } : [];
    } catch (error) {
      // A damaged or newer run says so when it is opened; it must not stop its neighbours.
      if (error instanceof UserError) return [];
      throw error;
    }
  });
}

/** The finished runs of these kinds, each with its last verdict. */
export function scoredRuns(choice: RunChoice, ...kinds: Manifest["kind"][]): ScoredRun[] {
  return runsOfKind(choice, ...kinds).flatMap(({ run, manifest }) => {
    try {
      const result = manifest.status === "finished" && storedVerdict.read(run);
      return result ? { name: run.name, manifest, result } : [];
    } catch (error) {
      if (error instanceof UserError) return [];
      throw error;
    }
  });
}

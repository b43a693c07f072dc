import { realpathSync } from "node:fs";
import { relative, sep } from "node:path";
import type { TuneOverview } from "../../../webview/tune/messages.ts";
import type { ConfigEdit } from "../../change/config-entries.ts";
import { findBase, findRepository } from "../../change/git.ts";
import { type Comparison, compareWithBase } from "../../change/revision.ts";
import type { SettingOnLine } from "../../change/setting-lines.ts";
import { staleFiles } from "../../change/stale.ts";
import { withResumed } from "../../core/resume.ts";
import { UserError } from "../../platform/errors.ts";
import { HIDDEN } from "../../platform/secrets.ts";
import { RunFolder } from "../../results/layout.ts";
import { readManifest } from "../../results/manifest.ts";
import { storedTuning } from "../../results/records.ts";
import { statusOf } from "../../results/run-folder.ts";
import type { Spec } from "../../spec/options.ts";
import { allInEditorWords } from "../editor-words.ts";
import { currentRun, type RunChoice } from "../review/engine/opened-runs.ts";

export interface Edits {
  repository: string;
  edits: ConfigEdit[];
}

async function compared(folder: string, base: string | undefined): Promise<Comparison> {
  const repository = await findRepository(folder);
  const commit = repository && (await findBase(repository, base));
  if (repository && commit) return compareWithBase(repository, commit);
  throw new UserError(`${folder} is not in a git repository with commits.`, "Edit the settings by hand.");
}

export const trialCalls = {
  /** `left` reviews what is then left of the change, and is null where nothing is. */
  async revertGuilty(choice: RunChoice): Promise<Edits & { left: Spec | null }> {
    const { explanation, change } = (await currentRun(choice)).report;
    const guilty = explanation?.settings.filter(({ finding }) => finding === "guilty") ?? [];
    if (!change?.repository || !change.baseCommit || guilty.length === 0)
      throw new UserError("No line of this run is known to be guilty.", 'Run "caption-review explain" first.');
    if (staleFiles(change).length > 0)
      throw new UserError("The config has been edited since this run.", "Review it again first.");
    const { cwd, set = [], profile, attest } = withResumed<Spec>({ resume: choice.folder });
    const isSet = (name: string) => (written: string) => written.split("=", 1)[0]?.trim() === name;
    const unplaced = guilty.find(({ name, sources }) => sources.length === 0 && !set.some(isSet(name)));
    if (unplaced) throw new UserError(`No config line sets ${unplaced.name}.`, "Undo that part of the change by hand.");
    const { revertLines } = await import("../../change/revert.ts");
    const lines = guilty.flatMap(({ name, sources }) => sources.map((source) => ({ ...source, name })));
    const kept = set.filter((written) => !guilty.some(({ name }) => isSet(name)(written)));
    const isAll =
      change.unread.length === 0 && change.settings.every(({ name }) => guilty.some((one) => one.name === name));
    return {
      repository: change.repository,
      edits: await revertLines(change.repository, change.baseCommit, lines),
      // What was attested by its line may now have another.
      left: isAll
        ? null
        : { cwd: cwd ?? change.repository, set: kept, profile, attest: attest?.filter((name) => !name.includes(":")) },
    };
  },

  async settingOnLine(input: {
    folder: string;
    path: string;
    line: number;
    base?: string;
  }): Promise<SettingOnLine | null> {
    const comparison = await compared(input.folder, input.base);
    const file = relative(realpathSync.native(comparison.repository), realpathSync.native(input.path)).replaceAll(
      sep,
      "/",
    );
    return (await import("../../change/setting-lines.ts")).settingOnLine(comparison, { file, line: input.line });
  },

  tuneOverview({ folder }: { folder: string }): TuneOverview {
    const run = new RunFolder(folder);
    const manifest = readManifest(run);
    if (!manifest) throw new UserError(`There is no run at ${run.path}.`, "It may have been moved or deleted.");
    const status = statusOf(run, manifest);
    const tuning = status === "finished" ? storedTuning.read(run) : null;
    const edited = tuning && manifest.change ? staleFiles(manifest.change) : [];
    const failure = status === "failed" ? allInEditorWords(manifest.failure) : null;
    // The candidates hold settings' values.
    const worded = tuning && { ...allInEditorWords(tuning), candidates: tuning.candidates };
    return { name: run.name, status, failure, tuning: worded, edited };
  },

  async applyCandidate({ folder, candidate }: { folder: string; candidate: number }): Promise<Edits> {
    const run = new RunFolder(folder);
    const [change, tuning] = [readManifest(run)?.change, storedTuning.read(run)];
    const settings = tuning?.candidates[candidate]?.settings ?? {};
    const hidden = Object.entries(settings).find(([, value]) => value.includes(HIDDEN));
    if (hidden)
      throw new UserError(`The value of ${hidden[0]} may be a secret, so it was not stored.`, "Set it by hand.");
    const comparison = await compared(change?.repository ?? folder, change?.baseCommit ?? undefined);
    const { writeSettings } = await import("../../change/write-setting.ts");
    const edits = writeSettings(comparison, settings, {
      profiles: change?.reaches ?? [],
      clients: tuning?.clients ?? [],
      files: change?.files.map(({ path }) => path) ?? [],
    });
    return { repository: comparison.repository, edits };
  },
};

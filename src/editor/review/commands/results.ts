import { existsSync } from "node:fs";
import { basename, dirname } from "node:path";
import * as vscode from "vscode";
import { UserError } from "../../../platform/errors.ts";
import type { Spec } from "../../../spec/options.ts";
import type { Editor } from "../../editor.ts";
import { requireTrust, runSpec } from "../../jobs.ts";
import { STAYS_OPEN } from "../../pick.ts";
import { judgeInSettings } from "../../settings.ts";
import { pickRun, runItem } from "../pick-run.ts";
import type { RunArgument } from "../reports.ts";
import type { RunEntry } from "../run-entry.ts";
import type { ReviewWorkspace } from "../workspace.ts";

const CAPTION_FILES = [
  ["gt", "Ground truth"],
  ["ref", "REF: captions without the change"],
  ["hyp", "HYP: captions with the change"],
] as const;
const JUDGES = [
  { label: "claude", description: "the claude CLI, with its own login" },
  { label: "anthropic", description: "the Anthropic API" },
  { label: "openai", description: "OpenAI, or the server in captionReview.judge.url" },
  { label: "offline", description: "built in; nothing leaves this machine" },
] as const;

async function browseForRuns({ engine }: Editor, title: string, given?: vscode.Uri): Promise<RunEntry[] | undefined> {
  const dialog = { title, canSelectFolders: true, canSelectFiles: false };
  const folder = (given ?? (await vscode.window.showOpenDialog(dialog))?.[0])?.fsPath;
  if (!folder) return;
  const runs = await engine.call("runsInFolder", { folder });
  if (runs.length === 0) {
    throw new UserError(
      `${folder} holds no run.`,
      "Choose a folder that has captions/ or judge/ inside, or a folder of those.",
    );
  }
  return runs;
}

async function openResults(review: ReviewWorkspace, given?: vscode.Uri): Promise<void> {
  const runs = await browseForRuns(review.editor, "Open Results Folder", given);
  if (!runs) return;
  await review.runs.add(runs.map((run) => run.folder));
  const run = runs.length === 1 ? runs[0] : await pickRun(runs, "Open Report");
  if (run) await review.reports.show({ folder: run.folder });
}

async function compareFiles(review: ReviewWorkspace): Promise<void> {
  requireTrust();
  const spec: Spec = {};
  let defaultUri: vscode.Uri | undefined;
  for (const [index, [id, role]] of CAPTION_FILES.entries()) {
    const [file] =
      (await vscode.window.showOpenDialog({
        title: `${role} (${index + 1} of 3)`,
        openLabel: `Use as ${id.toUpperCase()}`,
        defaultUri,
      })) ?? [];
    if (!file) return;
    spec[id] = file.fsPath;
    defaultUri = vscode.Uri.file(dirname(file.fsPath));
  }
  await review.runAndShow({ title: "Comparing", command: "compare", spec });
}

async function judgeAgain(review: ReviewWorkspace, { folder }: RunArgument): Promise<void> {
  requireTrust();
  const { judge = "auto", judgeModel = "" } = judgeInSettings();
  const usual = { label: "As in Settings", description: `${judge} ${judgeModel}` };
  const choice = await vscode.window.showQuickPick([usual, ...JUDGES], {
    ...STAYS_OPEN,
    title: `Judge ${basename(folder)}`,
  });
  if (!choice) return;
  const chosen = judgeInSettings(JUDGES.find((other) => other === choice)?.label);
  await review.runAndShow({ title: "Judging", command: "judge", spec: { ...runSpec(folder), ...chosen } });
}

async function switchJudge({ editor, reports }: ReviewWorkspace, run: RunArgument): Promise<void> {
  const { outline } = await editor.engine.call("overview", run);
  if (!outline?.otherJudges.length) {
    throw new UserError(`${basename(run.folder)} has only one judge.`, 'Add another with "Judge Run".');
  }
  const items = outline.otherJudges.map(({ name, verdict }) => ({ label: name, description: verdict }));
  const choice = await vscode.window.showQuickPick(items, {
    ...STAYS_OPEN,
    title: `Show another judge than ${outline.judge.name}`,
  });
  if (choice) await reports.show({ ...run, judge: choice.label });
}

/** Another run, or `first` for none. */
async function pickOther(
  { runs, editor }: ReviewWorkspace,
  { folder }: RunArgument,
  title: string,
  first: string,
): Promise<{ folder?: string } | undefined> {
  const others = runs.all.filter((run) => run.folder !== folder && run.kind !== "index").map(runItem);
  const browse = { label: "Browse...", description: "a run in another folder", run: undefined };
  const choice = await vscode.window.showQuickPick([{ label: first, run: undefined }, ...others, browse], {
    ...STAYS_OPEN,
    title,
    matchOnDescription: true,
  });
  if (choice !== browse) return choice && { folder: choice.run?.folder };
  const found = await browseForRuns(editor, title);
  const run = found && (found.length === 1 ? found[0] : await pickRun(found, title));
  return run && { folder: run.folder };
}

async function deleteRuns({ editor, runs, reports }: ReviewWorkspace, given: Partial<RunArgument>[]): Promise<void> {
  const named = given.flatMap((row) => runs.listed.find(({ folder }) => folder === row?.folder) ?? []);
  const own = runs.listed.filter(({ folder }) => runs.isOwn(folder));
  const chosen = named.length > 0 ? [...new Set(named)] : [(await pickRun(own, "Delete Run")) ?? []].flat();
  const doomed = chosen.filter((run) => own.includes(run));
  if (doomed.length === 0) return;
  const what = doomed.length === 1 ? doomed[0]?.name : `${doomed.length} runs`;
  const folders = doomed.map(({ folder }) => folder);
  const detail = `Captions, judgements, notes and chart checks in ${folders.join(", ")} cannot be brought back. Stored ground truth is kept.`;
  if (!(await vscode.window.showWarningMessage(`Delete ${what}?`, { modal: true, detail }, "Delete"))) return;
  // A chart check may have gone with its review.
  for (const folder of folders.filter((path) => !folders.includes(dirname(path)))) {
    await editor.engine.call("deleteRun", { folder });
    reports.close(folder);
  }
  await runs.refresh();
}

async function checkNeutral(review: ReviewWorkspace, run: RunArgument): Promise<void> {
  const name = basename(run.folder);
  const other = await pickOther(review, run, `Compare the frames of ${name}'s HYP with`, "Its own REF");
  if (!other) return;
  const { result, lines } = await review.editor.engine.call("compareFrames", {
    ...run,
    against: other.folder,
  });
  const sides = `HYP of ${name} against ${other.folder ? `HYP of ${basename(other.folder)}` : "its REF"}`;
  await vscode.window.showInformationMessage(result, { modal: true, detail: [`${sides}\n`, ...lines].join("\n") });
}

export function addResultCommands(review: ReviewWorkspace): void {
  const { editor, reports, runs } = review;
  editor.command("openReport", async (given?: RunArgument) => {
    if (!given?.folder) await runs.refresh();
    const folder = given?.folder ?? (await pickRun(runs.all, "Open Report"))?.folder;
    if (folder) await reports.show({ folder, place: given?.place, ...(given?.group && { group: given.group }) });
  });
  editor.command("openResults", (folder?: unknown) =>
    openResults(review, folder instanceof vscode.Uri ? folder : undefined),
  );
  editor.command("compareFiles", () => compareFiles(review));
  editor.command("forgetRun", ({ folder }: RunArgument) => runs.remove(folder));
  editor.command("deleteRun", (row?: RunArgument, selected?: RunArgument[]) =>
    deleteRuns(review, selected ?? (row ? [row] : [])),
  );
  review.runCommand("judge", "Judge Run", (run) => judgeAgain(review, run));
  review.runCommand("switchJudge", "Switch Judge", (run) => switchJudge(review, run));
  review.runCommand("checkNeutral", "Was It Behaviour-Neutral?", (run) => checkNeutral(review, run));
  review.runCommand("baseline", "Compare with a Baseline", async (run) => {
    const other = await pickOther(review, run, `The baseline for ${basename(run.folder)}`, "None");
    if (other) await reports.show({ ...run, baseline: other.folder ?? "" });
  });
  review.runCommand("table", "Write Score Tables", async ({ folder, judge, baseline }) => {
    const spec = {
      ...runSpec(folder),
      storedJudge: judge,
      baseline: baseline && (existsSync(baseline) ? baseline : ""),
    };
    if (await editor.jobs.finish({ title: "Scoring", command: "table", spec })) {
      await vscode.commands.executeCommand("vscode.open", vscode.Uri.joinPath(vscode.Uri.file(folder), "summary.md"));
    }
  });
}

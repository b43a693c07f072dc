import * as vscode from "vscode";
import { openToAttest } from "../../../../webview/review/attest.ts";
import { describeSource } from "../../../change/variables.ts";
import { UserError } from "../../../platform/errors.ts";
import { isInside } from "../../../platform/locations.ts";
import type { Spec } from "../../../spec/options.ts";
import { VIDEO_EXTENSIONS } from "../../../video/extensions.ts";
import { type JobRequest, requireTrust } from "../../jobs.ts";
import { STAYS_OPEN } from "../../pick.ts";
import { readSettings, workspacePaths } from "../../settings.ts";
import type { ReviewWorkspace } from "../workspace.ts";

/** From a CodeLens, or from Source Control, which gives its repository's `rootUri`. */
interface Origin {
  repository?: string;
  rootUri?: vscode.Uri;
  /** From a report: the `KEY=VALUE` that tests an unread edit. */
  set?: string;
}

async function chooseRepository({ changes }: ReviewWorkspace, origin?: Origin): Promise<string | undefined> {
  const named = origin?.repository ?? origin?.rootUri?.fsPath;
  if (named) return named;
  const folders = changes.all.length > 0 ? changes.all.map(({ repository }) => repository) : workspacePaths();
  if (folders.length === 0) throw new UserError("No folder is open.", "Open the repository that holds the change.");
  return folders.length === 1
    ? folders[0]
    : vscode.window.showQuickPick(folders, { ...STAYS_OPEN, title: "Which repository?" });
}

export async function saveEdits(folder: string | null | undefined): Promise<void> {
  if (!folder) return;
  const unsaved = vscode.workspace.textDocuments.filter(
    ({ isDirty, uri }) => isDirty && uri.scheme === "file" && isInside(folder, uri.fsPath),
  );
  await Promise.all(unsaved.map((document) => document.save()));
}

/** Runs a job on a repository's change. The working tree is what gets reviewed, so edits are saved first. */
export async function runOnChange(review: ReviewWorkspace, request: JobRequest, origin?: Origin): Promise<boolean> {
  requireTrust();
  const cwd = await chooseRepository(review, origin);
  if (!cwd) return false;
  await saveEdits(cwd);
  return (await review.runAndShow({ ...request, spec: { ...request.spec, cwd } })) !== null;
}

async function askForSettings(): Promise<Spec | undefined> {
  const preset = { label: "Frame selection", description: "20 frames in both arms, and the selector on in HYP" };
  const own = { label: "A setting of your own…" };
  const choice = await vscode.window.showQuickPick([own, preset], { ...STAYS_OPEN, title: "Review a Setting" });
  if (choice !== own) return choice && { preset: "frame-selection" };
  const set = await vscode.window.showInputBox({
    title: "Review a Setting",
    prompt: "HYP gets this setting. A lower-case key is a field of the request.",
    placeHolder: "KEY=VALUE",
    validateInput: (text) => (/^\s*[\w.]+=/.test(text) ? null : "Write it as KEY=VALUE."),
  });
  return set === undefined ? undefined : { set: [set.trim()] };
}

function resume(review: ReviewWorkspace, folder: string, more: Spec = {}): Promise<unknown> {
  return review.runAndShow({ title: "Reviewing", command: "run", spec: { ...more, resume: folder } });
}

async function extend(review: ReviewWorkspace, folder: string): Promise<void> {
  const { outline } = await review.editor.engine.call("overview", { folder });
  const repeats = (outline?.repeats ?? 1) + 1;
  const scenes = { label: "Add scenes…", description: "more chunks narrow the interval most" };
  const repeat = { label: "Add a repeat", description: `capture every pair again, for ${repeats} in all` };
  const choice = await vscode.window.showQuickPick([scenes, repeat], { ...STAYS_OPEN, title: "Extend Run" });
  if (choice === repeat) await resume(review, folder, { repeats });
  if (choice === scenes) await addScenes(review, folder);
}

async function addScenes(review: ReviewWorkspace, folder: string): Promise<void> {
  requireTrust();
  const atHand = await review.editor.engine.call("scenesToAdd", { folder });
  const browse = { label: "Browse...", description: "videos from another folder" };
  const items = [...atHand.map(({ name, video }) => ({ label: name, description: video })), browse];
  const placeHolder = atHand.length > 0 ? "Choose the scenes to add" : "The run has every video of the videos folder";
  const chosen = await vscode.window.showQuickPick(items, {
    ...STAYS_OPEN,
    title: "Add Scenes",
    placeHolder,
    canPickMany: atHand.length > 0,
  });
  const picked = [chosen ?? []].flat();
  const dialog = { title: "Add Videos", canSelectMany: true, filters: { Videos: [...VIDEO_EXTENSIONS] } };
  const files = picked.includes(browse) ? await vscode.window.showOpenDialog(dialog) : [];
  if (!files || picked.length === 0) return;
  const scenes = picked.flatMap((item) => (item === browse ? [] : item.label));
  await resume(review, folder, { scenes, addVideo: files.map(({ fsPath }) => fsPath) });
}

async function reviewProfile(review: ReviewWorkspace): Promise<unknown> {
  requireTrust();
  const repository = await chooseRepository(review);
  if (!repository) return;
  const profiles = await review.editor.engine.call("profiles", {
    folder: repository,
    ...readSettings("base", "config"),
  });
  if (profiles.length < 2)
    throw new UserError("This repository has no profiles to choose from.", 'Use "Review This Change".');
  const items = profiles.map(({ name, changed }) => ({
    label: name,
    description: changed.join(", ") || "no changed setting",
  }));
  const choice = await vscode.window.showQuickPick(items, {
    ...STAYS_OPEN,
    title: "Review a Profile",
    matchOnDescription: true,
  });
  return (
    choice &&
    runOnChange(review, { title: "Reviewing", command: "run", spec: { profile: [choice.label] } }, { repository })
  );
}

async function attest(review: ReviewWorkspace, given?: { folder?: string; name?: string }): Promise<void> {
  requireTrust();
  const run = await review.reports.choose("Attest", given);
  if (!run) return;
  const { outline } = await review.editor.engine.call("overview", run);
  // A line's number would vouch for whatever stands there now.
  if (outline?.stale.length) throw new UserError("The change has moved on since this run.", "Review it again first.");
  const open = outline ? openToAttest(outline) : [];
  if (open.length === 0)
    throw new UserError("This run has nothing to attest.", "Its report gives the verdict's reasons.");
  const name =
    open.find((other) => other === given?.name) ??
    (await vscode.window.showQuickPick(open, { ...STAYS_OPEN, title: "Attest" }));
  if (!name) return;
  const isSetting = !outline?.change?.unread.some(({ source }) => describeSource(source) === name);
  const claim = isSetting ? "this setting reached the server" : "this edit does not make captions worse";
  const detail = `You vouch that ${claim}. It then no longer blocks a pass, and the report and the PR comment say that it was attested.`;
  if (await vscode.window.showWarningMessage(`Attest ${name}?`, { modal: true, detail }, "Attest")) {
    await resume(review, run.folder, { attest: [name] });
  }
}

export function addCaptureCommands(review: ReviewWorkspace): void {
  const { editor } = review;
  editor.command("review", (origin?: Origin) =>
    runOnChange(
      review,
      { title: "Reviewing", command: "run", spec: { set: origin?.set ? [origin.set] : undefined } },
      origin,
    ),
  );
  editor.command("reviewSetting", async () => {
    requireTrust();
    const spec = await askForSettings();
    return spec && runOnChange(review, { title: "Reviewing", command: "run", spec });
  });
  editor.command("reviewProfile", () => reviewProfile(review));
  editor.command("noiseFloor", () =>
    runOnChange(review, { title: "Measuring noise", command: "run", spec: { noiseFloor: true } }),
  );
  editor.command("capture", () => runOnChange(review, { title: "Capturing", command: "capture" }));
  editor.command("groundTruth", async () => {
    if (await runOnChange(review, { title: "Capturing ground truth", command: "gt" })) {
      void vscode.window.showInformationMessage("Ground truth is stored. Every later run on these videos uses it.");
    }
  });
  review.runCommand("resume", "Resume Run", ({ folder }) => resume(review, folder));
  editor.command("attest", (given?: { folder?: string; name?: string }) => attest(review, given));
  review.runCommand("extend", "Extend Run", ({ folder }) => extend(review, folder));
  review.runCommand("captureAll", "Capture All Footage", ({ folder }) => resume(review, folder, { allFootage: true }));
  editor.command("cancel", (run?: { folder?: string }) => {
    if (!run?.folder) return editor.jobs.cancelAll();
    const job = editor.jobs.on(run.folder);
    if (!job) throw new UserError("This run was started elsewhere.", "Stop it there, with Ctrl+C in its terminal.");
    job.cancel();
  });
}

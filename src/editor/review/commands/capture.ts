import * as vscode from "vscode";
import { UserError } from "../../../platform/errors.ts";
import type { PlanSummary } from "../../../review/plan-summary.ts";
import { inEditorTerms } from "../../flag-settings.ts";
import { type JobRequest, requireTrust } from "../../jobs.ts";
import {
  captureArgs,
  flags,
  judgeArgs,
  resultsRootArgs,
  settingFlags,
  truthArgs,
  workspacePaths,
} from "../../settings.ts";
import { isInside } from "../documents.ts";
import type { ReviewWorkspace } from "../workspace.ts";

type Plan = PlanSummary & { lines: string[] };

/** From a CodeLens, or from Source Control, which gives its repository's `rootUri`. */
interface Origin {
  repository?: string;
  profile?: string | null;
  rootUri?: vscode.Uri;
}

function makePlan({ editor }: ReviewWorkspace, request: JobRequest): Promise<Plan | null> {
  return editor.jobs.run<Plan>({ ...request, title: "Planning", args: [...request.args, "--plan"] });
}

async function confirm(question: string, { lines, warnings, unsafe }: Plan): Promise<boolean> {
  const consent = unsafe.length > 0 ? ["This needs your consent:", ...unsafe.map((reason) => `• ${reason}`)] : [];
  const paragraphs = [consent, lines, warnings.map((warning) => `Warning: ${inEditorTerms(warning)}`)].filter(
    ({ length }) => length,
  );
  const options = { modal: true, detail: paragraphs.map((paragraph) => paragraph.join("\n")).join("\n\n") };
  const { showWarningMessage, showInformationMessage } = vscode.window;
  const answer =
    unsafe.length > 0
      ? showWarningMessage(question, options, "Allow and Start")
      : showInformationMessage(question, options, "Start");
  return Boolean(await answer);
}

/** Shows the plan, and runs the job if the reviewer agrees. */
async function planAndRun(review: ReviewWorkspace, question: string, request: JobRequest): Promise<boolean> {
  const plan = await makePlan(review, request);
  if (!plan || !(await confirm(question, plan))) return false;
  const consent = plan.unsafe.length > 0 ? ["--allow-unsafe"] : [];
  return (await review.runAndShow({ ...request, args: [...request.args, ...consent] }, plan.warnings)) !== null;
}

async function chooseRepository({ changes }: ReviewWorkspace, origin?: Origin): Promise<string | undefined> {
  const named = origin?.repository ?? origin?.rootUri?.fsPath;
  if (named) return named;
  const folders = changes.all.length > 0 ? changes.all.map(({ repository }) => repository) : workspacePaths();
  if (folders.length === 0) throw new UserError("No folder is open.", "Open the repository that holds the change.");
  return folders.length === 1 ? folders[0] : vscode.window.showQuickPick(folders, { title: "Which repository?" });
}

/** The folder to run in and the profile to review. The working tree is what gets reviewed, so edits are saved first. */
async function chooseChange(review: ReviewWorkspace, origin?: Origin): Promise<{ cwd: string; args: string[] } | null> {
  requireTrust();
  const cwd = await chooseRepository(review, origin);
  if (!cwd) return null;
  const unsaved = vscode.workspace.textDocuments.filter(
    ({ isDirty, uri }) => isDirty && uri.scheme === "file" && isInside(cwd, uri.fsPath),
  );
  await Promise.all(unsaved.map((document) => document.save()));
  const profiles = (await review.changes.read(cwd))?.profiles ?? [];
  if (profiles.length < 2) return { cwd, args: [] };
  const title = "This change touches several profiles. Which one should be reviewed?";
  const profile = origin?.profile ?? (await vscode.window.showQuickPick(profiles, { title }));
  return profile ? { cwd, args: flags({ profile }) } : null;
}

async function askForSettings(): Promise<string[] | undefined> {
  const preset = { label: "Frame selection", description: "20 frames in both arms, and the selector on in HYP" };
  const own = { label: "A setting of your own…" };
  const choice = await vscode.window.showQuickPick([own, preset], { title: "Review a Setting" });
  if (choice !== own) return choice && flags({ preset: "frame-selection" });
  const set = await vscode.window.showInputBox({
    title: "Review a Setting",
    prompt: "HYP gets this setting. A lower-case key is a field of the request.",
    placeHolder: "KEY=VALUE",
    validateInput: (text) => (/^\s*[\w.]+=/.test(text) ? null : "Write it as KEY=VALUE."),
  });
  return set === undefined ? undefined : flags({ set: set.trim() });
}

function resumeRequest(folder: string, more: string[] = [], operands?: string[]): JobRequest {
  // The run remembers its change, servers and judge. A judge chosen in Settings replaces that one whole.
  const judge = judgeArgs();
  const forgotten = judge.some((flag) => flag.startsWith("--judge=")) ? ["--judge-model=", "--judge-url="] : [];
  return { title: "Reviewing", args: ["run", ...flags({ resume: folder }), ...forgotten, ...judge, ...more], operands };
}

async function extend(review: ReviewWorkspace, folder: string): Promise<void> {
  const repeats = ((await review.editor.engine.call("overview", { folder })).outline?.repeats ?? 1) + 1;
  const scenes = { label: "Add scenes…", description: "more chunks narrow the interval most" };
  const repeat = { label: "Add a repeat", description: `capture every pair again, for ${repeats} in all` };
  const choice = await vscode.window.showQuickPick([scenes, repeat], { title: "Extend Run" });
  if (choice === repeat) await planAndRun(review, "Extend this run?", resumeRequest(folder, flags({ repeats })));
  if (choice !== scenes) return;
  const names = await vscode.window.showInputBox({
    title: "Add Scenes",
    prompt: "Their names, separated by commas. Without a scene map, a scene is named after its video file.",
  });
  const operands = names?.split(",").flatMap((name) => name.trim() || []);
  if (operands?.length) await planAndRun(review, "Extend this run?", resumeRequest(folder, [], operands));
}

export function addCaptureCommands(review: ReviewWorkspace): void {
  const { editor } = review;
  const whole = (): string[] => ["run", ...captureArgs(), ...truthArgs(), ...judgeArgs()];
  const start = async (question: string, title: string, args: string[], origin?: Origin): Promise<boolean> => {
    const change = await chooseChange(review, origin);
    if (!change) return false;
    return planAndRun(review, question, {
      title,
      cwd: change.cwd,
      args: [...args, ...change.args, ...resultsRootArgs()],
    });
  };

  editor.command("review", (origin?: Origin) => start("Review this change?", "Reviewing", whole(), origin));
  editor.command("reviewSetting", async () => {
    requireTrust();
    const settings = await askForSettings();
    return settings && start("Review this setting?", "Reviewing", [...whole(), ...settings]);
  });
  editor.command("noiseFloor", () =>
    start("Measure the noise floor?", "Measuring noise", [...whole(), "--noise-floor"]),
  );
  editor.command("capture", () => start("Capture REF and HYP?", "Capturing", ["capture", ...captureArgs()]));
  editor.command("groundTruth", async () => {
    const args = ["gt", ...settingFlags("base", "config", "dedup-dir"), ...truthArgs()];
    if (await start("Capture ground truth?", "Capturing ground truth", args)) {
      void vscode.window.showInformationMessage("Ground truth is stored. Every later run on these videos uses it.");
    }
  });
  review.runCommand("resume", "Resume Run", ({ folder }) =>
    planAndRun(review, "Resume this run?", resumeRequest(folder)),
  );
  review.runCommand("extend", "Extend Run", ({ folder }) => extend(review, folder));
  editor.command("cancel", (run?: { folder?: string }) => {
    if (!run?.folder) return editor.jobs.cancelAll();
    const job = editor.jobs.on(run.folder);
    if (!job) throw new UserError("This run was started elsewhere.", "Stop it there, with Ctrl+C in its terminal.");
    job.cancel();
  });
}

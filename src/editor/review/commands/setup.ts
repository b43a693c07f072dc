import * as vscode from "vscode";
import { UserError } from "../../../platform/errors.ts";
import type { Check } from "../../../platform/findings.ts";
import { counted } from "../../../score/wording.ts";
import type { Spec } from "../../../spec/options.ts";
import type { Editor } from "../../editor.ts";
import { allInEditorWords } from "../../editor-words.ts";
import { withoutLinks } from "../../plain-text.ts";
import { workspacePaths } from "../../settings.ts";
import type { ReviewWorkspace } from "../workspace.ts";

const STATUS_ICONS: Record<Check["status"], string> = {
  fail: "error",
  warn: "warning",
  pass: "pass",
  skip: "circle-slash",
};
const FURTHER_CHECKS = [
  { label: "$(play) Caption one chunk", description: "starts a server", spec: { deep: true } },
  { label: "$(play) Make one judge call", description: "a model judge may charge for it", spec: { live: true } },
];

function demo(review: ReviewWorkspace, spec: Spec): Promise<unknown> {
  return review.runAndShow({ title: "Running the demo", command: "demo", spec });
}

async function doctor(editor: Editor, spec?: Spec): Promise<void> {
  const withoutFolder = workspacePaths().length === 0;
  const result = await editor.jobs.run({
    title: "Checking the set-up",
    command: "doctor",
    spec: { ...spec, withoutFolder },
  });
  if (!result) return;
  const rank = ({ status }: Check): number => Object.keys(STATUS_ICONS).indexOf(status);
  const checks = allInEditorWords(result.checks).sort((a, b) => rank(a) - rank(b));
  for (const { status, name, detail, fix } of checks) editor.log.info(`${status} ${name}: ${detail} ${fix ?? ""}`);
  const failed = checks.filter(({ status }) => status === "fail").length;
  const items: (vscode.QuickPickItem & { check?: Check; spec?: Spec })[] = [
    ...checks.map((check) => ({
      check,
      label: `$(${STATUS_ICONS[check.status]}) ${check.name}`,
      description: `${check.status}: ${check.detail}`,
      detail: check.fix ?? undefined,
    })),
    { label: "Go further", kind: vscode.QuickPickItemKind.Separator },
    ...FURTHER_CHECKS,
  ];
  const title = failed > 0 ? `Set-up: ${failed} of ${checks.length} checks failed` : "Set-up: no check failed";
  for (;;) {
    const { check, spec: further } =
      (await vscode.window.showQuickPick(items, { title, placeHolder: "Choose a check to read it whole" })) ?? {};
    if (!check) return further && doctor(editor, further);
    const detail = [check.detail, check.fix].filter(Boolean).join("\n\n");
    await vscode.window.showInformationMessage(`${check.name}: ${check.status}`, { modal: true, detail });
  }
}

async function init(editor: Editor): Promise<void> {
  if (workspacePaths().length === 0)
    throw new UserError("No folder is open.", "Open the repository of your RT-VLM config.");
  const written = await editor.jobs.run({ title: "Writing caption-review.yaml", command: "init" });
  if (!written) return;
  await vscode.window.showTextDocument(vscode.Uri.file(written.path));
  const found =
    written.scenes.length > 0
      ? `Found ${counted(written.scenes.length, "video")}.`
      : "No videos were found: put some in the folder that “videos” names, or change it.";
  const message = `${found} Reviews read this file from the base branch. Until it is merged, they can be told to trust ${written.path}.`;
  if (
    await vscode.window[written.scenes.length > 0 ? "showInformationMessage" : "showWarningMessage"](
      withoutLinks(message),
      "Open the Setting",
    )
  ) {
    await vscode.commands.executeCommand("workbench.action.openSettings", "captionReview.config");
  }
}

export function addSetupCommands(review: ReviewWorkspace): void {
  const { editor } = review;
  editor.command("demo", () => demo(review, {}));
  editor.command("harmlessDemo", () => demo(review, { harmless: true }));
  editor.command("severalDemo", () => demo(review, { several: true }));
  editor.command("alertsDemo", () => demo(review, { alerts: true }));
  editor.command("doctor", () => doctor(editor));
  editor.command("init", () => init(editor));
}

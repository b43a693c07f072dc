import * as vscode from "vscode";
import { UserError } from "../../platform/errors.ts";
import type { Spec } from "../../spec/options.ts";
import { askToStart } from "../consent.ts";
import type { Editor } from "../editor.ts";
import { type JobRequest, requireTrust } from "../jobs.ts";
import { readSettings, workspacePaths } from "../settings.ts";

const PICK = { title: "Check Chart Reading", ignoreFocusOut: true };
const OWN_COPY = "Use My Copy...";
const LAST_MODEL = "charxiv.model";

const SUBJECTS = [
  { label: "This change", description: "REF against HYP, on the servers that a review uses", subject: "change" },
  { label: "One model...", description: "on any OpenAI-compatible server", subject: "model" },
  { label: "Demo", description: "drawn charts and the simulator; needs no data or server", subject: "demo" },
] as const;

const SIZES = [
  { label: "All questions", description: "5,000, enough to rule out a loss of 3 points", spec: {} },
  { label: "A fifth", description: "1,000, which shows a larger loss", spec: { limit: 0.2 } },
  { label: "The demo charts", description: "200, with no download", spec: { data: "demo" } },
];

type Show = (folder: string | undefined) => void;

function askForKey(): Thenable<string | undefined> {
  const prompt = "Leave this empty if the server needs none. It is not stored.";
  return vscode.window.showInputBox({ title: "API key", ignoreFocusOut: true, password: true, prompt });
}

async function askForModel({ context }: Editor): Promise<Spec | undefined> {
  const last = context.globalState.get<{ url: string; model: string }>(LAST_MODEL);
  const ask = (title: string, options: vscode.InputBoxOptions): Thenable<string | undefined> =>
    vscode.window.showInputBox({ title, ignoreFocusOut: true, ...options });
  const url = await ask("API URL", {
    value: last?.url ?? "http://localhost:8000/v1",
    validateInput: (text) =>
      /^https?:\/\/[^@\s]+$/.test(text.trim()) ? null : "Give an http or https URL, without a password.",
  });
  const model =
    url && (await ask("Model", { value: last?.model, prompt: "Its id, as the server lists it at /v1/models." }));
  if (!model) return;
  const key = await askForKey();
  if (key === undefined) return;
  await context.globalState.update(LAST_MODEL, { url, model });
  return { apiUrl: url.trim(), model: model.trim(), apiKey: key };
}

async function chooseCheck(editor: Editor): Promise<Spec | undefined> {
  const picked = await vscode.window.showQuickPick(SUBJECTS, PICK);
  if (!picked) return;
  if (picked.subject === "demo") return { demo: true, judge: "offline", yes: true };
  if (picked.subject === "change" && workspacePaths().length === 0)
    throw new UserError("No folder is open.", "Open the repository that holds the change.");
  const subject = picked.subject === "model" ? await askForModel(editor) : {};
  const size = subject && (await vscode.window.showQuickPick(SIZES, { ...PICK, placeHolder: "Which questions?" }));
  return size && { ...subject, ...size.spec };
}

function keepData(data: string | undefined): Thenable<void> {
  return vscode.workspace.getConfiguration("captionReview").update("charxivData", data, true);
}

/** Asks until the folder holds the charts, and keeps it in Settings. Empty for a download; nothing if given up. */
async function usableData(editor: Editor, given?: string): Promise<string | undefined> {
  const dialog = { title: "CharXiv's folder", canSelectFiles: false, canSelectFolders: true };
  const data = given ?? (await vscode.window.showOpenDialog(dialog))?.[0]?.fsPath;
  if (!data) return;
  const detail = await editor.engine.call("chartDataProblem", { data });
  if (detail === null) return given ?? keepData(data).then(() => data);
  const [browse, download] = ["Choose a Folder...", "Use a Download"];
  const choice = await vscode.window.showWarningMessage(
    "CharXiv's charts cannot be read.",
    { modal: true, detail },
    browse,
    download,
  );
  if (choice === download) return keepData(undefined).then(() => "");
  return choice && usableData(editor);
}

/** Shows the check also when it fails halfway, since its view has the cause and Retry. */
async function runCheck(editor: Editor, spec: Spec, show: Show): Promise<void> {
  let [folder, choice]: (string | undefined)[] = [];
  const request: JobRequest<"charxiv run"> = {
    title: "Checking charts",
    command: "charxiv run",
    spec,
    once: true,
    onEvent(event) {
      if (event.type === "run") folder = event.folder;
    },
    async agree(plan, needsConsent) {
      choice = await askToStart(plan, needsConsent, ...("download" in plan && plan.download ? [OWN_COPY] : []));
      return choice === "start";
    },
  };
  const report = await editor.jobs.run(request).catch((error) => {
    show(folder);
    throw error;
  });
  // Of several groups' checks, the result is the least favourable one.
  if (report && "folder" in report && typeof report.folder === "string") show(report.folder);
  if (choice === OWN_COPY && (await usableData(editor)) !== undefined) await runCheck(editor, spec, show);
}

/** Asks what to check and runs it, taking up an unfinished check. */
export async function checkCharts(editor: Editor, show: Show): Promise<void> {
  requireTrust();
  const spec = await chooseCheck(editor);
  if (!spec) return;
  const { data } = spec.demo || spec.data ? { data: undefined } : readSettings("data");
  if (!data || (await usableData(editor, data)) !== undefined) await runCheck(editor, spec, show);
}

/** Asks and grades what a check still lacks. */
export async function retryCheck(editor: Editor, folder: string, show: Show): Promise<void> {
  requireTrust();
  const apiKey = (await editor.engine.call("chartCheckAsksApi", { folder })) ? await askForKey() : "";
  if (apiKey !== undefined) await runCheck(editor, { folder, apiKey }, show);
}

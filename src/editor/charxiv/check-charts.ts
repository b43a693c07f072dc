import * as vscode from "vscode";
import type { Spec } from "../../spec/options.ts";
import { askToStart } from "../consent.ts";
import type { Editor } from "../editor.ts";
import { requireTrust } from "../jobs.ts";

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
  const key = await ask("API key", {
    password: true,
    prompt: "Leave this empty if the server needs none. It is not stored.",
  });
  if (key === undefined) return;
  await context.globalState.update(LAST_MODEL, { url, model });
  return { apiUrl: url.trim(), model: model.trim(), apiKey: key };
}

async function chooseCheck(editor: Editor): Promise<Spec | undefined> {
  const picked = await vscode.window.showQuickPick(SUBJECTS, PICK);
  if (!picked) return;
  if (picked.subject === "demo") return { demo: true, judge: "offline", yes: true };
  const subject = picked.subject === "model" ? await askForModel(editor) : {};
  const size = subject && (await vscode.window.showQuickPick(SIZES, { ...PICK, placeHolder: "Which questions?" }));
  return size && { ...subject, ...size.spec };
}

async function runCheck(editor: Editor, spec: Spec): Promise<string | undefined> {
  let folder: string | undefined;
  let choice: string | undefined;
  const finished = await editor.jobs.finish({
    title: "Checking charts",
    command: "charxiv run",
    spec,
    onEvent(event) {
      if (event.type === "run") folder = event.folder;
    },
    async agree(plan, needsConsent) {
      choice = await askToStart(plan, needsConsent, ...("download" in plan && plan.download ? [OWN_COPY] : []));
      return choice === "start";
    },
  });
  if (choice !== OWN_COPY) return finished ? folder : undefined;
  const dialog = { title: "CharXiv's folder", canSelectFiles: false, canSelectFolders: true };
  const data = (await vscode.window.showOpenDialog(dialog))?.[0]?.fsPath;
  const checked = data && (await runCheck(editor, { ...spec, data }));
  if (checked) await vscode.workspace.getConfiguration("captionReview").update("charxivData", data, true);
  return checked;
}

/** Asks what to check and runs it, taking up an unfinished check. Resolves to its folder. */
export async function checkCharts(editor: Editor): Promise<string | undefined> {
  requireTrust();
  const spec = await chooseCheck(editor);
  return spec && runCheck(editor, spec);
}

import * as vscode from "vscode";
import type { CheckOutline } from "../../charxiv/run/outline.ts";
import type { Editor } from "../editor.ts";
import { type JobRequest, requireTrust } from "../jobs.ts";
import { flags, judgeArgs, resultsRootArgs, serverArgs, setting } from "../settings.ts";

const PICK = { title: "Check Chart Reading", ignoreFocusOut: true };
const LAST_MODEL = "charxiv.model";

type Request = Pick<JobRequest, "args" | "env">;

const SUBJECTS = [
  { label: "This change", description: "REF against HYP, on the servers that a review uses", subject: "change" },
  { label: "One model...", description: "on any OpenAI-compatible server", subject: "model" },
  { label: "Demo", description: "drawn charts and the simulator; needs no data or server", subject: "demo" },
] as const;

const SIZES = [
  { label: "All questions", description: "5,000, enough to rule out a loss of 3 points", args: [] },
  { label: "A fifth", description: "1,000, which shows a larger loss", args: ["--limit=0.2"] },
  { label: "The demo charts", description: "200, with no download", args: ["--data=demo"] },
];

async function askForModel({ context }: Editor): Promise<Request | undefined> {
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
  return { args: flags({ "api-url": url, model: model.trim() }), env: { CAPTION_REVIEW_MODEL_KEY: key } };
}

/** The request with the consent that was given, or nothing where the user backs out. */
async function confirmed(editor: Editor, request: Request): Promise<Request | undefined> {
  const outline = await editor.jobs.run<CheckOutline>({
    ...request,
    title: "Planning",
    args: [...request.args, "--plan"],
  });
  if (!outline) return;
  const start = outline.download ? "Download and Start" : "Start";
  const choices = outline.download ? [start, "Use My Copy..."] : [start];
  const ask = outline.unsafe.length > 0 ? vscode.window.showWarningMessage : vscode.window.showInformationMessage;
  const choice = await ask("Start the chart check?", { modal: true, detail: outline.lines.join("\n") }, ...choices);
  if (!choice) return;
  if (choice === start) {
    const consent = [
      ...(outline.download ? ["--download"] : []),
      ...(outline.unsafe.length > 0 ? ["--allow-unsafe"] : []),
    ];
    return { ...request, args: [...request.args, ...consent] };
  }
  const [folder] =
    (await vscode.window.showOpenDialog({
      title: "CharXiv's folder",
      canSelectFiles: false,
      canSelectFolders: true,
    })) ?? [];
  if (!folder) return;
  const result = await confirmed(editor, { ...request, args: [...request.args, ...flags({ data: folder.fsPath })] });
  if (result) await vscode.workspace.getConfiguration("captionReview").update("charxivData", folder.fsPath, true);
  return result;
}

async function chooseRequest(editor: Editor): Promise<Request | undefined> {
  const command = ["charxiv", "run", ...resultsRootArgs()];
  const picked = await vscode.window.showQuickPick(SUBJECTS, PICK);
  if (!picked) return;
  if (picked.subject === "demo") return { args: [...command, "--demo"] };
  const subject = picked.subject === "model" ? await askForModel(editor) : { args: serverArgs() };
  const size = subject && (await vscode.window.showQuickPick(SIZES, { ...PICK, placeHolder: "Which questions?" }));
  if (!size) return;
  const args = [...command, ...subject.args, ...judgeArgs(), ...flags({ data: setting("charxivData") }), ...size.args];
  return confirmed(editor, { ...subject, args });
}

/** Asks what to check and runs it, taking up an unfinished check. Resolves to its folder. */
export async function checkCharts(editor: Editor): Promise<string | undefined> {
  requireTrust();
  const request = await chooseRequest(editor);
  if (!request) return;
  let folder: string | undefined;
  const finished = await editor.jobs.finish({
    ...request,
    title: "Checking charts",
    onEvent(event) {
      if (event.type === "run") folder = event.folder;
    },
  });
  return finished ? folder : undefined;
}

import { join } from "node:path";
import * as vscode from "vscode";
import { hasSeveralSettings } from "../../report/outcome.ts";
import { headingOf, toneOf } from "../../report/standing.ts";
import { signed } from "../../score/wording.ts";
import type { Editor } from "../editor.ts";
import type { Changes } from "./changes.ts";
import { iconOf } from "./looks.ts";
import { type ChangedLine, type LineReview, stateOf } from "./run-entry.ts";

/** A CodeLens drops a plain space after an icon. */
const NO_BREAK_GAP = ")\u00a0";

type Mark = ChangedLine & { uri: vscode.Uri; repository: string };

function hasUnsavedEdits(marks: Mark[]): boolean {
  return vscode.workspace.textDocuments.some(
    ({ isDirty, uri }) => isDirty && marks.some((mark) => mark.uri.toString() === uri.toString()),
  );
}

function marksOf(changes: Changes): Mark[] {
  return changes.all.flatMap(({ repository, lines }) => {
    const marks = lines.map((line) => ({ ...line, repository, uri: vscode.Uri.file(join(repository, line.file)) }));
    if (!hasUnsavedEdits(marks)) return marks;
    const stale = ["The config has unsaved edits."];
    return marks.map(({ review, ...mark }) => ({
      ...mark,
      review: review && { ...review, run: { ...review.run, stale } },
    }));
  });
}

function reportCommand({ run }: LineReview): vscode.Command {
  const { folder, status, result, stale, failure } = run;
  const heading = status === "running" ? "Reviewing" : headingOf(stateOf(run));
  const delta = result?.delta == null || stale.length > 0 ? "" : ` (${signed(result.delta, 3)})`;
  return {
    command: "captionReview.openReport",
    arguments: [{ folder }],
    title: `$(${iconOf(run)[0]}) ${heading}${delta}`,
    tooltip: stale[0] ?? failure ?? result?.headline ?? "Open the report",
  };
}

function commandsOf({ review, repository }: Mark): [vscode.Command, ...vscode.Command[]] {
  const start = {
    title: "$(play) Review this change",
    tooltip: "Find out whether this change makes captions worse",
    command: "captionReview.review",
    arguments: [{ repository }],
  };
  if (!review) return [start];
  const report = reportCommand(review);
  const { status, stale, folder } = review.run;
  if (status === "running") return [report];
  if (stale.length > 0) return [report, start];
  if (status !== "finished")
    return [report, { title: "$(play) Resume Run", command: "captionReview.resume", arguments: [{ folder }] }];
  return review.note
    ? [report, { ...report, title: `This line: ${review.note}`, tooltip: "The report says why" }]
    : [report];
}

const FINDING_ICONS = { guilty: "error", clear: "pass", unsure: "question" };

/** On a change that is worse, a line also has its own result, or the step that gets one. */
function lensesOf(mark: Mark): vscode.Command[] {
  const { review, uri, line } = mark;
  if (!review || toneOf(stateOf(review.run)) !== "worse") return commandsOf(mark);
  const { run, finding } = review;
  const onRun = (title: string, name: string): vscode.Command => ({
    title,
    command: `captionReview.${name}`,
    arguments: [{ folder: run.folder }],
  });
  const tune = {
    title: "Tune Settings",
    command: "captionReview.tuneSettings",
    arguments: [{ path: uri.fsPath, line }],
  };
  if (!finding)
    return [...commandsOf(mark), hasSeveralSettings(run.change) ? onRun("Find the Cause", "findCause") : tune];
  const own = {
    ...reportCommand(review),
    title: `$(${FINDING_ICONS[finding.finding]}) ${finding.brief}`,
    tooltip: finding.text,
  };
  return finding.finding === "guilty" ? [own, onRun("Revert the Guilty Lines", "revertGuilty"), tune] : [own];
}

function lenses(marks: Mark[], document: vscode.TextDocument): vscode.CodeLens[] {
  const here = marks.filter(({ uri }) => uri.toString() === document.uri.toString());
  const continuesBlock = (mark: Mark): boolean =>
    here.some(
      (above) =>
        above.line === mark.line - 1 &&
        above.review?.run.folder === mark.review?.run.folder &&
        above.review?.note === mark.review?.note &&
        above.review?.finding?.text === mark.review?.finding?.text,
    );
  return here
    .filter((mark) => !continuesBlock(mark))
    .flatMap((mark) => {
      const { range } = document.lineAt(Math.min(mark.line, document.lineCount) - 1);
      return lensesOf(mark).map(
        (command) => new vscode.CodeLens(range, { ...command, title: command.title.replace(") ", NO_BREAK_GAP) }),
      );
    });
}

function problems(marks: Mark[]): [vscode.Uri, vscode.Diagnostic[]][] {
  return marks.flatMap(({ uri, line, review }): [vscode.Uri, vscode.Diagnostic[]][] => {
    if (!review?.run.result || toneOf(stateOf(review.run)) !== "worse" || review.note === "ignored") return [];
    const { finding } = review;
    if (finding?.finding === "clear" && marks.some((other) => other.review?.finding?.finding === "guilty")) return [];
    const message = finding?.finding === "guilty" ? finding.text : review.run.result.headline;
    const range = new vscode.Range(line - 1, 0, line - 1, Number.MAX_SAFE_INTEGER);
    return [[uri, [{ ...new vscode.Diagnostic(range, message), range, source: "Caption Review" }]]];
  });
}

/** The status bar speaks for the line that most needs attention. */
function urgency({ review }: Mark): number {
  if (review?.run.status === "running") return 4;
  const tone = review && toneOf(stateOf(review.run));
  return tone ? { worse: 3, inconclusive: 1, unchanged: 0, improved: 0 }[tone] : 2;
}

function showStatus(item: vscode.StatusBarItem, marks: Mark[]): void {
  const [mark] = marks.toSorted((a, b) => urgency(b) - urgency(a));
  void vscode.commands.executeCommand("setContext", "captionReview.hasChange", Boolean(mark));
  if (!mark) {
    item.hide();
    return;
  }
  const [command] = commandsOf(mark);
  item.text = mark.review ? command.title.replace(") ", ") Captions: ") : "$(play) Review Captions";
  item.tooltip = command.tooltip;
  item.command = command;
  item.show();
}

/** Shows each change's verdict where the change is: as a CodeLens, in Problems and in the status bar. */
export function markChanges(editor: Editor, changes: Changes): void {
  const onDidChange = new vscode.EventEmitter<void>();
  const diagnostics = vscode.languages.createDiagnosticCollection("Caption Review");
  const status = vscode.window.createStatusBarItem("captionReview.verdict", vscode.StatusBarAlignment.Left);
  status.name = "Caption Review";
  let marks: Mark[] = [];
  const update = (): void => {
    marks = marksOf(changes);
    diagnostics.clear();
    diagnostics.set(problems(marks));
    showStatus(status, marks);
    onDidChange.fire();
  };
  const provider: vscode.CodeLensProvider = {
    onDidChangeCodeLenses: onDidChange.event,
    provideCodeLenses: (document) => lenses(marks, document),
  };
  editor.own(
    vscode.languages.registerCodeLensProvider({ scheme: "file" }, provider),
    vscode.workspace.onDidChangeTextDocument(({ document }) => {
      if (marks.some(({ uri }) => uri.toString() === document.uri.toString())) update();
    }),
    changes.onDidChange(update),
    onDidChange,
    diagnostics,
    status,
  );
}

import * as vscode from "vscode";
import type { Editor } from "../editor.ts";
import type { JobRequest } from "../jobs.ts";
import { withoutLinks } from "../plain-text.ts";
import { Changes } from "./changes.ts";
import { Reports, type RunArgument } from "./reports.ts";
import { Runs } from "./runs.ts";

/** What the review's commands work on. */
export class ReviewWorkspace {
  readonly runs: Runs;
  readonly reports: Reports;
  readonly changes: Changes;

  constructor(readonly editor: Editor) {
    this.runs = new Runs(editor);
    this.reports = new Reports(editor, this.runs);
    this.changes = new Changes(editor, this.runs);
    editor.own(
      this.changes.onDidChange(() => this.reports.refresh((folder) => Boolean(this.runs.find(folder)?.change))),
    );
  }

  /** Registers a command on a run, which is asked for unless it is given or its report is active. */
  runCommand(name: string, title: string, act: (run: RunArgument) => unknown): void {
    this.editor.command(name, async (given?: Partial<RunArgument>) => {
      const run = await this.reports.choose(title, given);
      return run && act(run);
    });
  }

  /** Runs a job, opening its report as soon as it has a run. Null when cancelled. */
  async runAndShow(request: JobRequest): Promise<{ folder?: string } | null> {
    let folder: string | undefined;
    let opening: Promise<unknown> | undefined;
    const warnings: string[] = [];
    const onEvent: JobRequest["onEvent"] = (event) => {
      // What was said before a plan was read with it.
      if (event.type === "plan") warnings.length = 0;
      if (event.type === "warning") warnings.push(event.message);
      if (event.type !== "run") return;
      folder = event.folder;
      const run = { folder, judge: undefined, group: undefined };
      opening = this.editor.guarded(() => this.runs.refresh().then(() => this.reports.show(run)));
    };
    try {
      const finished = await this.editor.jobs.finish({ ...request, once: true, onEvent });
      if (finished) void this.showWarnings(warnings);
      return finished ? { folder } : null;
    } finally {
      await opening;
      await this.runs.refresh();
    }
  }

  private async showWarnings([first, ...others]: string[]): Promise<void> {
    if (!first) return;
    const message = others.length > 0 ? `${first} The log has ${others.length} more.` : first;
    if (await vscode.window.showWarningMessage(withoutLinks(message), "Show Log")) this.editor.log.show();
  }
}

import { dirname } from "node:path";
import * as vscode from "vscode";
import { describeError } from "../../platform/errors.ts";
import type { Editor } from "../editor.ts";
import { readSettings, userPath, workspacePaths } from "../settings.ts";
import type { RunEntry } from "./run-entry.ts";

// Polling also notices a killed run and works on network drives; a file watcher does neither.
const POLL_MS = { idle: 2000, running: 600 };
const OPENED_FOLDERS = "openedFolders";

/** The runs in the results root and in the folders that the user has opened, kept up to date. */
export class Runs {
  /** With the chart checks, which have no report. */
  listed: RunEntry[] = [];
  all: RunEntry[] = [];
  /** Why a folder could not be listed. */
  problem: string | undefined;
  /** Names the runs that reports show. */
  watched: () => string[] = () => [];
  private root: string | undefined;
  private timer: NodeJS.Timeout | undefined;
  private disposed = false;
  private readonly changed = new vscode.EventEmitter<string[]>();
  /** Gives the folders of the runs that came, went or changed on disk. */
  readonly onDidChange = this.changed.event;

  constructor(private readonly editor: Editor) {
    editor.own(this, this.changed);
  }

  private get folders(): string[] {
    return this.editor.context.workspaceState.get(OPENED_FOLDERS, []);
  }

  find(folder: string): RunEntry | undefined {
    return this.all.find((run) => run.folder === folder);
  }

  /** Whether the run lies in the user's own results root, and so did not come from someone else. */
  isOwn(folder: string): boolean {
    const isCheck = this.listed.some((run) => run.folder === folder && run.kind === "charts");
    return dirname(isCheck ? dirname(folder) : folder) === this.root;
  }

  add(folders: string[]): Promise<void> {
    return this.remember([...new Set([...this.folders, ...folders])]);
  }

  remove(folder: string): Promise<void> {
    return this.remember(this.folders.filter((other) => other !== folder));
  }

  async refresh(): Promise<void> {
    try {
      const where = {
        root: readSettings("resultsRoot").resultsRoot ?? userPath(process.env.RESULTS_ROOT),
        folders: this.folders,
        workspaces: workspacePaths(),
        trusted: vscode.workspace.isTrusted,
      };
      const { root, runs, problems, requested } = await this.editor.engine.call("surveyRuns", {
        ...where,
        watched: this.watched(),
      });
      const before = this.listed;
      const isNews = root !== this.root || problems[0] !== this.problem;
      [this.root, this.listed, this.problem] = [root, runs, problems[0]];
      this.all = runs.filter(({ kind }) => kind !== "charts");
      const onlyIn = (a: RunEntry[], b: RunEntry[]): string[] => {
        const stampOf = ({ stamp, stale, progress }: RunEntry): string => [stamp, progress.done, ...stale].join();
        const stamps = new Map(b.map((run) => [run.folder, stampOf(run)]));
        return a.flatMap((run) => (stamps.get(run.folder) === stampOf(run) ? [] : run.folder));
      };
      const folders = [...new Set([...onlyIn(runs, before), ...onlyIn(before, runs)])];
      const verdicts = (entries: RunEntry[]): string => entries.map(({ result }) => result?.verdict).join();
      if (isNews || folders.length > 0 || verdicts(runs) !== verdicts(before)) this.changed.fire(folders);
      if (requested) void vscode.commands.executeCommand("captionReview.openResults", vscode.Uri.file(requested));
    } finally {
      this.poll();
    }
  }

  poll(delayMs = this.listed.some(({ status }) => status === "running") ? POLL_MS.running : POLL_MS.idle): void {
    clearTimeout(this.timer);
    if (this.disposed) return;
    this.timer = setTimeout(() => this.refresh().catch((error) => this.editor.log.warn(describeError(error))), delayMs);
  }

  dispose(): void {
    this.disposed = true;
    clearTimeout(this.timer);
  }

  private async remember(folders: string[]): Promise<void> {
    await this.editor.context.workspaceState.update(OPENED_FOLDERS, folders);
    await this.refresh();
  }
}

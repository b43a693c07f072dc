import { existsSync } from "node:fs";
import * as vscode from "vscode";
import { describeError } from "../../platform/errors.ts";
import { isInside } from "../../platform/locations.ts";
import type { Editor } from "../editor.ts";
import { readSettings, workspacePaths } from "../settings.ts";
import type { PendingChange } from "./run-entry.ts";
import type { Runs } from "./runs.ts";

const CONFIG_FILES = "**/{*.env,.env,.env.*,*.yaml,*.yml,*.sh}";
const SETTLE_MS = 300;

/** The changed settings of each open repository, kept up to date. Empty in Restricted Mode, where git is not run. */
export class Changes {
  all: PendingChange[] = [];
  private timer: NodeJS.Timeout | undefined;
  private latest = 0;
  private lastRead: string[] = [];
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;

  constructor(
    private readonly editor: Editor,
    private readonly runs: Runs,
  ) {
    const soon = (): void => {
      clearTimeout(this.timer);
      this.timer = setTimeout(() => this.refresh(), SETTLE_MS);
    };
    const { workspace, window } = vscode;
    const watcher = workspace.createFileSystemWatcher(CONFIG_FILES);
    const events: vscode.Event<unknown>[] = [
      watcher.onDidChange,
      watcher.onDidCreate,
      watcher.onDidDelete,
      workspace.onDidSaveTextDocument,
      workspace.onDidChangeWorkspaceFolders,
      workspace.onDidGrantWorkspaceTrust,
    ];
    editor.own(
      ...events.map((event) => event(soon)),
      window.onDidChangeWindowState(({ focused, active }) => focused && active && soon()),
      workspace.onDidChangeConfiguration((event) => event.affectsConfiguration("captionReview") && soon()),
      window.onDidChangeVisibleTextEditors(
        () => this.outside().some((path) => !this.lastRead.includes(path)) && soon(),
      ),
      runs.onDidChange(soon),
      watcher,
      this.changed,
      { dispose: () => clearTimeout(this.timer) },
    );
  }

  /** Repositories that are not open as a folder, such as the demo's, but of which a report or a file is. */
  private outside(): string[] {
    const { runs } = this;
    const files = vscode.workspace.textDocuments.flatMap(({ uri }) => (uri.scheme === "file" ? uri.fsPath : []));
    const repositories = runs.all.flatMap(({ folder, change }) => {
      const repository = runs.isOwn(folder) && change?.repository;
      if (!repository || workspacePaths().some((path) => isInside(repository, path))) return [];
      return runs.watched().includes(folder) || files.some((file) => isInside(repository, file)) ? repository : [];
    });
    return [...new Set(repositories)].filter((path) => existsSync(path));
  }

  read(folder: string): Promise<PendingChange | null> {
    const runs = this.runs.all.map((run) => run.folder);
    return this.editor.engine.call("pendingChange", { folder, ...readSettings("base"), runs });
  }

  async refresh(): Promise<void> {
    if (!vscode.workspace.isTrusted) return;
    const turn = ++this.latest;
    this.lastRead = [...workspacePaths(), ...this.outside()];
    const reads = this.lastRead.map((folder) =>
      // A review says why a change cannot be read; until one is asked for, the log is enough.
      this.read(folder).catch((error) => this.editor.log.warn(describeError(error))),
    );
    const found = (await Promise.all(reads)).flatMap((change) => (change?.lines.length ? change : []));
    if (turn !== this.latest) return;
    this.all = [...new Map(found.map((change) => [change.repository, change])).values()];
    this.changed.fire();
  }
}

import * as vscode from "vscode";
import { describeError } from "../../platform/errors.ts";
import type { Editor } from "../editor.ts";
import { readSettings, workspacePaths } from "../settings.ts";
import type { PendingChange } from "./run-entry.ts";
import type { Runs } from "./runs.ts";

const CONFIG_FILES = "**/{*.env,.env,.env.*,*.yaml,*.yml,*.sh}";
const SETTLE_MS = 300;

/** The changed settings of each open repository, kept up to date. Empty in Restricted Mode, where git is not run. */
export class Changes {
  all: PendingChange[] = [];
  /** The demo's repository, which is reviewed without being a workspace folder. */
  private extra: string[] = [];
  private timer: NodeJS.Timeout | undefined;
  private latest = 0;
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
      runs.onDidChange(soon),
      watcher,
      this.changed,
      { dispose: () => clearTimeout(this.timer) },
    );
  }

  include(repository: string): Promise<void> {
    this.extra = [repository];
    return this.refresh();
  }

  read(folder: string): Promise<PendingChange | null> {
    const runs = this.runs.all.map((run) => run.folder);
    return this.editor.engine.call("pendingChange", { folder, ...readSettings("base"), runs });
  }

  private async refresh(): Promise<void> {
    if (!vscode.workspace.isTrusted) return;
    const turn = ++this.latest;
    const reads = [...workspacePaths(), ...this.extra].map((folder) =>
      // A review says why a change cannot be read; until one is asked for, the log is enough.
      this.read(folder).catch((error) => this.editor.log.warn(describeError(error))),
    );
    const found = (await Promise.all(reads)).flatMap((change) => (change?.lines.length ? change : []));
    if (turn !== this.latest) return;
    this.all = [...new Map(found.map((change) => [change.repository, change])).values()];
    this.changed.fire();
  }
}

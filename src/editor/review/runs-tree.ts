import * as vscode from "vscode";
import type { SceneOutline } from "../../../webview/review/messages.ts";
import { describeCaught } from "../../report/answer-tables.ts";
import type { GroupResult } from "../../report/types.ts";
import { counted, formatInterval, signed } from "../../score/wording.ts";
import type { Editor } from "../editor.ts";
import { describeRun, runIcon, verdictIcon } from "./looks.ts";
import type { RunEntry } from "./run-entry.ts";
import type { Runs } from "./runs.ts";

/** Each row names its run by `folder`, which is all that commands need. */
type Row = { folder: string; group?: number } & (
  | { run: RunEntry }
  | { result: GroupResult }
  | { name: string; scene: SceneOutline | null }
);

export class RunsTree implements vscode.TreeDataProvider<Row> {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changed.event;

  constructor(
    private readonly editor: Editor,
    private readonly runs: Runs,
  ) {
    const view = vscode.window.createTreeView("captionReview.runs", { treeDataProvider: this, canSelectMany: true });
    const update = (): void => {
      view.message = runs.problem;
      void vscode.commands.executeCommand("setContext", "captionReview.runsListed", true);
      this.changed.fire();
    };
    editor.own(view, this.changed, runs.onDidChange(update));
  }

  async getChildren(parent?: Row): Promise<Row[]> {
    const newestFirst = this.runs.listed.toSorted((a, b) => b.createdAt.localeCompare(a.createdAt));
    if (!parent) return newestFirst.flatMap((run) => (run.kind === "index" ? [] : { folder: run.folder, run }));
    const { folder, group } = parent;
    // The run's report says why it cannot be read.
    const { outline } = (await this.editor.engine.call("overview", { folder, group }).catch(() => null)) ?? {};
    if (!group && outline?.status === "finished" && outline.groups.length > 1) {
      return outline.groups.map((result) => ({ folder, group: result.number, result }));
    }
    return [
      ...(outline?.scenes.map((scene) => ({ folder, group, name: scene.name, scene })) ?? []),
      ...(outline?.pendingScenes.map((name) => ({ folder, name, scene: null })) ?? []),
    ];
  }

  getTreeItem(row: Row): vscode.TreeItem {
    const { folder, group } = row;
    const open = (place?: { scene: string }): vscode.Command => ({
      title: "Open Report",
      command: "captionReview.openReport",
      arguments: [{ folder, group, place }],
    });
    if ("run" in row) {
      const { run } = row;
      const captured = run.kind === "review" || run.kind === "noise-floor";
      const isCheck = run.kind === "charts";
      const { label, description } = describeRun(run);
      const traits = [
        run.status === "running" ? "running" : isCheck || run.kind === "tune" ? run.kind : "idle",
        captured && "captured",
        this.runs.isOwn(folder) ? run.status !== "running" && "own" : "added",
      ];
      return {
        id: folder,
        label,
        description,
        tooltip: [
          description,
          new Date(run.createdAt).toLocaleString(),
          run.problem ?? run.failure ?? run.stale[0] ?? run.result?.headline,
          folder,
        ]
          .filter(Boolean)
          .join("\n"),
        iconPath: runIcon(run),
        contextValue: traits.filter(Boolean).join(" "),
        collapsibleState: vscode.TreeItemCollapsibleState[isCheck || run.kind === "tune" ? "None" : "Collapsed"],
        command: isCheck ? { title: "Open", command: "captionReview.openChartCheck", arguments: [folder] } : open(),
      };
    }
    if ("result" in row) {
      const { name, verdict, headline } = row.result;
      const collapsibleState = vscode.TreeItemCollapsibleState.Collapsed;
      return {
        label: name,
        description: verdict,
        tooltip: headline,
        iconPath: verdictIcon(verdict),
        collapsibleState,
        command: open(),
      };
    }
    const { name, scene } = row;
    if (!scene) return { label: name, description: "not scored", iconPath: new vscode.ThemeIcon("history") };
    const caught = scene.answers && describeCaught(scene.answers);
    return {
      label: name,
      description: caught ?? `${scene.worse ? "worse " : ""}${signed(scene.delta.score, 3)}`,
      tooltip: `${counted(scene.chunks, "chunk")}, ${caught ?? `95% interval ${formatInterval(scene.interval.score)}`}`,
      // A scene that is not worse has not passed on its own, so it gets no verdict's icon.
      iconPath: scene.worse ? verdictIcon("worse") : new vscode.ThemeIcon("device-camera-video"),
      command: open({ scene: name }),
    };
  }
}

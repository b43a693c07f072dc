import { basename, dirname } from "node:path";
import * as vscode from "vscode";
import * as z from "zod";
import type { ChartCalls, ChartTarget } from "../../../webview/charxiv/messages.ts";
import type { Editor } from "../editor.ts";
import { Panels } from "../panel.ts";
import { runItem } from "../review/pick-run.ts";
import type { Runs } from "../review/runs.ts";
import { readSettings } from "../settings.ts";
import { checkCharts, retryCheck } from "./check-charts.ts";

async function pickCheck(runs: Runs): Promise<string | undefined> {
  await runs.refresh();
  const checks = runs.listed.filter(({ kind }) => kind === "charts");
  const items = [
    ...checks.map((run) => ({ ...runItem(run), folder: run.folder })),
    { label: "Browse...", folder: null },
  ];
  const picked = await vscode.window.showQuickPick(items, { title: "Open Chart Check", ignoreFocusOut: true });
  if (picked?.folder !== null) return picked?.folder;
  const dialog = { title: "Chart check folder", canSelectFiles: false, canSelectFolders: true };
  return (await vscode.window.showOpenDialog(dialog))?.[0]?.fsPath;
}

export function activateCharts(editor: Editor, runs: Runs): void {
  const { engine } = editor;
  const panels = new Panels<ChartTarget, ChartCalls>(editor, {
    view: "charts",
    target: z.object({ view: z.literal("charts"), folder: z.string() }),
    title: ({ folder }) =>
      `Charts: ${basename(/^charxiv(-\d{1,3})?$/.test(basename(folder)) ? dirname(folder) : folder)}`,
    key: ({ folder }) => folder,
    // A view reads only the folder that its panel was opened on.
    handlers: (panel) => ({
      chartOverview: {
        input: z.object({ folder: z.string() }),
        handle: () => engine.call("chartOverview", { folder: panel.target.folder, ...readSettings("data") }),
      },
      chartAnswer: {
        input: z.object({ folder: z.string(), key: z.string() }),
        handle: ({ key }) => engine.call("chartAnswer", { folder: panel.target.folder, ...readSettings("data"), key }),
      },
      retryCharts: {
        input: z.object({}),
        handle: async () => void (await editor.guarded(() => retryCheck(editor, panel.target.folder, show))),
      },
    }),
  });
  const show = (folder: string | undefined): void => {
    if (folder) panels.show({ view: "charts", folder });
  };
  editor.own(
    runs.onDidChange((folders) => {
      for (const panel of panels.open) if (folders.includes(panel.target.folder)) panel.refresh();
    }),
  );
  editor.command("checkCharts", () => checkCharts(editor, show));
  editor.command("openChartCheck", async (folder?: unknown) =>
    show(typeof folder === "string" ? folder : await pickCheck(runs)),
  );
}

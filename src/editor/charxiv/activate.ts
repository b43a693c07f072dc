import { basename, dirname } from "node:path";
import * as vscode from "vscode";
import * as z from "zod";
import type { ChartCalls, ChartTarget } from "../../../webview/charxiv/messages.ts";
import type { Editor } from "../editor.ts";
import { Panels } from "../panel.ts";
import { readSettings } from "../settings.ts";
import { checkCharts } from "./check-charts.ts";

async function pickCheck({ engine }: Editor): Promise<string | undefined> {
  const checks = await engine.call("listChartChecks", readSettings("resultsRoot"));
  const items = [...checks.map(({ name, folder }) => ({ label: name, folder })), { label: "Browse...", folder: null }];
  const picked = await vscode.window.showQuickPick(items, { title: "Open Chart Check", ignoreFocusOut: true });
  if (picked?.folder !== null) return picked?.folder;
  const dialog = { title: "Chart check folder", canSelectFiles: false, canSelectFolders: true };
  return (await vscode.window.showOpenDialog(dialog))?.[0]?.fsPath;
}

export function activateCharts(editor: Editor): void {
  const { engine } = editor;
  const panels = new Panels<ChartTarget, ChartCalls>(editor, {
    view: "charts",
    target: z.object({ view: z.literal("charts"), folder: z.string() }),
    title: ({ folder }) => `Charts: ${basename(basename(folder) === "charxiv" ? dirname(folder) : folder)}`,
    key: ({ folder }) => folder,
    // A view reads only the folder that its panel was opened on.
    handlers: (panel) => ({
      chartOverview: {
        input: z.object({ folder: z.string() }),
        handle: () => engine.call("chartOverview", { folder: panel.target.folder }),
      },
      chartAnswer: {
        input: z.object({ folder: z.string(), key: z.string() }),
        handle: ({ key }) => engine.call("chartAnswer", { folder: panel.target.folder, key }),
      },
    }),
  });
  const show = (folder: string | undefined): void => {
    if (folder) panels.show({ view: "charts", folder });
  };
  editor.command("checkCharts", async () => show(await checkCharts(editor)));
  editor.command("openChartCheck", async (folder?: unknown) =>
    show(typeof folder === "string" ? folder : await pickCheck(editor)),
  );
}

import { randomBytes } from "node:crypto";
import * as vscode from "vscode";
import type * as z from "zod";
import type { Target, ViewEvents } from "../../webview/protocol.ts";
import type { Connection } from "../platform/rpc.ts";
import { commonHandlers } from "./common-handlers.ts";
import type { Editor } from "./editor.ts";
import { footageFolders } from "./footage-folders.ts";
import { type Handlers, serveView } from "./handlers.ts";
import { panelPage } from "./panel-page.ts";

interface ViewDefinition<Shown extends Target, Calls> {
  view: Shown["view"];
  /** Checks a target that was saved before a reload. */
  target: z.ZodType<Shown>;
  title(target: Shown): string;
  /** Targets with the same key share a panel. */
  key(target: Shown): string;
  handlers(panel: Panel<Shown>): Handlers<Calls>;
  /** Folders that the view may load files from, besides the extension's own media. */
  folders?(target: Shown): string[];
}

export class Panel<Shown extends Target> {
  view: Connection<ViewEvents> | undefined;

  constructor(
    readonly tab: vscode.WebviewPanel,
    public target: Shown,
  ) {}

  /** The address under which the view can load a file, also over Remote-SSH. */
  url(path: string): string {
    return this.tab.webview.asWebviewUri(vscode.Uri.file(path)).toString();
  }

  /** Makes the view ask again for what it shows. */
  refresh(): void {
    void this.view?.$callEvent("changed");
  }
}

/** The open panels of one view. They come back after a reload. */
export class Panels<Shown extends Target, Calls> {
  readonly open = new Set<Panel<Shown>>();
  private readonly viewType: string;

  constructor(
    private readonly editor: Editor,
    private readonly definition: ViewDefinition<Shown, Calls>,
  ) {
    this.viewType = `captionReview.${definition.view}`;
    const deserializeWebviewPanel = async (tab: vscode.WebviewPanel, state?: { target?: unknown }): Promise<void> => {
      const target = definition.target.safeParse(state?.target);
      if (target.success) this.adopt(tab, target.data);
      else tab.dispose();
    };
    editor.own(vscode.window.registerWebviewPanelSerializer(this.viewType, { deserializeWebviewPanel }));
  }

  get active(): Panel<Shown> | undefined {
    return [...this.open].find((panel) => panel.tab.active);
  }

  show(target: Shown, column?: vscode.ViewColumn): Panel<Shown> {
    const { key, title } = this.definition;
    const panel = [...this.open].find((other) => key(other.target) === key(target));
    if (!panel) {
      // A hidden view is kept, so that it still hears of new targets and changes.
      const options = { enableFindWidget: true, retainContextWhenHidden: true };
      const where = column ?? vscode.ViewColumn.Active;
      return this.adopt(vscode.window.createWebviewPanel(this.viewType, title(target), where, options), target);
    }
    panel.target = target;
    panel.tab.title = title(target);
    void panel.view?.$callEvent("show", target);
    panel.tab.reveal(column);
    return panel;
  }

  private adopt(tab: vscode.WebviewPanel, target: Shown): Panel<Shown> {
    const { context } = this.editor;
    const panel = new Panel(tab, target);
    const dist = context.asAbsolutePath("dist");
    const folders = [dist, ...footageFolders(), ...(this.definition.folders?.(target) ?? [])];
    tab.iconPath = vscode.Uri.file(context.asAbsolutePath("media/tab.svg"));
    tab.webview.options = { enableScripts: true, localResourceRoots: folders.map((path) => vscode.Uri.file(path)) };
    tab.webview.html = panelPage({
      target,
      dist: panel.url(dist),
      source: tab.webview.cspSource,
      nonce: randomBytes(16).toString("hex"),
    });

    const common = commonHandlers(this.editor.engine, (path) => panel.url(path));
    const handlers = { ...common, ...this.definition.handlers(panel) };
    panel.view = serveView(handlers, {
      // A slow answer may come after the tab was closed.
      post: (message) => this.open.has(panel) && tab.webview.postMessage(message),
      on: (receive) => tab.webview.onDidReceiveMessage(receive),
    });
    this.open.add(panel);
    tab.onDidDispose(() => this.open.delete(panel));
    return panel;
  }
}

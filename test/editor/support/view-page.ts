import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Browser } from "playwright-core";
import * as z from "zod";
import { serveView } from "../../../src/editor/handlers.ts";
import { panelPage } from "../../../src/editor/panel-page.ts";
import { writeText } from "../../../src/platform/files.ts";
import type { Target } from "../../../webview/protocol.ts";
import { projectRoot, scratchFolder } from "../../support/harness.ts";

interface ViewOptions {
  target: Target;
  /** Answers by call name. Give files as `file:` URLs. */
  answers: Record<string, (input: never) => unknown>;
  theme?: "light" | "dark";
  width?: number;
}

/** The built view in plain Chromium, under the panel's own security policy, with `answers` in the editor's place. */
export async function openView(browser: Browser, { target, answers, theme = "dark", width = 1000 }: ViewOptions) {
  const page = await browser.newPage({ viewport: { width, height: 900 } });
  let exposed: unknown;
  serveView(Object.fromEntries(Object.entries(answers).map(([name, handle]) => [name, { input: z.any(), handle }])), {
    // A test may close its page before a slow answer comes.
    post: (message) => page.evaluate((data) => postMessage(data, "*"), message).catch(() => {}),
    on: (receive) => (exposed = page.exposeFunction("toEditor", (message) => void receive(message))),
  });
  await exposed;
  await page.addInitScript(`window.acquireVsCodeApi = () => ({
    getState: () => JSON.parse(sessionStorage.state ?? "null") ?? undefined,
    setState: (state) => (sessionStorage.state = JSON.stringify(state)),
    postMessage: (message) => void toEditor(message),
  })`);
  const dist = pathToFileURL(join(projectRoot, "dist")).href;
  const html = panelPage({ target, dist, source: "file:", nonce: "test" });
  const file = join(scratchFolder(), "view.html");
  writeText(file, html.replace("<body>", `<body class="standalone vscode-${theme}">`));
  await page.goto(pathToFileURL(file).href);
  return page;
}

import assert from "node:assert/strict";
import axe from "axe-core";
import { chromium, type Frame, type Page } from "playwright-core";
import { findProgram } from "../../support/harness.ts";

export { eventually } from "./eventually.ts";

export function launchBrowser() {
  // Only loopback is reachable. The editor's service worker answers for webview resources.
  const args = [
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--no-proxy-server",
    "--disable-gpu",
    "--disable-software-rasterizer",
  ];
  return chromium.launch({ executablePath: findProgram("chromium")!, args });
}

export async function assertAccessible(view: Page | Frame) {
  await view.evaluate(axe.source);
  const { violations } = await view.evaluate<axe.AxeResults>("axe.run({ resultTypes: ['violations'] })");
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  assert.deepEqual(
    serious.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`)),
    [],
  );
}

import assert from "node:assert/strict";
import { setTimeout } from "node:timers/promises";
import axe from "axe-core";
import { chromium, type Frame, type Page } from "playwright-core";
import { findProgram } from "../../support/harness.ts";

export function launchBrowser() {
  // Only loopback is reachable. The editor's service worker answers for webview resources.
  const args = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server"];
  return chromium.launch({ executablePath: findProgram("chromium")!, args });
}

/** Runs the assertions until they hold, and fails with their last complaint. */
export async function eventually<T>(check: () => T | Promise<T>, timeoutMs = 30_000) {
  const deadline = Date.now() + timeoutMs;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await setTimeout(100);
    }
  }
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

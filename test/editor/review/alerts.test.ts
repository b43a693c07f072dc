import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Report } from "../../../src/report/types.ts";
import { describeTier, scratchFolder } from "../../support/harness.ts";
import { assertAccessible, eventually, launchBrowser } from "../support/browser.ts";
import { EDITOR_PROGRAMS, startEditor } from "../support/code-server.ts";
import { rowOf, showsChunk, unfoldAll, videoIsAt } from "../support/reading.ts";
import { openReview } from "../support/review-page.ts";
import { reportOf } from "../support/sample-runs.ts";

const alertsDemo = (root = scratchFolder()) => reportOf(["demo", "--alerts", "--no-open", "--results-root", root]);

describeTier("the views of answers", ["chromium"], () => {
  let report: Report;
  before(async () => {
    report = await alertsDemo();
  });

  for (const [theme, width] of [
    ["light", 1100],
    ["dark", 480],
  ] as const) {
    it(`lead from a strip of alerts to both replies, the video and the frames (${theme}, ${width} px)`, async () => {
      const browser = await launchBrowser();
      try {
        const page = await openReview(browser, report.folder, { theme, width });
        const check = async () => {
          await unfoldAll(page);
          await assertAccessible(page);
          assert.equal(await page.evaluate("document.documentElement.scrollWidth"), width);
        };
        assert.deepEqual(await rowOf(page, "Alerts", "Incidents caught"), ["Incidents caught", "23 of 23", "4 of 23"]);
        const strip = page.getByRole("img", { name: "Alerts along warehouse" });
        await eventually(async () =>
          assert.equal((await strip.locator(".alert-missed").getAttribute("d"))?.match(/M/g)?.length, 6),
        );
        await check();
        const { width: length } = (await strip.boundingBox())!;
        const lost = report.oneArmCriticalEvents.find(({ scene }) => scene === "warehouse")!;
        await strip.click({ position: { x: ((lost.chunk + 0.5) / 24) * length, y: 30 } });
        await showsChunk(page, lost.chunk);
        await videoIsAt(page, (lost.time!.start + lost.time!.end) / 2);
        assert.match((await rowOf(page, "Replies", "Answer")).join("|"), /^Answer: Yes.*\|Answer: No/s);
        assert.match(await page.locator(".lost-events").innerText(), /It saw 3 frames .* none inside the event/);
        await check();
      } finally {
        await browser.close();
      }
    });
  }
});

describeTier("labels in a real editor", EDITOR_PROGRAMS, function () {
  this.timeout(180_000);

  it("are dismissed and marked at the playhead, in the report and in the file", async () => {
    const root = scratchFolder();
    const { name, change, oneArmCriticalEvents } = await alertsDemo(root);
    const lost = oneArmCriticalEvents[0]!;
    const labels = () => readFileSync(join(change!.repository!, "labels.csv"), "utf8");
    const editor = await startEditor({ settings: { "captionReview.resultsRoot": root } });
    try {
      const window = await editor.open(scratchFolder());
      await window.showRuns();
      await window.treeRow(name).click();
      const view = await window.view(".scene-alerts");
      await view.getByRole("button", { name: lost.scene, exact: true }).click();
      await showsChunk(view, lost.chunk);
      const playhead = Number(((lost.time!.start + lost.time!.end) / 2).toFixed(1));
      await videoIsAt(view, playhead);

      await view.getByRole("button", { name: /^Dismiss “wave”/ }).click();
      await view.getByText(/Caught 10 → 2 of 10, false alarms 1 → 0/).waitFor();
      assert.ok(!labels().includes(`${lost.scene},${lost.time!.start},`));

      await view.getByRole("button", { name: /^Mark an incident/ }).click();
      const input = window.page.locator(".quick-input-box input");
      for (const [prompt, answer] of [
        ["What happens", "stop signal"],
        ["When it ends", "16"],
      ] as const) {
        await window.page.locator(".quick-input-widget", { hasText: prompt }).waitFor();
        await input.fill(answer);
        await input.press("Enter");
      }
      await view.getByRole("button", { name: /^Dismiss “stop signal”/ }).waitFor();
      assert.ok(labels().endsWith(`${lost.scene},${playhead},16,stop signal,\n`));
    } finally {
      await editor.stop();
    }
  });
});

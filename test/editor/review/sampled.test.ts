import assert from "node:assert/strict";
import type { Browser } from "playwright-core";
import { pullRequestComment } from "../../../src/report/markdown/documents.ts";
import type { Report } from "../../../src/report/types.ts";
import { scriptedVideo } from "../../../src/simulator/video.ts";
import { writeFiles } from "../../change/repository.ts";
import { FRAMES, review, SimulatorTarget } from "../../review/support.ts";
import { describeTier, scratchFolder } from "../../support/harness.ts";
import { assertAccessible, eventually, launchBrowser } from "../support/browser.ts";
import { showsChunk, unfoldAll } from "../support/reading.ts";
import { openReview } from "../support/review-page.ts";

describeTier("the views of a review that stopped early", ["chromium"], function () {
  this.timeout(180_000);
  let browser: Browser;
  let report: Report;
  before(async () => {
    const [cwd, fall] = [scratchFolder(), { type: "fall", start: 1234, end: 1235.5 } as const];
    writeFiles(cwd, { "videos/dock.mp4": scriptedVideo({ seconds: 3000, seed: "dock", incidents: [fall] }) });
    const target = new SimulatorTarget((role) => ({ SIM_INCIDENT_RECALL: role === "hyp" ? "0" : "1" }));
    report = await review({ cwd, target, set: [`${FRAMES}=4`] });
    browser = await launchBrowser();
  });
  after(() => browser.close());

  it("show the footage used, each incident's tries and the checklist, and offer the rest", async () => {
    const asked: unknown[] = [];
    const page = await openReview(browser, report.folder, { answers: { runCommand: (input) => asked.push(input) } });
    await page.getByText(/used [\d.]+ of 50 minutes of footage/).waitFor();
    const tries = /Misses the incident “fall”.* The old config caught it (\d+) of \1 times, the new one 0 of \1/;
    assert.match(await page.locator(".examples > li").first().innerText(), tries);
    assert.match(pullRequestComment(report), tries);
    await unfoldAll(page);
    assert.match(await page.locator(".checklist > li").last().innerText(), /^No incident was lost.*not met/s);
    await assertAccessible(page);
    await page.getByRole("button", { name: "Capture All Footage" }).click();
    await eventually(async () => assert.deepEqual(asked, [{ command: "captureAll" }]));
  });

  it("grey out what was not captured of a scene, over the video's whole length", async () => {
    const page = await openReview(browser, report.folder, { place: { scene: "dock" } });
    await showsChunk(page, 123);
    await page.getByText(`${report.total.chunks * 10} of its 3000 s were captured.`).waitFor();
    assert.match(await page.locator(".strip .footnote").innerText(), /^0 s[\s\S]*not captured[\s\S]*3000 s$/);
    const drawn = (await page.locator(".skipped").getAttribute("d"))!.match(/M/g)!.length;
    assert.equal(drawn, report.scenes[0]!.sample!.skipped.length);
  });
});

import assert from "node:assert/strict";
import { join } from "node:path";
import { execa } from "execa";
import type { Browser } from "playwright-core";
import { footageCalls } from "../../../src/editor/footage-calls.ts";
import { describeTier, scratchFolder } from "../../support/harness.ts";
import { eventually, launchBrowser } from "../support/browser.ts";
import { showsChunk, videoIsAt } from "../support/reading.ts";
import { openReview } from "../support/review-page.ts";
import { compared, demoRun, REWORDED } from "../support/sample-runs.ts";

describeTier("the scene view's video", ["chromium", "ffmpeg"], () => {
  const place = { scene: "dock" };
  let browser: Browser;
  let video: string;
  let folder: string;
  before(async () => {
    browser = await launchBrowser();
    video = join(scratchFolder(), "погрузка 1.avi");
    await execa("ffmpeg", ["-f", "lavfi", "-i", "testsrc=d=30:s=160x90:r=5", "-c:v", "mpeg4", video]);
    ({ folder } = await compared(REWORDED, [`--video=${video}`]));
  });
  after(() => browser.close());

  it("is a short clip where the editor cannot play the file, follows the chunk and stops at its end", async () => {
    const page = await openReview(browser, folder, { place });
    await videoIsAt(page, 13);
    assert.equal(await page.locator("video").getAttribute("data-offset"), "10");
    await page.keyboard.press("ArrowRight");
    await showsChunk(page, 0);
    await videoIsAt(page, 0);
    await page.getByLabel("Video time").fill("9.5");
    await page.getByRole("button", { name: "Play" }).click();
    await page.locator(".transport").getByText("10.0 s").waitFor();
    await page.getByRole("button", { name: "Play" }).waitFor();
  });

  it("is stills where a clip does not play either", async () => {
    const footage = async (input) => {
      const made = await footageCalls.footage({ ...input, trusted: true });
      return made.form === "stills" ? made : { form: input.from, url: `file:///no-such-${input.from}.mp4`, offset: 0 };
    };
    const page = await openReview(browser, folder, { place, answers: { footage } });
    await eventually(async () =>
      assert.ok(
        await page.getByAltText("The frame at 12.0 s").evaluate((image: HTMLImageElement) => image.naturalWidth),
      ),
    );
  });

  it("says what is needed where ffmpeg may not run", async () => {
    const page = await openReview(browser, folder, { place, trusted: false });
    await page.getByText("The editor cannot play this video. Trust this workspace").waitFor();
  });

  it("plays an H.264 file itself when ffmpeg is not installed", async () => {
    const demo = await demoRun();
    const path = process.env.PATH;
    process.env.PATH = scratchFolder();
    try {
      await videoIsAt(await openReview(browser, demo.folder, { place: { scene: "warehouse" } }), 43);
      const page = await openReview(browser, folder, { place });
      await page.getByText("The editor cannot play this video. Install ffmpeg").waitFor();
    } finally {
      process.env.PATH = path;
    }
  });

  it("has a thumbnail of each frame that HYP saw, linked to its log line", async () => {
    const lines: number[] = [];
    const answers = { openLogLine: ({ line }) => void lines.push(line) };
    const page = await openReview(browser, (await demoRun()).folder, { place: { scene: "warehouse" }, answers });
    await page.getByRole("button", { name: "Frames seen" }).click();
    const frames = page.getByRole("list", { name: "HYP's frames" });
    await frames.getByRole("img").nth(2).click();
    await videoIsAt(page, 48.3);
    for (const link of await frames.locator(".link").all()) await link.click();
    await eventually(() => assert.equal(new Set(lines).size, 3));
  });
});

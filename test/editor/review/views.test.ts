import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Browser, Page } from "playwright-core";
import { reviewCalls } from "../../../src/editor/review/engine-calls.ts";
import { repositoryWith } from "../../change/repository.ts";
import { FRAMES, folderWithVideos, review, SimulatorTarget } from "../../review/support.ts";
import { describeTier, describeWithData, scratchFolder } from "../../support/harness.ts";
import { copyOfConformance, referenceRun } from "../../support/runs.ts";
import { assertAccessible, eventually, launchBrowser } from "../support/browser.ts";
import { rowOf, showsChunk, unfoldAll } from "../support/reading.ts";
import { openReview } from "../support/review-page.ts";
import { compared, demoRun, REWORDED, reportOf, scriptAt } from "../support/sample-runs.ts";

describeTier("the report and scene views", ["chromium"], () => {
  let browser: Browser;
  before(async () => {
    browser = await launchBrowser();
  });
  afterEach(() => Promise.all(browser.contexts().map((context) => context.close())));
  after(() => browser.close());

  async function openExport(folder: string, colorScheme: "light" | "dark" = "light") {
    const path = join(scratchFolder(), "report.html");
    await reviewCalls.exportHtml({ folder, path });
    const page = await browser.newPage({ colorScheme });
    await page.goto(pathToFileURL(path).href);
    return page;
  }

  for (const [theme, width] of [
    ["light", 1100],
    ["dark", 480],
  ] as const) {
    it(`pass axe, fit the width and give each chart a table (${theme}, ${width} px)`, async () => {
      const page = await openReview(browser, (await demoRun()).folder, { theme, width });
      const check = async () => {
        await unfoldAll(page);
        await assertAccessible(page);
        assert.equal(await page.evaluate("document.documentElement.scrollWidth"), width);
      };
      await check();
      assert.equal(await page.locator("section:has(canvas)").count(), 4);
      assert.equal(await page.locator("section:has(canvas):not(:has(table))").count(), 0);
      await page.getByRole("button", { name: "warehouse", exact: true }).click();
      await showsChunk(page, 4);
      await page.getByRole("checkbox", { name: "Show GT" }).click();
      await check();
    });
  }

  it("work by keyboard alone, and come back to where the reader was", async () => {
    const page = await openReview(browser, (await demoRun()).folder);
    const focused = () => page.evaluate(() => document.activeElement?.textContent);
    for (let tabs = 0; tabs < 20 && (await focused()) !== "warehouse"; tabs++) await page.keyboard.press("Tab");
    await page.keyboard.press("Enter");
    await showsChunk(page, 4);
    await page.keyboard.press("ArrowRight");
    await page.getByText("2 of 24").waitFor();
    await page.keyboard.press("End");
    await page.getByText("24 of 24").waitFor();
    await page.keyboard.press("Escape");
    await page.locator(".report").waitFor();
    assert.equal(await focused(), "warehouse");
  });

  it("order, filter and pick chunks, and keep the place over a reload", async () => {
    const page = await openReview(browser, (await demoRun()).folder, { place: { scene: "warehouse" } });
    await page.getByLabel("Order").selectOption("time");
    await showsChunk(page, 0);
    await page.getByLabel("Filter").selectOption("Lost critical event (1)");
    await showsChunk(page, 4);
    await page.getByLabel("Filter").selectOption("all");
    const strip = page.locator('.strip [role="slider"]');
    await strip.click({ position: { x: ((await strip.boundingBox())!.width * 12.5) / 24, y: 10 } });
    await showsChunk(page, 12);
    await page.reload();
    await showsChunk(page, 12);
  });

  it("mark missed and invented items in words, and send an overrule for the item chosen", async () => {
    const asked: unknown[] = [];
    const answers = { overrule: (input) => void asked.push(input) };
    const page = await openReview(browser, (await compared(REWORDED)).folder, { place: { scene: "dock" }, answers });
    assert.deepEqual(await rowOf(page, "Captions", "open"), [
      "Matched: E1 open the gate 12-14 s",
      "Missed: E1 open the gate 12-14 s",
    ]);
    assert.deepEqual(await rowOf(page, "Captions", "gesture"), ["Not in GT: E1 gesture 12-14 s"]);
    await page.getByRole("button", { name: "Overrule: E1 gesture" }).click();
    const place = { scene: "dock", id: 1, repeat: 1, arm: "hyp", section: "events" };
    await eventually(() => assert.deepEqual(JSON.parse(JSON.stringify(asked)), [{ ...place, candidate: 0 }]));
  });

  it("give no verdict while a run goes on", async () => {
    const { folder } = await demoRun();
    const overview = async () => ({ ...(await reviewCalls.overview({ folder })), running: true });
    const page = await openReview(browser, folder, { answers: { overview, jobStep: () => "dock: Judging (3/20)" } });
    await page.getByText("dock: Judging (3/20)").waitFor();
    assert.equal(await page.locator(".verdict").count(), 0);
    assert.equal((await rowOf(page, "Scenes", "warehouse"))[0], "warehouse");
  });

  it("offer to attest an unverified setting unless the run is stale, and name what the verdict leaves out", async () => {
    const { folder } = await demoRun();
    const shown = await reviewCalls.overview({ folder });
    const [setting] = shown.outline!.change!.settings;
    const settings = [
      { ...setting, status: "unverified" },
      { ...setting, name: "OTHER", status: "ignored" },
    ];
    const change = { ...shown.outline!.change, settings, leftOut: ["dev-profile-search"] };
    const outline = { ...shown.outline, change };
    const asked: unknown[] = [];
    const open = (more: object) =>
      openReview(browser, folder, {
        width: 520,
        answers: {
          overview: () => ({ ...shown, outline: { ...outline, ...more } }),
          attest: (input) => asked.push(input),
        },
      });

    const page = await open({});
    assert.match(
      await page.getByRole("region", { name: "Changed settings" }).innerText(),
      /ignored.*left out:\s+dev-profile-search/s,
    );
    await page.getByRole("button", { name: "Attest…" }).click();
    await eventually(() => assert.deepEqual(asked, [{ name: setting!.name }]));
    await assertAccessible(page);
    assert.equal(await (await open({ stale: [".env changed."] })).getByRole("button", { name: "Attest…" }).count(), 0);
    await (await open({ status: "failed", caveat: "The run failed. The server exited." }))
      .getByText("The run failed. The server exited.")
      .waitFor();
  });

  it("hold every group and repeat in the exported page", async () => {
    const env = (a: number, b: number) => ({ "p/a/.env": `${FRAMES}=${a}\n`, "p/b/.env": `${FRAMES}=${b}\n` });
    const cwd = folderWithVideos({ dock: 2 }, repositoryWith(env(20, 20), env(19, 1)));
    const { folder, group } = await review({ cwd, set: [], repeats: 2, target: new SimulatorTarget() });
    const page = await openExport(folder);
    const [other, frames] = group === 1 ? ["2. b", "HYP 1,"] : ["1. a", "HYP 19,"];
    await page.getByRole("button", { name: other }).click();
    await page.getByText(`show group ${3 - group} of 2`).waitFor();
    await page.getByRole("button", { name: "dock", exact: true }).click();
    await page.getByLabel("Repeat", { exact: true }).selectOption("2");
    await page.getByText(/^Repeat 2: /).waitFor();
    await page.getByText(frames).waitFor();
  });

  it("say so when a folder holds scores but no captions", async () => {
    const run = referenceRun({ chunks: 4 });
    await reportOf(["table", "--results-root", join(run.path, ".."), "--desc", run.name]);
    for (const part of ["captions", "judge/scene-00/raw"]) rmSync(join(run.path, part), { recursive: true });
    const page = await openReview(browser, run.path, { place: { scene: "scene-00" } });
    await page.getByText("are not in this results folder").waitFor();
  });

  it("show hostile captions as text, in the editor's view and in the exported page", async () => {
    const hostile = `<img src=x onerror=document.title=1><script>document.title=1</script> [go](command:workbench.action.quit) **b** =1+1`;
    const structured = scriptAt(0, { events: [[2, 4, `E1 open ${hostile}`]], critical: [["fall", 3, "E1"]] }).replace(
      "Seen beside the rack.",
      hostile,
    );
    const captions = {
      gt: [structured, "A worker walks."],
      ref: [structured, "A worker walks."],
      hyp: [scriptAt(0), `A dog. ${hostile}`],
    };
    const { folder } = await compared(captions, ["--scene=<i>dock"]);
    const staysText = async (page: Page) => {
      await unfoldAll(page);
      assert.match(await page.locator("main").innerText(), /<img src=x onerror=document.title=1>/);
      assert.equal(await page.locator("main :is(img, script, a, strong), h1 i").count(), 0);
      assert.notEqual(await page.title(), "1");
    };
    for (const page of [await openReview(browser, folder), await openExport(folder)]) {
      await page.locator(".findings").first().waitFor();
      await staysText(page);
      await page.getByRole("button", { name: "<i>dock", exact: true }).click();
      await showsChunk(page, 0);
      await staysText(page);
      await page.keyboard.press("j");
      await showsChunk(page, 1);
      await staysText(page);
      // The aligned captions are read without their tags; those as written keep every character.
      assert.ok((await page.getByRole("table", { name: "Captions as written" }).innerText()).includes(hostile));
    }
  });

  for (const scheme of ["light", "dark"] as const) {
    it(`are the exported page too, with its own colours and nothing that needs the editor (${scheme})`, async () => {
      const page = await openExport((await demoRun()).folder, scheme);
      assert.equal(await page.locator("h1").textContent(), "Worse");
      const background = await page.evaluate("getComputedStyle(document.body).backgroundColor");
      assert.equal(background, scheme === "light" ? "rgb(255, 255, 255)" : "rgb(31, 31, 31)");
      await page.getByRole("button", { name: "warehouse, 40-50 s" }).click();
      await page.getByText("none inside the event").waitFor();
      assert.equal(await page.getByRole("button", { name: /Overrule|text diff|log line/ }).count(), 0);
      await assertAccessible(page);
    });
  }

  describeWithData("on the reference's results", () => {
    it("give its F1 breakdown, frame counts and baseline table", async () => {
      const root = copyOfConformance("results");
      const page = await openReview(browser, join(root, "candidate"), { baseline: join(root, "control") });
      await unfoldAll(page);
      assert.deepEqual((await rowOf(page, "F1 breakdown", "Critical")).slice(1, 4), ["31", "0.8076", "0.6286"]);
      assert.match((await rowOf(page, "Baseline", "warehouse"))[1]!, / → 0\.6413$/);
      await page.getByText(/counts cover (\d+) of \1 chunks, in unknown order/).waitFor();
    });
  });
});

import assert from "node:assert/strict";
import { appendFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type { Frame } from "playwright-core";
import { createDemoRepository, DEMO_ENV_FILE } from "../../../src/review/demo/repository.ts";
import { gitIn } from "../../change/repository.ts";
import { describeTier, scratchFolder } from "../../support/harness.ts";
import { assertAccessible, eventually } from "../support/browser.ts";
import { EDITOR_PROGRAMS, type RealEditor, startEditor } from "../support/code-server.ts";
import { rowOf, showsChunk, videoIsAt } from "../support/reading.ts";
import type { Workbench } from "../support/workbench.ts";

// One reviewer's visit: each test goes on from the one before.
describeTier("the demo PR in a real editor", EDITOR_PROGRAMS, function () {
  this.timeout(180_000);
  let editor: RealEditor;
  let window: Workbench;
  let repository: string;
  let view: Frame;
  const root = join(scratchFolder(), "мои runs");
  before(async () => {
    repository = await createDemoRepository("frame-selection");
    const settings = {
      "captionReview.judge.kind": "offline",
      "captionReview.resultsRoot": root,
    };
    editor = await startEditor({ settings });
    window = await editor.open(repository);
  });
  after(() => editor?.stop());

  it("goes from the CodeLens, through the plan, to the report beside the diff", async () => {
    await window.openFile("rtvi-vlm.env");
    await window.codeLens("Review this change").dblclick();
    const plan = await window.confirm("Start");
    assert.match(plan, /CHOOSE_FSELECT: false → true/);
    assert.match(plan, /nothing to any outside host/);
    view = await window.view("h1 .verdict-worse");
    assert.match(await view.locator(".headline").innerText(), /^The new config misses 1 of 3 incidents .* time /);
    await view.getByText("judged by the offline judge").waitFor();
    await window.page
      .locator(".editor-group-container")
      .first()
      .locator(".tab.active", { hasText: "rtvi-vlm.env (REF ↔ HYP)" })
      .waitFor();
  });

  it("shows the verdict on the diff, in the status bar, in Problems and in Source Control", async () => {
    await window.page.locator(".monaco-diff-editor .codelens-decoration a", { hasText: "Worse" }).waitFor();
    await window.page.locator(".statusbar-item", { hasText: "Captions: Worse" }).waitFor();
    await window.page.locator('.statusbar-item[aria-label*="Errors: 1"]').waitFor();
    await window.page.locator('.activitybar [aria-label^="Source Control"]').first().click();
    await window.page.locator(".sidebar .scm-view").first().hover();
    await window.page.locator('.sidebar [aria-label="Review This Change"]').first().waitFor({ state: "attached" });
  });

  it("finds the lost critical event, its frames and the video one click from the report", async () => {
    await view.locator(".deltas .link").first().click();
    await showsChunk(view, 4);
    const explanation = await view.locator(".lost-events li").first().innerText();
    assert.match(
      explanation,
      /^Critical\. HYP missed .*fall.* at 42-44 s\. It saw 3 frames \(41\.7, 45\.0, 48\.3\), none inside the event; REF saw \d inside it/,
    );
    const [ref, hyp] = await rowOf(view, "Captions", "falls to the ground");
    assert.match(`${ref} | ${hyp}`, /^Matched: fall.* \| Missed: fall/);
    await videoIsAt(view, 43);
    await assertAccessible(view);
  });

  it("opens the log line, the text diff and the setting with one more click", async () => {
    const group = window.page.locator(".editor-group-container").first();
    await view.getByRole("button", { name: "HYP's log line" }).click();
    await group.locator(".tab.active", { hasText: "hyp_warehouse.log" }).waitFor();
    await eventually(async () => {
      const top = await group
        .locator(".view-overlays > div:has(.selected-text)")
        .first()
        .evaluate((line) => line.style.top);
      const line = await group
        .locator(`.view-line[style*="top:${top}"], .view-line[style*="top: ${top}"]`)
        .textContent();
      assert.match(line!, /EOS\sOF-only\s->\s3\sframe/);
    });
    await view.getByRole("button", { name: "Open as text diff" }).click();
    await group.locator(".tab.active", { hasText: "warehouse, chunk 4" }).waitFor();
    await group.locator(".view-line", { hasText: "ENTITIES" }).first().waitFor();
    await view.locator(".scene").getByRole("button", { name: "CHOOSE_FSELECT" }).click();
    await group.locator(".tab.active", { hasText: "rtvi-vlm.env (REF ↔ HYP)" }).waitFor();
  });

  it("comes back to the same chunk after a reload", async () => {
    await window.reload();
    view = await window.view('article[data-chunk="4"]');
    await videoIsAt(view, 43);
  });

  it("copies the PR comment", async () => {
    await view.locator("nav .link").click();
    await view.getByRole("button", { name: "Copy PR Comment" }).click();
    await eventually(async () =>
      assert.match(await window.page.evaluate(() => navigator.clipboard.readText()), /worse[\s\S]*warehouse/),
    );
  });

  it("marks the verdict stale once the config moves on", async () => {
    appendFileSync(join(repository, DEMO_ENV_FILE), "NVDS_FSELECT_STATIC_FRAME_COUNT=6\n");
    await window.codeLens("Stale, was worse").waitFor();
    await view.getByText("changed after the run").waitFor();
    await window.page.locator('.statusbar-item[aria-label*="No Problems"]').waitFor();
    await view.getByRole("button", { name: "Copy PR Comment" }).click();
    await eventually(async () =>
      assert.match(
        await window.page.evaluate(() => navigator.clipboard.readText()),
        /^## Caption Review: stale, was worse/,
      ),
    );
  });

  it("asks again when the working tree changes between the plan and Start", async () => {
    await view.getByRole("button", { name: "Review again" }).click();
    await window.page.getByRole("button", { name: "Start", exact: true }).waitFor();
    appendFileSync(join(repository, DEMO_ENV_FILE), "VLM_INPUT_HEIGHT=280\n");
    assert.doesNotMatch(await window.confirm("Start"), /VLM_INPUT_HEIGHT/);
    await window.page.locator(".monaco-dialog-box", { hasText: /plan has changed[\s\S]*VLM_INPUT_HEIGHT/ }).waitFor();
    await window.confirm("Cancel");
    assert.equal(readdirSync(root).length, 1);
  });

  it("asks for consent before a change that needs it, and starts nothing without it", async () => {
    appendFileSync(join(repository, DEMO_ENV_FILE), "RTVI_EXTRA_ARGS=--log-level debug\n");
    await view.getByRole("button", { name: "Review again" }).click();
    await window.page.getByRole("button", { name: "Allow and Start" }).waitFor();
    assert.match(await window.confirm("Cancel"), /This needs your consent:\s+• .*RTVI_EXTRA_ARGS/);
    await window.showRuns();
    await window.treeRow("worse").waitFor();
    assert.equal(await window.page.locator(".sidebar .monaco-list-row").count(), 1);
  });

  it("captures the harmless PR as one stage, and resumes that run to a pass", async () => {
    await window.command("View: Close All Editors");
    gitIn(repository, "checkout", "--force", "smaller-frames");
    await window.command("Caption Review: Capture REF and HYP");
    assert.match(await window.confirm("Start"), /VLM_INPUT_WIDTH: 608 → 532/);
    view = await window.view('h1:has-text("Captured, not judged")');
    await window.treeRow(/smaller-frames.*captured, not judged/).waitFor();
    await view.getByText('Go on with "Resume Run"').waitFor();
    await view.getByRole("button", { name: "Copy PR Comment" }).click();
    await eventually(async () =>
      assert.match(
        await window.page.evaluate(() => navigator.clipboard.readText()),
        /with \\?-\\?-resume|with `--resume/,
      ),
    );
    await view.getByRole("button", { name: "Resume Run" }).click();
    await window.confirm("Start");
    await view.locator("h1 .verdict-unchanged").waitFor();
    await window.codeLens("Unchanged").waitFor();
  });
});

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { FRAMES_VARIABLE } from "../../../src/change/names.ts";
import { createDemoRepository, DEMO_ENV_FILE, DEMO_PULL_REQUESTS } from "../../../src/review/demo/repository.ts";
import { describeTier, scratchFolder } from "../../support/harness.ts";
import { assertAccessible, eventually } from "../support/browser.ts";
import { EDITOR_PROGRAMS, type RealEditor, startEditor } from "../support/code-server.ts";
import type { Workbench } from "../support/workbench.ts";

// One author's visit: each test goes on from the one before.
describeTier("finding the cause and tuning in a real editor", EDITOR_PROGRAMS, function () {
  this.timeout(240_000);
  const { branch, env } = DEMO_PULL_REQUESTS.several;
  let editor: RealEditor;
  let window: Workbench;
  let repository: string;
  const config = () => readFileSync(join(repository, DEMO_ENV_FILE), "utf8");
  const lens = (hasText) => window.page.locator(".codelens-decoration a", { hasText });
  before(async () => {
    repository = await createDemoRepository(branch);
    editor = await startEditor({
      settings: { "captionReview.judge.kind": "offline", "captionReview.resultsRoot": scratchFolder() },
    });
    window = await editor.open(repository);
  });
  after(() => editor?.stop());

  it("goes from a worse PR to its guilty line, with clicks alone", async () => {
    await window.page.locator(".statusbar-item", { hasText: "Review Captions" }).click();
    await window.confirm("Start");
    const view = await window.view("h1 .verdict-worse");
    await view.getByRole("button", { name: "Find the Cause" }).click();
    assert.match(
      await window.confirm("Start"),
      /Tries alone: VLM_INPUT_WIDTH with VLM_INPUT_HEIGHT.*First round: \d+ chunks, 5 server starts/s,
    );
    await view.getByText(`The loss comes from ${FRAMES_VARIABLE}.`).waitFor({ timeout: 120_000 });
    await lens(/Guilty \(score -0\.\d+\)$/).waitFor();
    await lens("No loss found").first().waitFor();
    await window.page.locator('.statusbar-item[aria-label*="Errors: 1"]').waitFor();
    await assertAccessible(view);
  });

  it("reverts that line alone, and passes what is left", async () => {
    await (await window.view("h1 .verdict-worse")).getByRole("button", { name: "Revert the Guilty Lines" }).click();
    assert.doesNotMatch(await window.confirm("Start"), /CHUNK/);
    await window.view("h1 .verdict-unchanged");
    assert.equal(config(), env.replace("CHUNK=4", "CHUNK=20"));
  });

  it("takes the revert back with Undo", async () => {
    await window.page.locator(".editor.modified .view-line:visible", { hasText: "CHUNK=20" }).click();
    await window.page.keyboard.press("Control+Z");
    await window.page.keyboard.press("Control+S");
    await eventually(async () => assert.equal(config(), env));
  });

  it("tunes the setting from its line, opens a candidate and applies the winner", async () => {
    await lens("Tune Settings").first().click();
    await window.answer("Tune Settings", `${FRAMES_VARIABLE}=2,4,16`);
    assert.match(await window.confirm("Start"), /First round: 3 candidates/);
    const view = await window.view(".tuning");
    await view.getByText(`The cheapest candidate that passes is ${FRAMES_VARIABLE}=16`).waitFor({ timeout: 120_000 });
    await view.locator("canvas").waitFor();
    await assertAccessible(view);

    await view.locator("vscode-button", { hasText: "Apply" }).click();
    await eventually(async () => assert.equal(config(), env.replace("CHUNK=4", "CHUNK=16")));
    await view.getByRole("button", { name: "loses" }).first().click();
    await window.page.locator(".tab.active", { hasText: "Review: candidate-1" }).waitFor();
  });
});

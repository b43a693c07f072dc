import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { killHalfway, type Pair, responsesIn, startPair } from "../../charxiv/chart-servers.ts";
import { describeTier, projectRoot, scratchFolder } from "../../support/harness.ts";
import { type MockReply, startModelMock } from "../../support/model-mock.ts";
import { assertAccessible, eventually } from "../support/browser.ts";
import { EDITOR_PROGRAMS, type RealEditor, startEditor } from "../support/code-server.ts";

describeTier("the chart check in a real editor", EDITOR_PROGRAMS, function () {
  this.timeout(180_000);
  const [root, workspace] = [scratchFolder(), scratchFolder()];
  let pair: Pair;
  let editor: RealEditor;
  before(async () => {
    pair = await startPair();
    const settings = {
      "captionReview.resultsRoot": root,
      "captionReview.charxivData": join(workspace, "moved"),
      "captionReview.judge.kind": "offline",
      "captionReview.servers.ref": pair.urls.ref,
      "captionReview.servers.hyp": pair.urls.hyp,
    };
    editor = await startEditor({ settings });
  });
  after(() => Promise.all([editor?.stop(), pair.stop()]));

  it("finishes a pair that was killed halfway, and opens each broken answer beside its chart, and takes other charts for a moved folder", async () => {
    assert.ok((await killHalfway(pair, root, workspace)) < 400);
    const window = await editor.open(workspace);
    await window.showRuns();
    await window.treeRow(/Charts: .*stopped/).click();
    await (await window.view(".notice")).getByRole("button", { name: "Retry" }).click();
    await window.page
      .locator(".monaco-dialog-box", { hasText: "200 questions" })
      .getByRole("button", { name: "Start" })
      .click();

    const view = await window.view(".chart-answer img");
    assert.deepEqual([readdirSync(root).length, responsesIn(root)], [1, 400]);
    assert.match(await view.locator("h1").innerText(), /^Worse\s+Descriptive [\d.]+ → [\d.]+, reasoning/);
    const list = view.getByRole("listbox", { name: "Answers" });
    await list.press("End");
    const figure = (await list.inputValue()).split("_")[0];
    const image = view.getByRole("img", { name: `Figure ${figure}` });
    await eventually(async () =>
      assert.equal(await image.evaluate((node: HTMLImageElement) => node.naturalWidth), 800),
    );
    assert.match(await view.locator(".chart-answer dl").innerText(), /REF\s+right.*HYP\s+wrong/s);
    await view.getByRole("button", { name: "Descriptive by group" }).click();
    await view.getByRole("table", { name: "Descriptive by subject" }).waitFor();
    await assertAccessible(view);
    await window.treeRow(/Charts: .*worse/).waitFor();

    await window.command("Caption Review: Check Chart Reading");
    await window.pick("This change");
    await window.pick("A fifth");
    assert.match(await window.confirm("Choose a Folder..."), /charts are not at/);
    await window.answer("CharXiv's folder", `${join(projectRoot, "media/charts")}/`);
    assert.match(await window.confirm("Cancel"), /40 questions from .*charts/);
  });

  it("gives the cause, a range and Retry when the server fails halfway, and again when replies are cut off", async () => {
    const choices = [{ message: { content: "Let me look at the chart first. The" }, finish_reason: "length" }];
    let later: MockReply = { status: 401 };
    const mock = await startModelMock({ reply: (_, index) => (index < 100 ? "1" : later) });
    const window = await editor.open(scratchFolder());
    const retryWith = async (reply: MockReply) => {
      later = reply;
      await view.getByRole("button", { name: "Retry" }).click();
      await window.answer("API key", "");
      await window.confirm("Start");
    };
    await window.command("Caption Review: Check Chart Reading");
    await window.pick("model");
    for (const [title, text] of Object.entries({ "API URL": `${mock.url}/v1`, Model: "reader", "API key": "" }))
      await window.answer(title, text);
    await window.pick("The demo charts");
    await window.confirm("Start");
    const view = await window.view('.notice:has-text("401")');
    assert.match(await view.locator("h1").innerText(), /^Stopped.* [\d.]+–[\d.]+/s);

    await retryWith({ status: 200, body: JSON.stringify({ choices }) });
    await view.locator(".notice", { hasText: "cut off" }).waitFor();
    assert.match(await view.locator("h1").innerText(), /[\d.]+–[\d.]+/);

    await retryWith("Not Applicable");
    await view.locator(".notice", { hasText: "cut off" }).waitFor({ state: "detached" });
    await view.getByRole("table").first().waitFor();
    assert.doesNotMatch(await view.locator("main").innerText(), /Stopped|401|cut off/);
    await mock.close();
  });
});

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { killHalfway, type Pair, responsesIn, startPair } from "../../charxiv/chart-servers.ts";
import { describeTier, projectRoot, scratchFolder } from "../../support/harness.ts";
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
});

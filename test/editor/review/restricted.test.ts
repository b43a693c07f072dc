import assert from "node:assert/strict";
import { storePath } from "../../../src/platform/locations.ts";
import { describeTier } from "../../support/harness.ts";
import { write } from "../../support/runs.ts";
import { EDITOR_PROGRAMS, type RealEditor, startEditor } from "../support/code-server.ts";
import { videoIsAt } from "../support/reading.ts";
import { demoRun } from "../support/sample-runs.ts";

describeTier("a real editor in Restricted Mode", EDITOR_PROGRAMS, function () {
  this.timeout(180_000);
  let editor: RealEditor;
  after(() => editor?.stop());

  it("opens the run that the demo asks for, with its video, and runs nothing", async () => {
    const { folder, change } = await demoRun();
    write(storePath("open-request"), folder);
    editor = await startEditor({ restricted: true });
    const window = await editor.open(change!.repository!);
    const view = await window.view("h1 .verdict-worse");
    await view.getByRole("button", { name: "CHOOSE_FSELECT" }).click();
    await window.notification("Nothing runs in Restricted Mode").waitFor();
    assert.equal(await window.page.locator(".statusbar-item", { hasText: "Captions" }).count(), 0);
    await view.getByRole("button", { name: "warehouse", exact: true }).click();
    await videoIsAt(view, 43);
  });
});

import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import type { Frame } from "playwright-core";
import { startSimulator } from "../../../src/simulator/simulator.ts";
import { blueprintPullRequest, tagBlueprintImages } from "../../container/blueprint.ts";
import { describeWithEngine } from "../../container/engine.ts";
import { GT_SERVER } from "../../review/support.ts";
import { describeWithData, scratchFolder } from "../../support/harness.ts";
import { assertAccessible, eventually } from "../support/browser.ts";
import { EDITOR_PROGRAMS, type RealEditor, startEditor } from "../support/code-server.ts";
import type { Workbench } from "../support/workbench.ts";

describeWithData("the blueprint's PRs", () => {
  describeWithEngine(
    "in a real editor, with no profile chosen",
    [...EDITOR_PROGRAMS, "docker-compose"],
    function (engine) {
      this.timeout(300_000);
      let editor: RealEditor;
      let truth: Awaited<ReturnType<typeof startSimulator>>;
      before(async () => {
        await tagBlueprintImages(engine());
        truth = await startSimulator(GT_SERVER);
        const settings = {
          "captionReview.base": "base",
          "captionReview.judge.kind": "offline",
          "captionReview.servers.groundTruth": truth.url,
          "captionReview.resultsRoot": scratchFolder(),
        };
        // VSCODE_CLI keeps a login shell from replacing the PATH that has Compose.
        editor = await startEditor({ settings, env: { ...engine().env, VSCODE_CLI: "1" } });
      });
      after(() => Promise.all([editor?.stop(), truth?.stop()]));

      let window: Workbench;
      afterEach(() => window.page.close());

      async function startReview(name: string) {
        const cwd = await blueprintPullRequest(name);
        for (const scene of ["cam2", "cam3"]) rmSync(join(cwd, `videos/${scene}.mp4`));
        window = await editor.open(cwd);
        await window.command("Caption Review: Review This Change");
      }
      async function finishedReport() {
        const view = await window.view(".report");
        await view.locator(".title h1").waitFor({ timeout: 240_000 });
        return view;
      }
      const textOf = (view: Frame, section: string) => view.getByRole("region", { name: section }).innerText();

      it("mixedlvs: reads both edits, and finds the summariser's captions worse", async () => {
        await startReview("mixedlvs");
        assert.match(await window.confirm("Start"), /CACHE_GB: 1 → 0.*20 → 2.*Group 1: .*Group 2: /s);
        const view = await finishedReport();
        assert.match(await view.locator("h1").innerText(), /Worse/);
        assert.match(
          await textOf(view, "Groups"),
          /1\. dev-profile-lvs, agent.*Unchanged.*2\. .*lvs_video_understanding.*Worse/s,
        );
        assert.match(await textOf(view, "Changed settings"), /CACHE_GB.*20 → 2/s);
        await window.codeLens("Worse").waitFor();
        await assertAccessible(view);

        await view.getByRole("button", { name: "1. dev-profile-lvs, agent" }).click();
        await view.getByText("show group 1 of 2").waitFor();
        assert.doesNotMatch(await textOf(view, "Changed settings"), /20 → 2/);
        assert.match(await view.locator("h1").innerText(), /Worse/);

        await window.showRuns();
        await window.treeRow("worse").locator(".monaco-tl-twistie").click();
        await window.treeRow("lvs_video_understanding").click();
        await view.getByText("show group 2 of 2").waitFor();
      });

      it("1558: reviews the new image, after consent", async () => {
        await startReview("1558");
        assert.match(
          await window.confirm("Allow and Start"),
          /needs your consent:\s+• VSS_RT_VLM_TAG changes the image/,
        );
        const view = await finishedReport();
        assert.match(await view.locator("h1").innerText(), /Unchanged/);
        assert.match(await textOf(view, "Groups"), /Unchanged\s+VSS_RT_VLM_TAG.*Unchanged\s+image\.tag/s);
        assert.match(await textOf(view, "Changed settings"), /→ .*3\.3\.0-26\.07\.4\s+applied/);
      });

      it("1279: marks the line that it cannot read, until the reviewer attests it", async () => {
        await startReview("1279");
        const view = await finishedReport();
        assert.match(
          await view.locator("body").innerText(),
          /Inconclusive.*"Review a Setting" \(RTVI_VLM_MAX_MODEL_LEN=18000\)/s,
        );
        await window.codeLens("This line: not tested").waitFor();
        await assertAccessible(view);
        await view.getByRole("button", { name: "Test it…" }).click();
        assert.match(await window.confirm("Cancel"), /MAX_MODEL_LEN: 20480 → 18000/);

        await view.getByRole("button", { name: "Attest…" }).click();
        assert.match(await window.confirm("Attest"), /dev-profile\.sh:5/);
        await window.codeLens("This line: attested").waitFor();
        await eventually(async () =>
          assert.match(await view.locator("header").innerText(), /reviewer vouches.*dev-profile\.sh:5/),
        );
        assert.doesNotMatch(await view.locator("h1").innerText(), /Inconclusive/);
      });

      it("unrelated: has nothing to review, and asks nothing", async () => {
        await startReview("unrelated");
        assert.equal(await (await finishedReport()).locator("h1").innerText(), "Nothing to review");
        await window.showRuns();
        await window.treeRow("nothing to review").waitFor();
      });
    },
  );
});

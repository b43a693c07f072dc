import assert from "node:assert/strict";
import { scriptedVideo } from "../../../src/simulator/video.ts";
import { repositoryWith } from "../../change/repository.ts";
import { describeWithEngine } from "../../container/engine.ts";
import { GT_SERVER } from "../../review/support.ts";
import { useSimulators } from "../../simulator/client.ts";
import { findProgram, scratchFolder } from "../../support/harness.ts";
import { type ModelMock, startModelMock } from "../../support/model-mock.ts";
import { write } from "../../support/runs.ts";
import { EDITOR_PROGRAMS, type RealEditor, startEditor } from "../support/code-server.ts";
import { rowOf, showsChunk } from "../support/reading.ts";

describeWithEngine("a review through every real part", [...EDITOR_PROGRAMS, "claude"], function (engine) {
  this.timeout(240_000);
  const serve = useSimulators();
  let editor: RealEditor;
  let mock: ModelMock;
  after(() => Promise.all([editor?.stop(), mock?.close()]));

  it("captures in a container, judges through the claude CLI, and shows both captions in the installed extension", async () => {
    const { name } = await engine().devContainer();
    mock = await startModelMock();
    const videos = scratchFolder();
    write(`${videos}/yard.mp4`, scriptedVideo({ seconds: 20, incidents: [{ type: "fall", start: 12, end: 14 }] }));
    const repository = repositoryWith({ ".env": "CHOOSE_FSELECT=false\n" }, { ".env": "CHOOSE_FSELECT=true\n" });
    const settings = {
      "captionReview.container.name": name,
      "captionReview.servers.groundTruth": [(await serve(GT_SERVER)).url, (await serve(GT_SERVER)).url],
      "captionReview.docker.hosts": [engine().env.DOCKER_HOST],
      "captionReview.videos": videos,
      "captionReview.resultsRoot": scratchFolder(),
    };
    editor = await startEditor({
      settings,
      env: {
        ...engine().env,
        ...mock.claudeEnv(),
        CAPTION_REVIEW_CLAUDE: findProgram("claude")!,
      },
    });
    const window = await editor.open(repository);

    await window.command("Caption Review: Review This Change");
    const plan = await window.confirm("Start");
    assert.ok(plan.includes(name) && plan.includes("Judge: claude-opus-4-8"), plan);
    assert.ok(plan.includes("the 2 servers at") && plan.includes(` at ${engine().env.DOCKER_HOST}`), plan);
    const view = await window.view('.basis:has-text("judged by claude-opus-4-8")');
    assert.ok(
      mock.requests.length > 0 && mock.requests.every(({ headers }) => headers["user-agent"]?.startsWith("claude-cli")),
    );

    await view.getByRole("button", { name: "yard", exact: true }).click();
    await showsChunk(view, 1);
    await view.getByRole("button", { name: "Captions as written" }).click();
    const [ref, hyp] = await rowOf(view, "Captions as written", "## TIMELINE");
    assert.match(ref!, /## CRITICAL_EVENTS\s+- type: fall/);
    assert.match(hyp!, /## CRITICAL_EVENTS\s+none/);
  });
});

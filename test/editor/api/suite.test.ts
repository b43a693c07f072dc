import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { describeTier, projectRoot } from "../../support/harness.ts";
import { EDITOR_PROGRAMS, type RealEditor, startEditor } from "../support/code-server.ts";
import { eventually } from "../support/eventually.ts";
import { prepareSuite } from "./prepare.ts";

describeTier("the suite on the editor's API", EDITOR_PROGRAMS, function () {
  this.timeout(240_000);
  let editor: RealEditor;
  after(() => editor?.stop());

  it("passes in code-server", async () => {
    const { suite, env, repository, results } = await prepareSuite();
    editor = await startEditor({ env });
    const remote = (path: string) => `vscode-remote://${editor.host}${path}`;
    const payload = [
      ["extensionDevelopmentPath", remote(projectRoot)],
      ["extensionTestsPath", remote(suite)],
    ];
    await editor.open(repository, { payload: JSON.stringify(payload) });
    const outcomes = await eventually(() => JSON.parse(readFileSync(results, "utf8")), 200_000);
    assert.deepEqual(
      outcomes.filter(({ error }) => error),
      [],
    );
    assert.equal(outcomes.length, 5);
  });
});

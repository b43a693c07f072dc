import assert from "node:assert/strict";
import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { describeTier, scratchFolder } from "../support/harness.ts";
import { filesUnder } from "../support/runs.ts";
import { installedExtension } from "./support/code-server.ts";

describeTier("the installed VSIX", ["code-server"], function () {
  this.timeout(180_000);

  it("is under 10 MB, and runs the demo with no node_modules beside it", async () => {
    const { vsix, extensions } = await installedExtension();
    assert.ok(statSync(vsix).size < 10e6, `${statSync(vsix).size} bytes`);
    const files = filesUnder(extensions);
    assert.deepEqual(
      files.filter((path) => /node_modules|\.node$|\.tsx?$/.test(path)),
      [],
    );
    const cli = files.find((path) => path.endsWith("cli.js"))!;
    assert.ok(existsSync(join(cli, "../../schemas/caption-review.schema.json")));
    assert.ok(existsSync(join(cli, "../../docs/kubernetes.md")), "messages name this page");
    const args = [cli, "demo", "--harmless", "--no-open", "--json", "--results-root", scratchFolder()];
    const { stdout } = await execa(process.execPath, args, { cwd: scratchFolder() });
    assert.equal(JSON.parse(stdout).verdict, "unchanged");
  });
});

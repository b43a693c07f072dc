import assert from "node:assert/strict";
import { existsSync, mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { version } from "../../package.json";
import { projectRoot, scratchFolder } from "../support/harness.ts";
import { captionFileOf, write } from "../support/runs.ts";

describe("the CLI from npm pack", function () {
  this.timeout(180_000);

  it("runs demo and compare outside the checkout, in a path with spaces and non-Latin letters", async () => {
    const folder = join(scratchFolder(), "мои проекты 字幕");
    mkdirSync(folder);
    await execa("npm", ["pack", "--ignore-scripts", "--pack-destination", folder], { cwd: projectRoot });
    write(join(folder, "package.json"), "{}");
    await execa("npm", ["install", "--offline", `./${readdirSync(folder).find((name) => name.endsWith(".tgz"))}`], {
      cwd: folder,
    });
    assert.equal((await execa("caption-review", ["--version"], { cwd: folder, preferLocal: true })).stdout, version);
    assert.ok(existsSync(join(folder, "node_modules/caption-review/docs/kubernetes.md")), "messages name this page");
    const verdict = async (...args: string[]) => {
      const options = { cwd: folder, preferLocal: true, env: { CAPTION_REVIEW_HOME: join(folder, "хранилище") } };
      return JSON.parse((await execa("caption-review", [...args, "--json"], options)).stdout).verdict;
    };
    assert.equal(await verdict("demo", "--no-open"), "worse");
    const file = write(join(folder, "подписи 1.txt"), captionFileOf(["A worker lifts a box."]));
    assert.equal(
      await verdict("compare", "--gt", file, "--ref", file, "--hyp", file, "--judge", "offline"),
      "unchanged",
    );
  });
});

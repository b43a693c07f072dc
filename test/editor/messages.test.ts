import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { FLAG_SETTINGS, inEditorTerms } from "../../src/editor/flag-settings.ts";
import { cli, projectRoot } from "../support/harness.ts";

describe("the CLI's flags in the editor", () => {
  it("each exist, and stand for a declared setting", async () => {
    const { properties } = JSON.parse(readFileSync(join(projectRoot, "package.json"), "utf8")).contributes
      .configuration;
    const help = String((await cli(["run", "--help"])).stdout);
    for (const [flag, setting] of Object.entries(FLAG_SETTINGS)) {
      assert.ok(help.includes(`--${flag} <`), flag);
      assert.ok(`captionReview.${setting}` in properties, setting);
    }
  });

  it("are named as settings in advice, and left alone in paths", () => {
    assert.equal(
      inEditorTerms("No videos in /data/DEDUP_DIR. Set DEDUP_DIR, or use --judge-url or --repeats."),
      "No videos in /data/DEDUP_DIR. Set captionReview.videos, or use captionReview.judge.url or --repeats.",
    );
  });
});

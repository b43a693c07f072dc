import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createDemoRepository, DEMO_PULL_REQUESTS } from "../../src/review/demo/repository.ts";
import { cli, scratchFolder } from "../support/harness.ts";

describe("a chart check of a reviewed change", () => {
  const root = scratchFolder();
  let cwd: string;
  const run = (...args: string[]) => cli([...args, "--results-root", root], { cwd });
  const json = async (...args: string[]) => JSON.parse(String((await run(...args, "--json")).stdout));
  const charts = ["charxiv", "run", "--data", "demo", "--judge", "offline"];
  const smaller = ["--set", "vlm_input_width=480", "--set", "vlm_input_height=224"];
  before(async () => {
    cwd = await createDemoRepository(DEMO_PULL_REQUESTS.harmless.branch);
  });

  it("joins that review's report and PR comment, and a smaller check does not replace it", async () => {
    const review = await json("run", "dock", "--judge", "offline", "--desc", "smaller", ...smaller);
    const check = await json(...charts, ...smaller);
    assert.equal(check.verdict, "worse");
    await run(...charts, ...smaller, "--limit", "4");
    const joined = await json("table", "--desc", "smaller");
    assert.deepEqual(
      [joined.charts.folder, joined.charts.subsets[0].delta],
      [check.folder, check.subsets[0].comparison.delta],
    );
    assert.doesNotMatch(joined.verdict, /unchanged|improved/);
    assert.match(readFileSync(join(review.folder, "summary.md"), "utf8"), /CharXiv descriptive: worse/);
    assert.match(
      String((await run("export", "--desc", "smaller", "--format", "comment")).stdout),
      /CharXiv descriptive: worse/,
    );
    assert.match(String((await run(...charts, "--desc", "smaller")).stderr), /reviewed another change/);
  });

  it("gives no pass when every answer is identical and a setting may not have taken effect", async () => {
    const { verdict, subsets, reasons } = await json(...charts, "--base", "HEAD", "--set", "VLM_INPUT_WIDHT=100");
    assert.deepEqual([verdict, subsets[0].comparison.verdict], ["inconclusive", "inconclusive"]);
    assert.match(reasons[0], /VLM_INPUT_WIDHT/);
  });
});

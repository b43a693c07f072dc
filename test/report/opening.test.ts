import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { parseCaption } from "../../src/captions/parse.ts";
import { reportText } from "../../src/commands/results/report-text.ts";
import { excerpts } from "../../src/report/caption-excerpts.ts";
import { pullRequestComment, summaryMarkdown } from "../../src/report/markdown/documents.ts";
import { openRun } from "../../src/report/open-run.ts";
import { openingOf } from "../../src/report/opening.ts";
import type { Report } from "../../src/report/types.ts";
import { writeTables } from "../../src/review/table.ts";
import { reportOf } from "../editor/support/sample-runs.ts";
import { scratchFolder } from "../support/harness.ts";
import { randomScript, referenceRun } from "../support/runs.ts";

const aboveTheFold = (report: Report) => pullRequestComment(report).split("<details>")[0]!;
const reportOn = async (options: Parameters<typeof referenceRun>[0]) => (await openRun(referenceRun(options))).report;
const withoutIncidents = (random: () => number, start: number) => ({ ...randomScript(random, start), critical: [] });

describe("the first screen", () => {
  const DEMOS = {
    "": /^The new config misses 1 of 3 incidents \(fall\) .* describes \d+% of the events \(down from 100%\)\. It takes \d+% less time/,
    "--harmless": /^The new config describes the footage as accurately, .* catches 3 of 3 incidents/,
    "--alerts": /^The new config misses \d+ of 23 incidents \(wave, fall\)/,
  };
  for (const [flag, expected] of Object.entries(DEMOS)) {
    it(`of the demo ${flag} is short, plain and the same everywhere`, async () => {
      const report = await reportOf(["demo", "--no-open", "--results-root", scratchFolder(), ...(flag ? [flag] : [])]);
      const [{ outcome, nextStep, examples }, screen] = [openingOf(report), aboveTheFold(report)];
      assert.match(outcome, expected);
      assert.match(nextStep, flag === "--harmless" ? /^It can be merged/ : /^Do not merge/);
      assert.equal(examples.length, 2);
      for (const text of [screen, summaryMarkdown(report), reportText(report)])
        for (const part of [outcome, nextStep, ...examples.flatMap(({ fault, ref, hyp }) => [fault, ref, hyp])])
          assert.ok(text.includes(part), part);
      assert.doesNotMatch(screen, /composite|F1|R@\d|^\|/m);
      assert.doesNotMatch(pullRequestComment(report), /\b(REF|HYP|GT)\b/);
      assert.match(screen, /Frames: 20 (→ [\d.]+ )?a chunk/);
      // GitHub shows about 110 characters a line.
      const lines = screen.split("\n").reduce((count, line) => count + Math.max(1, Math.ceil(line.length / 110)), 0);
      assert.ok(lines <= 32, `${lines} lines`);
    });
  }

  it("says that footage without incidents cannot show a lost one", async () => {
    const report = await reportOn({ refLoss: 0, hypLoss: 0, script: withoutIncidents });
    assert.deepEqual([report.verdict, report.examples], ["unchanged", []]);
    assert.match(aboveTheFold(report), /\*\*not checked\*\*\. .*this footage has no incidents/);
  });

  it("asks for as much more footage as would settle it, and claims nothing meanwhile", async () => {
    const { outcome, nextStep } = openingOf(await reportOn({ chunks: 12, script: withoutIncidents, seed: 1 }));
    assert.match(outcome, /too little to show a loss|cannot tell that from chance/);
    assert.match(nextStep, /^Add about \d+ minutes of footage/);
  });

  it("sends a loss with several changed settings to explain, and gives a verdict that does not hold no step", async () => {
    const report = await reportOn({ hypLoss: 0.5 });
    const settings = ["A", "B"].map((name) => ({ name, ref: "1", hyp: "2", status: "applied" }));
    const change = { settings, unread: [], leftOut: [], notes: [], notReviewed: [] } as unknown as Report["change"];
    assert.match(openingOf({ ...report, change }).nextStep, /explain/);
    const same = await reportOn({ refLoss: 0, hypLoss: 0 });
    assert.equal(openingOf({ ...same, verdict: "inconclusive", stale: [".env changed."] }).nextStep, "");
    const { outcome, nextStep } = openingOf({ ...same, verdict: "inconclusive", status: "stopped" });
    assert.equal(outcome + nextStep, "");
  });

  it("keeps the sentence that matters of a long caption", () => {
    const filler = Array.from({ length: 30 }, (_, at) => `The rack holds ${at + 2} boxes.`);
    const told = (...last: string[]) => parseCaption([...filler, ...last].join(" "));
    const { ref, hyp } = excerpts(
      { ref: told("A cart rolls by.", "A man falls."), hyp: told() },
      "fall: The man falls",
    );
    assert.match(ref, /… A cart rolls by\. A man falls\.$/);
    assert.ok(hyp.length < 220 && hyp.endsWith("…"));
  });
});

describe("a run of 200 scenes", () => {
  it("shows the worst few and a summary", async () => {
    const run = referenceRun({ scenes: 200, chunks: 3, hypLoss: 0.4 });
    const report = await writeTables(run, { rewrite: true });
    const byLoss = report.scenes.toSorted((a, b) => a.delta.score! - b.delta.score!).map(({ name }) => name);
    const texts = [reportText(report), pullRequestComment(report), readFileSync(run.file("summary.md"), "utf8")];
    for (const [at, text] of texts.entries()) {
      assert.ok(text.split("\n").length < [90, 130, 260][at]!, `${text.split("\n").length} lines`);
      const counts = /Of all 200 scenes, (\d+) did worse.* (\d+) about the same and (\d+) better/.exec(text)!;
      assert.equal(Number(counts[1]) + Number(counts[2]) + Number(counts[3]), 200);
      const hasRow = (name: string) => new RegExp(`^(\\| )?${name} `, "m").test(text);
      assert.deepEqual([hasRow(byLoss[0]!), hasRow(byLoss[100]!)], [true, false]);
    }
  });
});

import assert from "node:assert/strict";
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { judgeRun } from "../../src/checks/captions/judge-run.ts";
import { createOfflineJudge } from "../../src/judge/offline/offline-judge.ts";
import { openRun } from "../../src/report/open-run.ts";
import type { Report } from "../../src/report/types.ts";
import { RunFolder } from "../../src/results/layout.ts";
import { writeTables } from "../../src/review/table.ts";
import { cli, describeWithData, quietJob, sharedData } from "../support/harness.ts";
import { copyOfConformance, filesUnder } from "../support/runs.ts";

/** The same text, with each figure within one unit of the reference's last digit. */
function assertSameFigures(ours: string, theirs: string, places?: number) {
  const figure = /[+-]?\d+(?:\.\d+)?/g;
  assert.equal(ours.replace(figure, "#"), theirs.replace(figure, "#"));
  const mine = ours.match(figure) ?? [];
  for (const [index, expected] of (theirs.match(figure) ?? []).entries()) {
    const digits = places ?? expected.split(".")[1]?.length;
    assert.ok(
      Math.abs(Number(mine[index]) - Number(expected)) <= (digits ? 1.001 * 10 ** -digits : 0),
      `${ours} against ${theirs}`,
    );
  }
}

describeWithData("the reference's results", () => {
  for (const name of ["control", "candidate"]) {
    it(`${name}: every figure in summary.md and the CSV files agrees`, async () => {
      const root = copyOfConformance("results");
      const products = filesUnder(join(root, name)).filter((path) => /\.(csv|md)$/.test(path));
      const expected = new Map(products.map((path) => [path, readFileSync(path, "utf8")]));
      for (const path of products) rmSync(path);
      const env = { RESULTS_ROOT: root, DESC: name, BASELINE: name === "candidate" ? "control" : "" };
      const { exitCode, stdout } = await cli(["table", "--json"], { env });
      assert.deepEqual([exitCode, JSON.parse(stdout).problems], [0, []]);

      assert.equal(expected.size, 7);
      for (const [path, theirs] of expected) {
        const ours = readFileSync(path, "utf8");
        if (path.endsWith("scores.csv")) assertSameFigures(ours, theirs, 4);
        else if (path.endsWith(".csv")) assertSameFigures(ours, theirs);
        else {
          assert.match(ours, /^## Verdict: /);
          // The reference puts the weighted event F1 under the entity columns.
          const tables = theirs.replace(/(\*\*wtd event F1\*\* \|)(.*\*\* \|) \| \| \|/, "$1 | | |$2").trim();
          assertSameFigures(
            ours.slice(ours.indexOf("### Accuracy")).split("\n", tables.split("\n").length).join("\n"),
            tables,
          );
        }
      }
    });
  }

  it("opens without changing a file", async () => {
    const root = copyOfConformance("results");
    const snapshot = () => filesUnder(root).map((path) => [path, /\.\w+$/.test(path) && readFileSync(path, "utf8")]);
    const before = snapshot();
    const { report, chunkDetail } = await openRun(new RunFolder(join(root, "candidate")), { baseline: "control" });
    assert.match(chunkDetail("hospital", 2).lostEvents[0]!.explanation, /HYP missed “medical event/);
    assert.deepEqual([report.verdict, report.total.timeSaved?.toFixed(3)], ["worse", "0.391"]);
    assert.deepEqual(snapshot(), before);
  });
});

const faultRun = (name: string) => new RunFolder(join(copyOfConformance("faults", name, "results"), "run"));
const notAPass = ({ verdict }: Report) => assert.ok(verdict === "worse" || verdict === "inconclusive");

/** HYP's combined score, a problem that must be reported, and whatever else the case is about. */
type Expected = [combined: number | null, problem?: RegExp | null, more?: (report: Report) => unknown];

const FAULTS: Record<string, Expected> = {
  clean: [
    0.98,
    null,
    ({ verdict, total, problems }) => assert.deepEqual([verdict, total.timeSaved, problems], ["unchanged", 0.25, []]),
  ],
  "time-range-hyphen": [0.98, /summary.csv gave HYP 0.7800.*critical-event F1 differs because/],
  "time-clock-format": [0.98],
  "time-unreadable": [0.98, /time could not be checked/],
  "time-tolerance-boundary": [0.98],
  "hallucinated-critical-event": [
    0.98,
    null,
    (report) => {
      assert.deepEqual(
        [report.total.hyp.falseAlarms, report.falseAlarms.length, report.blockingChunks.length],
        [3, 3, 3],
      );
      notAPass(report);
    },
  ],
  "hallucinated-interaction": [
    0.98,
    null,
    async ({ folder, scenes }) => {
      const { chunkDetail } = await openRun(new RunFolder(folder));
      const lists = scenes[0]!.perChunk.map(({ id }) => chunkDetail("dock", id).hyp.interactions);
      assert.equal(lists.filter(({ truth, candidate }) => truth.length === 0 && candidate.length === 1).length, 1);
    },
  ],
  "greedy-matching": [0.98],
  "entities-renumbered": [0.98],
  "entities-same-ids-other-things": [0.78],
  "interaction-reversed": [0.98],
  "bold-keys": [0.98],
  "h3-headings": [0.98],
  "one-line-entries": [0.98],
  crlf: [0.98, null, ({ total }) => assert.equal(total.timeSaved, 0.25)],
  bom: [0.78],
  "invalid-utf8": [0.98],
  "hyp-missing-chunks": [
    0.98,
    /2 of 4/,
    ({ total, verdict }) => assert.deepEqual([total.timeSaved, verdict], [null, "inconclusive"]),
  ],
  "empty-hyp-caption": [0.49, /empty. Check the capture/, ({ total }) => assert.equal(total.hyp.collapsed, 1)],
  "empty-gt-caption": [
    0.98,
    /excluded/,
    ({ total }) => assert.deepEqual([total.chunks, total.ref.combined?.toFixed(4)], [1, "0.9800"]),
  ],
  "truncated-caption": [0.98, /cut off/],
  "duplicate-chunk-id": [null, /duplicate of chunk 7/, notAPass],
  "no-common-chunks": [
    null,
    /0 of 1/,
    ({ total, verdict }) => assert.deepEqual([total.timeSaved, verdict], [null, "inconclusive"]),
  ],
  "judge-files-missing": [
    0.98,
    /2 of 4.*critical-event F1 is 1.0000 for REF and 0.5000 for HYP; interaction F1 is 1.0000 for REF and 0.5000/,
    notAPass,
  ],
  "composite-null": [0.98, /chunk_001.json.*composite/],
  "composite-above-one": [1, /chunk_001.json.*composite/],
  "judge-list-null": [0.98],
  "judge-file-corrupt": [0.98, /chunk_001.json is not valid JSON/],
  "entity-count-mismatch": [
    0.9133,
    /left out 2/,
    ({ total }) => assert.equal(total.hyp.entityF1?.toFixed(4), "0.6667"),
  ],
  "other-judge-name": [0.98, null, ({ judge }) => assert.equal(judge.name, "gpt-5")],
  "stale-judge-cache": [
    null,
    /stale/,
    async ({ folder }) => {
      const run = new RunFolder(folder);
      assert.equal((await openRun(run, { hypVer: "v1" })).report.total.hyp.combined?.toFixed(4), "0.9800");
      await judgeRun(run, { judge: createOfflineJudge(), fallback: false }, quietJob(), { hypVer: "v2" });
      const { combined } = (await writeTables(run)).total.hyp;
      assert.ok(combined !== null && combined <= 0.2);
    },
  ],
  "stale-summary": [0.78, /summary.csv gave HYP 0.9800/],
  "hyp-time-missing": [0.98, /1 of 2 scenes.*yard/, ({ total }) => assert.equal(total.timeSaved, 0.25)],
  "log-without-caption-lines": [0.98, null, ({ total }) => assert.equal(total.chunks, 2)],
  "warm-up-leak": [
    0.98,
    /2 of 3 chunks/,
    ({ total }) => assert.deepEqual(total.hyp.frames, { mean: 8, imageMode: 0, chunks: 2 }),
  ],
  "tiny-delta": [0.9804, null, ({ verdict }) => assert.notEqual(verdict, "improved")],
};
const REFUSED = {
  "chunk-windows-differ": /windows differ/,
  "zero-chunks": /empty: .*gt.txt, .*ref.txt, .*hyp_run_v1.txt/,
};

describeWithData("inputs that the reference gets wrong", () => {
  it("are all covered", () => {
    const cases = readdirSync(sharedData("conformance/faults")).filter((name) => name !== "README.md");
    assert.deepEqual(Object.keys({ ...FAULTS, ...REFUSED }).sort(), cases.sort());
  });

  for (const [name, [combined, problem, more]] of Object.entries(FAULTS)) {
    it(name, async () => {
      const report = await writeTables(faultRun(name), { rewrite: true });
      assert.equal(report.total.hyp.combined?.toFixed(4), combined?.toFixed(4));
      if (problem) assert.match(report.problems.map(({ message }) => message).join("\n"), problem);
      await more?.(report);
    });
  }

  for (const [name, message] of Object.entries(REFUSED))
    it(name, () => assert.rejects(writeTables(faultRun(name)), message));
});

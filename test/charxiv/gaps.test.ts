import assert from "node:assert/strict";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { loadAction } from "../../src/commands/actions.ts";
import { chartCalls } from "../../src/editor/charxiv/engine-calls.ts";
import { reviewCalls } from "../../src/editor/review/engine-calls.ts";
import { openRun } from "../../src/report/open-run.ts";
import { RunFolder } from "../../src/results/layout.ts";
import { repositoryWith, writeFiles } from "../change/repository.ts";
import { folderWithVideos, review, SimulatorTarget, usual } from "../review/support.ts";
import { projectRoot, quietJob, scratchFolder } from "../support/harness.ts";
import { type MockOptions, type ModelMock, startModelMock } from "../support/model-mock.ts";

const act = async (command, spec) => (await (await loadAction(command))(spec, quietJob())).value;
const RANGE = /^Descriptive [\d.]+–[\d.]+, reasoning [\d.]+–[\d.]+\.$/;

describe("a chart check that lacks answers", () => {
  const mocks: ModelMock[] = [];
  after(() => Promise.all(mocks.map((mock) => mock.close())));
  async function check(reply: MockOptions["reply"], resultsRoot = scratchFolder()) {
    const mock = mocks[mocks.push(await startModelMock({ reply })) - 1]!;
    const spec = { data: "demo", model: "m", apiUrl: `${mock.url}/v1`, judge: "offline", limit: 8, evalBatchSize: 1 };
    const report = await act("charxiv run", { ...spec, resultsRoot }).catch(() => null);
    const [{ folder }] = (await reviewCalls.surveyRuns({ root: resultsRoot, folders: [], watched: [], workspaces: [] }))
      .runs;
    return { mock, report, folder, shown: await chartCalls.chartOverview({ folder }) };
  }

  for (const [status, heading] of [
    [400, null],
    [401, "Stopped"],
  ] as const) {
    it(`gives the cause and a range when the server turns to ${status} halfway, and a retry asks only the rest`, async () => {
      let isDown = true;
      const { mock, folder, shown } = await check((_, index) => (isDown && index >= 8 ? { status } : ""));
      assert.deepEqual([shown.heading, shown.canRetry], [heading, true]);
      assert.match(shown.gaps.join(), new RegExp(`${status}`));
      assert.match(shown.headline, /reasoning 0\.00–[1-9]/);
      const asked = mock.requests.length;
      isDown = false;
      await act("charxiv run", { folder });
      const { gaps, canRetry, headline, holds } = await chartCalls.chartOverview({ folder });
      assert.deepEqual([mock.requests.length - asked, gaps, canRetry, holds], [8, [], false, true]);
      assert.equal(headline, "Descriptive 0.00, reasoning 0.00.");
    });
  }

  it("does not count a reply that was cut off as wrong", async () => {
    const choices = [{ message: { content: "Let me look at the chart first. The" }, finish_reason: "length" }];
    const { report } = await check(() => ({ status: 200, body: JSON.stringify({ choices }) }));
    assert.match(report.headline, RANGE);
    assert.match(report.gaps.join(), /16 of 16 .* cut off/);
  });

  it("names the setting when the charts have moved", async () => {
    const data = join(scratchFolder(), "gone");
    assert.match((await chartCalls.chartDataProblem({ data }))!, /charts are not at/);
    assert.equal(await chartCalls.chartDataProblem({ data: join(projectRoot, "media/charts") }), null);
  });
});

describe("a chart check and its review", () => {
  it("asks every group, gives the least favourable result, and goes stale with the change", async () => {
    const size = (width: number, height: number) => `VLM_INPUT_WIDTH=${width}\nVLM_INPUT_HEIGHT=${height}\n`;
    const base = { "p/a/.env": size(608, 320), "p/b/.env": size(608, 320), ".gitignore": "videos\nresults\n" };
    const cwd = folderWithVideos(
      { dock: 1 },
      repositoryWith(base, { "p/a/.env": size(640, 320), "p/b/.env": size(224, 112) }),
    );
    const { folder } = await review({ cwd, set: [], target: new SimulatorTarget() });
    const report = await act(
      "charxiv run",
      usual({ cwd, set: [], target: new SimulatorTarget(), data: "demo", limit: 40 }),
    );
    assert.equal(report.verdict, "worse");
    assert.match(`${report.notes} ${report.reasons}`, /is of b alone.*a is \w+: Descriptive/);
    const verdictIn = async (group: number) => (await openRun(new RunFolder(folder), { group })).report.charts?.verdict;
    assert.deepEqual([(await verdictIn(1)) === "worse", await verdictIn(2)], [false, "worse"]);
    assert.match(readFileSync(join(folder, "summary.md"), "utf8"), /charts check found/);
    assert.equal(
      (await reviewCalls.overview({ folder, group: 2, baseline: folder })).outline?.baseline?.rows.every(
        ({ combined }) => combined.base === combined.current,
      ),
      true,
    );
    assert.deepEqual(
      (await reviewCalls.profiles({ folder: cwd })).map(({ name }) => name),
      ["a", "b"],
    );

    writeFiles(cwd, { "p/b/.env": size(608, 300) });
    assert.equal((await chartCalls.chartOverview(report)).heading, "Stale, was worse");
  });

  it("updates a review of release 0.1.0 when it is graded again", async () => {
    const resultsRoot = scratchFolder();
    const run = new RunFolder(join(resultsRoot, "old"));
    cpSync(join(projectRoot, "test/fixtures/format-1"), run.path, { recursive: true });
    const copy = JSON.parse(readFileSync(join(run.path, "charts.json"), "utf8"));
    copy.subsets[0].delta = 77;
    writeFileSync(join(run.path, "charts.json"), JSON.stringify(copy));
    const { subsets } = await act("charxiv grade", { resultsRoot, desc: "old", judge: "offline" });
    assert.equal((await openRun(run)).report.charts!.subsets[0].delta, subsets[0].comparison.delta);
  });
});

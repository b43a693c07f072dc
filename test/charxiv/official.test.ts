import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { readChartSet } from "../../src/charxiv/data/chart-set.ts";
import { buildQuestions } from "../../src/charxiv/questions.ts";
import { cli, describeWithData } from "../support/harness.ts";
import { OFFICIAL, officialQuestions, RUNS, replay, runFile } from "./recorded-runs.ts";

const readJson = (path: string) => JSON.parse(readFileSync(path, "utf8"));
const report = async (...args: string[]) =>
  JSON.parse(String((await cli(["charxiv", "report", "--data", OFFICIAL, ...args, "--json"])).stdout));

function assertClose(actual: unknown, expected: unknown, place: string) {
  if (typeof expected === "number")
    return assert.ok(Math.abs(Number(actual) - expected) <= 0.0101, `${place}: ${actual}`);
  if (typeof expected === "string") return assert.equal(actual, expected);
  assert.deepEqual(Object.keys(actual as object), Object.keys(expected as object));
  for (const [key, value] of Object.entries(expected as object)) assertClose((actual as never)[key], value, key);
}

describeWithData("CharXiv's official data", () => {
  for (const run of Object.values(RUNS)) {
    it(`gives the recorded stats of ${run}`, async () => {
      assertClose((await report("--scores", runFile("scores", run))).stats, readJson(runFile("stats", run)), run);
    });
  }

  it("does not call the recorded pair improved", async () => {
    const pair = await report(
      "--scores",
      runFile("scores", RUNS.gemma),
      "--hyp-scores",
      runFile("scores", RUNS.gemmaParse),
    );
    assert.deepEqual([pair.stats["Overall Score"], pair.hypStats["Overall Score"]], [64.55, 65.58]);
    assert.deepEqual([pair.fixed, pair.broken, pair.compared, pair.verdict], [653, 612, 3995, "unchanged"]);
    assert.ok(pair.interval[0] < 0 && pair.interval[1] > 2);
  });

  it("builds all 5,000 questions, each with its location", async () => {
    const [questions, file] = [await officialQuestions(), readJson(`${OFFICIAL}/descriptive_val.json`)];
    assert.equal(new Set(questions.map(({ key }) => key)).size, 5000);
    assert.equal(new Set(questions.map(({ qid }) => qid)).size, 20);
    let inGrid = 0;
    for (const { chart, qid, prompt } of questions.filter(({ qid }) => qid !== null)) {
      const location = file[chart.id].subplot_loc;
      if (qid! >= 18) assert.match(prompt, /^How /);
      else if (typeof location === "string") assert.ok(prompt.startsWith(`In ${location},`));
      else if (location[0] === 0) assert.match(prompt, /^In this plot,/);
      else assert.ok(++inGrid && prompt.includes(`row ${location[0]} and column ${location[1]},`));
    }
    assert.equal(inGrid, 2058);
  });

  it("asks the same whatever the answers are and wherever a question stands", async () => {
    const { charts } = await readChartSet(OFFICIAL, "val");
    // Only the number of decimals in an answer may show, as the benchmark prescribes.
    const altered = charts.map((chart) => ({
      ...chart,
      descriptive: chart.descriptive.toReversed().map(({ qid }) => ({ qid, answer: "other" })),
      reasoning: { ...chart.reasoning, answer: chart.reasoning.answer!.replace(/\d/g, "7").replace(/\p{L}/gu, "x") },
    }));
    const prompts = (some: typeof charts) =>
      buildQuestions(some)
        .map(({ chart, prompt }) => `${chart.id} ${prompt}`)
        .sort();
    assert.deepEqual(prompts(altered), prompts(charts));
  });

  it("builds the test split, which has no answers", async () => {
    const questions = buildQuestions((await readChartSet(OFFICIAL, "test")).charts);
    assert.equal(questions.filter(({ answer }) => answer === null).length, 1323 * 5);
  });

  it("grades most of a recorded run by rules, as its judge did", async () => {
    const { accepted, agreement, calls } = await replay(RUNS.gemma);
    assert.ok(accepted >= 0.8 && agreement >= 0.97 && calls <= 400, JSON.stringify({ accepted, agreement, calls }));
    for (const run of Object.values(RUNS)) assert.ok((await replay(run)).agreement > 0.95, run);
  });
});

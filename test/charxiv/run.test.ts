import assert from "node:assert/strict";
import { appendFileSync, cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cli, projectRoot, scratchFolder } from "../support/harness.ts";
import { type MockRequest, type ModelMock, startModelMock } from "../support/model-mock.ts";
import { killHalfway, responsesIn, startPair } from "./chart-servers.ts";

const readJson = (...path: string[]) => JSON.parse(readFileSync(join(...path), "utf8"));

describe("charxiv run", () => {
  let root: string;
  const mocks: ModelMock[] = [];
  const serve = async (reply: (request: MockRequest) => string | { status: number }) =>
    mocks[mocks.push(await startModelMock({ reply })) - 1]!;
  const run = async (...args: string[]) => {
    const result = await cli([...args, "--results-root", root, "--json"], { cwd: scratchFolder() });
    return { ...result, report: result.stdout ? JSON.parse(String(result.stdout)) : null };
  };
  const oneModel = (mock: ModelMock, ...more: string[]) =>
    run("charxiv", "run", "--data", "demo", "--model", "org/vlm", "--api-url", `${mock.url}/v1`, ...more);
  beforeEach(() => {
    root = scratchFolder();
  });
  after(() => Promise.all(mocks.map((mock) => mock.close())));

  it("finds the demo's loss with no data or server, and reports it again from its official files", async () => {
    const { report, exitCode } = await run("charxiv", "run", "--demo", "--fail-on", "worse");
    assert.deepEqual([report.verdict, exitCode], ["worse", 1]);
    assert.ok(report.subsets[0].ref.score > 90);
    assert.match(report.notes.join(), /simulator.*our own wording/);
    assert.deepEqual((await run("charxiv", "report")).report, report);
    const scores = (arm: string) =>
      join(report.folder, arm, readdirSync(join(report.folder, arm)).find((name) => /^scores.*reasoning/.test(name))!);
    const loose = await run(
      "charxiv",
      "report",
      "--data",
      "demo",
      "--scores",
      scores("ref"),
      "--hyp-scores",
      scores("hyp"),
    );
    assert.deepEqual(loose.report.subsets, [report.subsets[1]]);
    assert.deepEqual(loose.report.stats, readJson(scores("ref").replace("scores-", "stats-")));
    writeFileSync(join(report.folder, "charxiv.json"), '{"formatVersion":2}');
    assert.match(String((await run("charxiv", "report")).stderr), /format version 2/);
  });

  it("takes up a killed pair where it stopped, and gives the result of an unbroken run", async () => {
    const pair = await startPair();
    try {
      assert.ok((await killHalfway(pair, root, scratchFolder())) < 400);
      appendFileSync(join(root, readdirSync(root)[0]!, "charxiv/responses-hyp.jsonl"), '\n{"asked":"3_');
      assert.match(String((await run("charxiv", "report")).stderr), /has not finished/);
      const resumed = await run(...pair.args);
      assert.equal(readdirSync(root).length, 1);
      assert.equal(responsesIn(root), 400);
      const afresh = await run(...pair.args);
      assert.notEqual(afresh.report.folder, resumed.report.folder);
      assert.deepEqual(resumed.report.subsets, afresh.report.subsets);
    } finally {
      await pair.stop();
    }
  });

  it("sends one image a request with the key, and bounds the score where the rules cannot tell", async () => {
    const model = await serve(() => "It is hard to say, really.");
    const { report } = await oneModel(model, "--api-key", "secret-key", "--limit", "6", "--judge", "offline");
    assert.equal(model.requests.length, 12);
    for (const { headers, body } of model.requests) {
      assert.equal(headers.authorization, "Bearer secret-key");
      assert.match(
        JSON.stringify(body.messages),
        /^\[\{"role":"user","content":\[\{"type":"image_url".*data:image\/png.*"text"/,
      );
    }
    const { score, upperBound, ungraded } = report.subsets[0].ref;
    assert.deepEqual([report.verdict, score], [null, 0]);
    assert.ok(ungraded > 0 && upperBound > 0);
    const stored = readdirSync(report.folder).map((name) => readFileSync(join(report.folder, name), "utf8"));
    assert.doesNotMatch(stored.join(), /secret-key/);
    assert.deepEqual(Object.keys(readJson(report.folder, "gen-org_vlm-descriptive_val.json")["1_1"]), [
      "figure_id",
      "subq_idx",
      "qid",
      "question",
      "response",
    ]);
  });

  it("grades again in batches with a model judge, without asking again", async () => {
    const model = await serve(() => "I would not like to guess.");
    await oneModel(model, "--judge", "offline");
    const judge = await serve(({ user }) => {
      const items = Object.entries<{ truth: string }>(JSON.parse(user));
      return JSON.stringify(
        Object.fromEntries(
          items.map(([n, { truth }]) => [n, { answer: "none", score: Number(truth === "Not Applicable") }]),
        ),
      );
    });
    const { report } = await run("charxiv", "grade", ...judge.judgeArgs);
    const absent =
      readFileSync(join(projectRoot, "media/charts/descriptive_val.json"), "utf8").split("Not Applicable").length - 1;
    const score = Math.round((10_000 * absent) / 160) / 100;
    assert.deepEqual(report.subsets[0].ref, { score, upperBound: score, ungraded: 0, failed: 0 });
    assert.equal(model.requests.length, 200);
    assert.ok(judge.requests.length < 50);

    const gen = join(report.folder, "gen-org_vlm-descriptive_val.json");
    const imported = await run("charxiv", "grade", "--data", "demo", "--responses", gen, ...judge.judgeArgs);
    assert.deepEqual(imported.report.stats, report.subsets[0].stats);
    assert.match(imported.report.notes.join(), /mock-judge: 0 calls/);
    const failing = await run("charxiv", "grade", ...(await serve(() => "Fine.")).judgeArgs);
    assert.equal(failing.exitCode, 2);
    assert.match(String(failing.stderr), /Every call failed\. The reply was not valid/);
  });

  it("asks only what went unanswered, and never mixes in another model's answers", async () => {
    let refusing = true;
    const model = await serve(({ user }) => (refusing && /title/.test(user) ? { status: 400 } : "1"));
    const args = ["--limit", "4", "--judge", "offline", "--desc", "näme one"];
    assert.equal((await oneModel(model, ...args)).report.subsets[0].ref.failed, 1);
    refusing = false;
    assert.equal((await oneModel(model, ...args)).report.subsets[0].ref.failed, 0);
    assert.equal(model.requests.length, 9);
    assert.match(String((await oneModel(model, ...args, "--model", "other")).stderr), /other data, models or settings/);
  });

  it("writes responses and no score for the test split, and names missing images before it asks", async () => {
    const [model, data] = [await serve(() => "1"), scratchFolder()];
    cpSync(join(projectRoot, "media/charts"), data, { recursive: true });
    for (const name of ["descriptive", "reasoning"]) {
      const entries = Object.entries<object>(readJson(data, `${name}_val.json`));
      const blank = entries.map(([id, entry]) => [id, { ...entry, answers: null, answer: null }]);
      writeFileSync(join(data, `${name}_test.json`), JSON.stringify(Object.fromEntries(blank)));
    }
    const { report } = await oneModel(model, "--data", data, "--split", "test", "--limit", "2");
    assert.deepEqual([report.verdict, report.subsets], [null, []]);
    const official = readdirSync(report.folder).filter((name) => name.endsWith("_test.json"));
    assert.deepEqual(official, ["gen-org_vlm-descriptive_test.json", "gen-org_vlm-reasoning_test.json"]);
    rmSync(join(data, "images/3.png"));
    assert.match(String((await oneModel(model, "--data", data, "--judge", "offline")).stderr), /images\/3.jpg/);
    assert.equal(model.requests.length, 4);
  });
});

import assert from "node:assert/strict";
import { once } from "node:events";
import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer, type RequestListener, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { readChartSet } from "../../src/charxiv/data/chart-set.ts";
import { readScoresFile } from "../../src/charxiv/official-files.ts";
import { buildQuestions } from "../../src/charxiv/questions.ts";
import { cli, projectRoot, scratchFolder } from "../support/harness.ts";
import { startModelMock } from "../support/model-mock.ts";

// Three demo charts in the hub's columns, written by pyarrow in two row groups.
const PARQUET = join(projectRoot, "test/fixtures/charxiv/val.parquet");
const DEMO = join(projectRoot, "media/charts");

function fileWith(name: string, content: string) {
  const path = join(scratchFolder(), name);
  writeFileSync(path, content);
  return path;
}

describe("CharXiv's data", () => {
  it("reads the same charts and images from parquet as from the JSON files", async () => {
    const [json, parquet] = [await readChartSet("demo", "val"), await readChartSet(join(PARQUET, ".."), "val")];
    const expected = [json.charts[0]!, json.charts[1]!, { ...json.charts[6]!, location: "the left subplot" }];
    assert.deepEqual(
      parquet.charts,
      expected.map((chart) => ({ ...chart, reasoning: { ...chart.reasoning, source: 3 } })),
    );
    assert.deepEqual(readFileSync((await parquet.images()).get(6)!), readFileSync(join(DEMO, "images/6.png")));
  });

  it("finds data/ and images/ in a clone of the official repository", async () => {
    const clone = scratchFolder();
    cpSync(DEMO, join(clone, "data"), { recursive: true, filter: (path) => !path.endsWith("images") });
    cpSync(join(DEMO, "images"), join(clone, "images"), { recursive: true });
    for (const path of [clone, join(clone, "data")])
      assert.equal((await (await readChartSet(path, "val")).images()).size, 40);
  });

  it("names what is wrong with other data", async () => {
    await assert.rejects(readChartSet(scratchFolder(), "val"), /neither descriptive_val.json nor val.parquet/);
    await assert.rejects(
      readChartSet(fileWith("val.parquet", "a Git LFS pointer"), "val"),
      /cannot be read as a parquet/,
    );
    const questions = buildQuestions((await readChartSet("demo", "val")).charts);
    const scores = (content: string) => readScoresFile(fileWith("scores.json", content), questions);
    assert.throws(() => scores('{"999_0":{"score":1}}'), /question 999_0/);
    assert.throws(() => scores('{"0_0":{"response":"x"}}'), /gives each question a score/);
    const grade = scores('\uFEFF{\r\n"0":{"extract_answer":2.5,"score":"1"}}').grades.get("0");
    assert.deepEqual(grade, { outcome: "right", extracted: "2.5" });
  });

  it("keeps the first questions of each subset, by number or by share", async () => {
    const { charts } = await readChartSet("demo", "val");
    assert.deepEqual(
      buildQuestions(charts, 2).map(({ key }) => key),
      ["0_0", "0_1", "0", "1"],
    );
    assert.equal(buildQuestions(charts, 0.1).length, 20);
  });
});

describe("downloading CharXiv", () => {
  const servers: Server[] = [];
  const listen = async (answer: RequestListener) => {
    const server = servers[servers.push(createServer(answer)) - 1]!;
    await once(server.listen(0, "127.0.0.1"), "listening");
    return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  };
  after(() => servers.map((server) => server.close()));

  it("asks first, keeps only a whole file, keeps the token from the file server, and fetches once", async () => {
    const [seen, home, model] = [[] as string[], scratchFolder(), await startModelMock({ reply: () => "1" })];
    let content = readFileSync(PARQUET).subarray(0, 5000);
    const files = await listen((request, response) => {
      seen.push(`file ${request.headers.authorization}`);
      response.end(content);
    });
    const hub = await listen((request, response) => {
      seen.push(`${request.url} ${request.headers.authorization}`);
      response.writeHead(302, { location: `${files}/blob` }).end();
    });
    const args = ["charxiv", "run", "--model", "m", "--api-url", model.url, "--judge", "offline"];
    const run = (...more: string[]) =>
      cli([...args, ...more], { env: { HF_ENDPOINT: hub, HF_TOKEN: "hub-token", CAPTION_REVIEW_HOME: home } });
    try {
      assert.match(String((await run()).stderr), /needs your consent.*--download allows that/);
      assert.deepEqual(seen, []);
      assert.match(String((await run("--download")).stderr), /could not be downloaded/);
      assert.deepEqual(readdirSync(join(home, "charxiv")), []);
      assert.deepEqual(seen, [
        "/datasets/princeton-nlp/CharXiv/resolve/main/val.parquet Bearer hub-token",
        "file undefined",
      ]);
      content = readFileSync(PARQUET);
      assert.equal((await run("--download")).exitCode, 0);
      assert.equal((await run()).exitCode, 0);
      assert.ok(existsSync(join(home, "charxiv/val.parquet")));
      assert.deepEqual([seen.length, model.requests.length], [4, 30]);
    } finally {
      await model.close();
    }
  });
});

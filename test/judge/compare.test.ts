import assert from "node:assert/strict";
import { EventEmitter, once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { cli, scratchFolder } from "../support/harness.ts";
import { judgeReply } from "../support/judge-reply.ts";
import { type MockOptions, type ModelMock, startModelMock } from "../support/model-mock.ts";
import { compareArgs, flakyReply } from "./sample-captions.ts";

describe("compare with a model judge", () => {
  const mocks: ModelMock[] = [];
  const serve = async (options?: MockOptions) => mocks[mocks.push(await startModelMock(options)) - 1]!;
  const compare = async (mock: ModelMock, args: string[], home = scratchFolder()) => {
    const run = await cli(["compare", ...args, ...mock.judgeArgs, "--json"], { env: { CAPTION_REVIEW_HOME: home } });
    return { ...run, report: run.stdout ? JSON.parse(String(run.stdout)) : null };
  };
  after(() => Promise.all(mocks.map((mock) => mock.close())));

  it("scores 360 chunks as a clean run does when 30% of replies are faulty", async () => {
    const [files, flaky] = [compareArgs(360), await serve({ reply: flakyReply })];
    const [clean, troubled] = await Promise.all([compare(await serve(), files), compare(flaky, files)]);
    assert.equal(clean.report.total.chunks, 360);
    assert.ok(flaky.requests.length > 450);
    assert.deepEqual(troubled.report.total, clean.report.total);
    assert.deepEqual(troubled.report.scenes, clean.report.scenes);
  });

  it("keeps as many calls in flight as it is told to, also within one scene", async () => {
    const gate = new EventEmitter().setMaxListeners(0);
    const mock = await serve({
      async reply({ user }, index) {
        if (index < 149) await once(gate, "full");
        else gate.emit("full");
        return judgeReply(user);
      },
    });
    await compare(mock, [...compareArgs(170, () => 1), "--max-workers", "150"]);
    assert.equal(mock.load.peak, 150);
  });

  it("makes no call to judge again or with the arms swapped, and one for one changed caption", async () => {
    const [mock, home, files] = [await serve(), scratchFolder(), compareArgs(20)];
    const { report } = await compare(mock, files, home);
    assert.equal(report.judge.usage.calls, 20);
    const swapped = files.map((arg) => ({ "--ref": "--hyp", "--hyp": "--ref" })[arg] ?? arg);
    const mirror = (await compare(mock, swapped, home)).report;
    assert.equal(mock.requests.length, 20);
    assert.ok(report.total.delta.combined < 0);
    assert.equal(mirror.total.delta.combined, -report.total.delta.combined);
    await compare(
      mock,
      compareArgs(20, (id) => (id === 7 ? 1 : 2 + (id % 4))),
      home,
    );
    assert.equal(mock.requests.length, 21);
  });

  it("stops with the cause when every reply fails, even for identical captions", async () => {
    const mock = await serve({ reply: () => "I cannot." });
    const { report, exitCode, stderr } = await compare(mock, [
      ...compareArgs(80, (id) => 3 + (id % 3)),
      "--max-workers",
      "4",
    ]);
    assert.deepEqual([report, exitCode], [null, 2]);
    assert.match(String(stderr), /Error: Every call failed\. The reply was not valid/);
    assert.ok(mock.requests.length < 40, `${mock.requests.length} calls`);
  });

  it("keeps a failed reply in the run, and does not list a judge that only failed", async () => {
    const [home, model] = [scratchFolder(), await serve({ reply: () => "I would rather not." })];
    const { stderr } = await compare(
      model,
      compareArgs(12, () => 1),
      home,
    );
    const folder = /Run folder: (.*)/.exec(String(stderr))![1]!;
    const files = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) =>
      /\.(json|txt)$/.test(name),
    );
    assert.ok(files.some((name) => readFileSync(join(folder, name), "utf8").includes("I would rather not.")));
    const env = { CAPTION_REVIEW_HOME: home };
    await cli(["judge", "--judge", "offline"], { env });
    const again = JSON.parse(String((await cli(["table", "--json"], { env })).stdout));
    assert.deepEqual([again.verdict, again.otherJudges], ["worse", []]);
  });

  it("ends with one line on a bad login", async () => {
    const mock = await serve({ reply: () => ({ status: 401 }) });
    const { exitCode, stderr } = await compare(mock, [...compareArgs(80), "--max-workers", "2", "--progress", "none"]);
    assert.equal(exitCode, 2);
    assert.match(String(stderr), /^Error: .* answered 401.*CAPTION_REVIEW_JUDGE_KEY\.$/);
    assert.ok(mock.requests.length <= 2);
  });
});

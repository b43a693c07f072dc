import assert from "node:assert/strict";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { RunFolder } from "../../src/results/layout.ts";
import { compareArgs } from "../judge/sample-captions.ts";
import { cli, projectRoot, scratchFolder } from "../support/harness.ts";
import { judgeReply } from "../support/judge-reply.ts";
import { type MockOptions, type ModelMock, startModelMock } from "../support/model-mock.ts";
import { write } from "../support/runs.ts";

describe("judging a run again", () => {
  const mocks: ModelMock[] = [];
  const serve = async (options?: MockOptions) => mocks[mocks.push(await startModelMock(options)) - 1]!;
  const stingy = { reply: ({ user }) => judgeReply(user).replace(/"score":[\d.]+/g, '"score":0.1') };
  const broken = { reply: () => "I cannot." };
  after(() => Promise.all(mocks.map((mock) => mock.close())));

  /** Each command gets an empty reply cache, so only the run itself can save a call. */
  async function report(resultsRoot: string, ...args: string[]) {
    const env = { CAPTION_REVIEW_HOME: scratchFolder() };
    const { stdout, stderr } = await cli([...args, "--results-root", resultsRoot, "--json"], { env });
    return { ...JSON.parse(stdout || "{}"), stderr };
  }

  async function judgedRun() {
    const [root, server] = [scratchFolder(), await serve()];
    const first = await report(root, "compare", ...compareArgs(4), ...server.judgeArgs);
    const scene = new RunFolder(first.folder).scene(first.scenes[0].name);
    return { server, first, scene, again: (...args: string[]) => report(root, ...args) };
  }

  for (const stored of ["this release", "release 0.1.0"]) {
    it(`takes the same model on another server for another judge, in a run of ${stored}`, async () => {
      const { server, first, scene, again } = await judgedRun();
      const file = scene.judgements("mock-judge");
      if (stored !== "this release") write(file, readFileSync(file, "utf8").replace(/"version":"\w+",/g, ""));
      const other = await serve(stingy);
      const second = await again("judge", ...other.judgeArgs);
      assert.deepEqual(
        [second.judge.name, second.total.ref.composite, second.otherJudges.map(({ name }) => name)],
        ["mock-judge (2)", 0.1, ["mock-judge"]],
      );
      const back = await again("judge", ...server.judgeArgs);
      assert.deepEqual([back.judge.name, back.total], ["mock-judge", first.total]);
      assert.deepEqual((await again("judge", ...other.judgeArgs)).total, second.total);
      assert.deepEqual([server.requests.length, other.requests.length], [4, 4]);
    });
  }

  it("changes nothing when every call fails, under the same name or another", async () => {
    const { first, scene, again } = await judgedRun();
    const { judgeArgs } = await serve(broken);
    const table = readFileSync(scene.scoresCsv, "utf8");
    for (const args of [judgeArgs, [...judgeArgs, "--judge-model", "another"]]) {
      assert.match((await again("judge", ...args)).stderr, /Error: Every call failed/);
      const { stderr, ...after } = await again("table");
      assert.deepEqual({ ...after, stderr: first.stderr }, first);
      assert.equal(readFileSync(scene.scoresCsv, "utf8"), table);
    }
  });

  it("keeps a judgement when the call that would replace it fails, and when it succeeds", async () => {
    const [root, behaviour] = [scratchFolder(), { reply: ({ user }) => judgeReply(user) }];
    const { judgeArgs } = await serve({ reply: (request) => behaviour.reply(request) });
    const first = await report(root, "compare", ...compareArgs(4), ...judgeArgs);
    const scene = new RunFolder(first.folder).scene(first.scenes[0].name);
    write(scene.context, "A loading dock.");
    behaviour.reply = (request) => (request.user.includes('"window":[0,') ? stingy : broken).reply(request);
    const { judge, total } = await report(root, "judge", ...judgeArgs);
    assert.deepEqual([judge.name, total.chunks], ["mock-judge", 4]);
    assert.ok(total.ref.composite < first.total.ref.composite);
    assert.equal(JSON.parse(readFileSync(scene.judgements("mock-judge"), "utf8")).length, 5);
  });

  it("keeps the judgements of format version 1 beside those of a newer offline judge", async () => {
    const root = scratchFolder();
    cpSync(join(projectRoot, "test/fixtures/format-1"), join(root, "run"), { recursive: true });
    const file = new RunFolder(join(root, "run")).scene("aisle").judgements("offline");
    const [stored, before] = [readFileSync(file, "utf8"), await report(root, "table")];
    const after = await report(root, "judge", "--judge", "offline");
    assert.deepEqual(
      [after.judge.name, (await report(root, "table", "--judge", "offline")).total],
      ["offline (2)", before.total],
    );
    assert.equal(readFileSync(file, "utf8"), stored);
  });
});

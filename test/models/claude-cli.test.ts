import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { compareArgs } from "../judge/sample-captions.ts";
import { cli, describeTier, scratchFolder } from "../support/harness.ts";
import { judgeReply } from "../support/judge-reply.ts";
import { type ModelMock, startModelMock } from "../support/model-mock.ts";

describeTier("judging through the real claude CLI", ["claude"], () => {
  let mock: ModelMock;
  const compare = (args: string[], env: Record<string, string | undefined> = mock.claudeEnv()) =>
    cli(["compare", ...args, "--json"], { env: { ...env, CAPTION_REVIEW_HOME: scratchFolder() }, extendEnv: false });
  afterEach(() => mock.close());

  it("is the default judge, offers no tools, and reports tokens and cost", async () => {
    mock = await startModelMock();
    const { judge, total } = JSON.parse(String((await compare(compareArgs(2))).stdout));
    assert.deepEqual([judge.name, judge.fallback, judge.usage.calls, total.chunks], ["claude-opus-4-8", false, 2, 2]);
    assert.ok(judge.usage.costUsd > 0 && judge.usage.inputTokens > 0);
    for (const { body, bytes } of mock.requests) {
      assert.deepEqual(body.tools, []);
      assert.ok(bytes < 10_000);
    }
  });

  it("does not attach a file that a caption names", async () => {
    mock = await startModelMock();
    const [files, note] = [compareArgs(1), join(scratchFolder(), "note.txt")];
    writeFileSync(note, "private words");
    writeFileSync(files.at(-1)!, `chunk_id=0 start=0 end=10\nA sign reads @${note} in red.`);
    assert.equal((await compare(files)).exitCode, 0);
    assert.doesNotMatch(JSON.stringify(mock.requests[0]!.body), /private words/);
    assert.ok(JSON.stringify(JSON.parse(mock.requests[0]!.user)).includes(`@${note}`));
  });

  it("uses a login from the user's settings, but not their memory file", async () => {
    mock = await startModelMock();
    const env = { ...mock.claudeEnv(), ANTHROPIC_API_KEY: undefined };
    mkdirSync(join(env.HOME, ".claude"));
    writeFileSync(join(env.HOME, ".claude/settings.json"), '{"env":{"ANTHROPIC_API_KEY":"dummy-in-settings"}}');
    writeFileSync(join(env.HOME, ".claude/CLAUDE.md"), "Always answer in verse.");
    assert.equal((await compare(compareArgs(1), env)).exitCode, 0);
    assert.equal(mock.requests[0]!.headers["x-api-key"], "dummy-in-settings");
    assert.doesNotMatch(JSON.stringify(mock.requests[0]!.body), /in verse/);
  });

  it("reads the answer, in one call, when the user's settings make it verbose", async () => {
    mock = await startModelMock();
    const env = mock.claudeEnv();
    mkdirSync(join(env.HOME, ".claude"));
    writeFileSync(join(env.HOME, ".claude/settings.json"), '{"verbose":true,"env":{"ANTHROPIC_API_KEY":"dummy-key"}}');
    const { total } = JSON.parse(String((await compare(compareArgs(1), env)).stdout));
    assert.deepEqual([total.chunks, mock.requests.length], [1, 1]);
  });

  it("does not send the usual login to another --judge-url", async () => {
    mock = await startModelMock();
    const other = await startModelMock();
    const env = { ...mock.claudeEnv(), ANTHROPIC_AUTH_TOKEN: "dummy-token" };
    await compare([...compareArgs(1), "--judge", "claude", "--judge-url", other.url], env).finally(other.close);
    assert.deepEqual([mock.requests.length, other.requests.length], [0, 1]);
    assert.doesNotMatch(JSON.stringify(other.requests[0]!.headers), /dummy/);
  });

  it("waits out Retry-After", async () => {
    const limited = { status: 429, headers: { "retry-after": "1" } };
    mock = await startModelMock({ reply: ({ user }, index) => (index < 2 ? limited : judgeReply(user)) });
    assert.equal(JSON.parse(String((await compare(compareArgs(1))).stdout)).total.chunks, 1);
    const [first, second, third] = mock.requests.map(({ at }) => at) as [number, number, number];
    assert.ok(second - first >= 990 && third - second >= 990);
  });

  it("stops at once on a bad or missing login", async () => {
    mock = await startModelMock({ reply: () => ({ status: 401 }) });
    for (const env of [mock.claudeEnv(), { ...mock.claudeEnv(), ANTHROPIC_API_KEY: undefined }]) {
      const { exitCode, stderr } = await compare([...compareArgs(30), "--max-workers", "1"], env);
      assert.equal(exitCode, 2);
      assert.match(String(stderr), /Run claude and log in/);
    }
    assert.ok(mock.requests.length <= 2);
  });
});

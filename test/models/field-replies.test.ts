import assert from "node:assert/strict";
import { join } from "node:path";
import { readChartSet } from "../../src/charxiv/data/chart-set.ts";
import { buildQuestions } from "../../src/charxiv/questions.ts";
import { askQuestions } from "../../src/charxiv/run/ask.ts";
import { compareArgs } from "../judge/sample-captions.ts";
import { recordingJob } from "../review/support.ts";
import { cli, projectRoot, scratchFolder } from "../support/harness.ts";
import { judgeReply } from "../support/judge-reply.ts";
import { type MockReply, type MockRequest, startModelMock } from "../support/model-mock.ts";

const json = (status: number, body: object) => ({ status, body: JSON.stringify(body) });
const chat = (message: object, finish_reason = "stop") => json(200, { choices: [{ message, finish_reason }] });
const ONLY_REASONING = chat({ content: null, reasoning_content: "First I list" }, "length");

async function against(
  reply: (request: MockRequest, index: number) => MockReply,
  args: (url: string) => string[],
  variables = {},
) {
  const mock = await startModelMock({ reply });
  const env = { CAPTION_REVIEW_HOME: scratchFolder(), ...variables };
  const { exitCode, stdout, stderr } = await cli([...args(mock.url), "--json"], { env }).finally(mock.close);
  const report = stdout ? JSON.parse(String(stdout)) : null;
  return { exitCode, report, calls: mock.requests.length, lastLine: String(stderr).split("\n").at(-1)!, stderr };
}

describe("replies as real servers give them", () => {
  const judging = (url: string) => ["compare", ...compareArgs(3), "--judge-url", url, "--max-workers", "1"];

  const usable: [string, (request: MockRequest, index: number) => MockReply, number][] = [
    ["a remark with braces after the JSON", ({ user }) => `${judgeReply(user)}\nEach pair is {truth, candidate}.`, 3],
    [
      "content as a list of parts",
      ({ user }) =>
        chat({
          content: [
            { type: "thinking", thinking: [{ type: "text", text: "Comparing." }] },
            { type: "text", text: judgeReply(user) },
          ],
        }),
      3,
    ],
    [
      "reasoning that needs more than the usual token limit",
      ({ user, body }) => (Number(body.max_tokens) <= 4096 ? ONLY_REASONING : judgeReply(user)),
      4,
    ],
    [
      "a rate limit under status 200",
      ({ user }, index) => (index < 4 ? json(200, { error: { code: 429, message: "Slow down" } }) : judgeReply(user)),
      7,
    ],
  ];
  for (const [shape, reply, expected] of usable) {
    it(`judges every chunk through ${shape}`, async () => {
      const { report, calls } = await against(reply, judging);
      assert.deepEqual([report.total.chunks, calls, report.judge.usage.calls], [3, expected, expected]);
    });
  }

  const hopeless: [string, MockReply, number, RegExp][] = [
    [
      "400 for a bad key",
      json(400, { error: { code: 400, status: "INVALID_ARGUMENT", message: "This API key is not valid." } }),
      1,
      /API key is not valid.*CAPTION_REVIEW_JUDGE_KEY/,
    ],
    ["reasoning that never ends", ONLY_REASONING, 6, /Every call failed\. The model ran out of tokens/],
    ["a loop up to the limit", chat({ content: "[1,1],".repeat(3000) }, "length"), 3, /ran out of tokens/],
    ["a web page", { status: 200, body: "<html>Sign in</html>" }, 9, /Every call failed.*format \(<html>Sign in/],
  ];
  for (const [shape, reply, expected, cause] of hopeless) {
    it(`exits 2 with the cause, after ${expected} calls, on ${shape}`, async () => {
      const { exitCode, calls, lastLine } = await against(() => reply, judging);
      assert.deepEqual([exitCode, calls], [2, expected]);
      assert.match(lastLine, cause);
    });
  }

  it("says that a server which sends only blanks is slow, and exits 2 at the deadline", async () => {
    const blanks = () => ({ status: 200, blanksEveryMs: 20 });
    const { exitCode, calls, stderr } = await against(blanks, judging, { CAPTION_REVIEW_REPLY_SECONDS: "1" });
    assert.deepEqual([exitCode, calls], [2, 1]);
    assert.match(String(stderr), /Warning: A model call has had no reply for 1 s.*Error: No reply came within 1 s/s);
  });

  const charts = (url: string) => [
    ..."charxiv run --data demo --model m --limit 8 --judge offline".split(" "),
    ...["--api-url", url],
  ];

  it("does not score a chart model 0 because it ran into the check's own token limit", async () => {
    const { exitCode, lastLine } = await against(() => ONLY_REASONING, charts);
    assert.equal(exitCode, 2);
    assert.match(lastLine, /16 of 16 questions unanswered.*token limit that this check sets/);
    const roomy = await against(({ body }) => (Number(body.max_tokens) <= 4096 ? ONLY_REASONING : "7"), charts);
    assert.deepEqual([roomy.exitCode, roomy.report.subsets[0].ref.failed], [0, 0]);
  });

  it("says that an arm's own token limit left its chart responses empty", async () => {
    const [events, kept] = [recordingJob(), [] as string[]];
    const mock = await startModelMock({ reply: () => ONLY_REASONING });
    const set = await readChartSet("demo", "val");
    const questions = buildQuestions(set.charts, 1);
    const endpoint = { url: mock.url, apiKey: null, keySource: "" };
    const server = { endpoint, model: "m", fields: { max_tokens: 64 }, preferred: {}, workers: 1, simulated: false };
    const asking = {
      name: "HYP",
      run: "r",
      noteGap() {},
      questions,
      answered: 0,
      images: new Map([[0, join(projectRoot, "media/charts/images/0.png")]]),
    };
    await askQuestions(server, { ...asking, keep: (_, text) => kept.push(text) }, events).finally(mock.close);
    assert.deepEqual([kept, mock.requests.length], [["", ""], 2]);
    assert.match(events.warnings(), /2 of HYP's responses are empty.*token limit of 64/);
  });
});

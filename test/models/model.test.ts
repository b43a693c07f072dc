import assert from "node:assert/strict";
import { mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod";
import { findEndpoint } from "../../src/models/endpoint.ts";
import { openModel } from "../../src/models/open-model.ts";
import { parseReply } from "../../src/models/reply.ts";
import type { Backend } from "../../src/models/types.ts";
import { slowCalls } from "../../src/models/waiting.ts";
import { storePath } from "../../src/platform/locations.ts";
import { quietJob } from "../support/harness.ts";
import { type MockOptions, type MockRequest, type ModelMock, startModelMock } from "../support/model-mock.ts";

const GOOD = '{"n":1}';
const { signal } = quietJob();
const question = (user: unknown, repeat?: number) => ({
  system: "Count.",
  user: String(user),
  parse: (reply: string) => parseReply(reply, z.object({ n: z.number() })).n,
  repeat,
});

describe("a reasoning model's reply", () => {
  const { parse } = question("");

  it("is never a draft among its notes", () => {
    for (const reply of [`<think>Perhaps ${GOOD}, but`, `Perhaps ${GOOD}</think>`]) assert.throws(() => parse(reply));
    assert.equal(parse(`<think>Perhaps {"n":2}</think>${GOOD}`), 1);
  });

  it("is found among remarks with braces, but not beside another answer or inside a broken one", () => {
    assert.equal(parse(`Pairs are {a, b}, as in {"x": 2}. "So:\n${GOOD}\nAgain: ${GOOD} }`), 1);
    assert.equal(parse('{"quote":"a \\" and a }","n":1} {'), 1);
    assert.equal(parse(`Perhaps {"n":2}</think>${GOOD}`), 1);
    assert.throws(() => parse(`${GOOD} The caption says {"n":2}.`), /more than one answer/);
    assert.throws(() => parse(`{"inner":${GOOD},"n":`), /not one complete/);
  });

  it("may quote a think tag", () => assert.equal(parse('{"quote":"</think>","n":1}'), 1));
});

describe("a model behind the queue", () => {
  let mock: ModelMock;
  const inherited = { ...process.env };
  const open = async (backend: Backend = "openai", workers = 4, model = "m") =>
    (await openModel({ backend, model, url: `${mock.url}/v1`, workers })).model;
  const serve = async (reply: MockOptions["reply"]) => {
    mock = await startModelMock({ reply });
    return open();
  };
  const askMany = (model: Awaited<ReturnType<typeof open>>, count: number, stop = signal) =>
    Promise.all(Array.from({ length: count }, (_, n) => model.ask(question(n), stop)));

  beforeEach(() => rmSync(storePath("replies"), { recursive: true, force: true }));
  afterEach(async () => {
    for (const name of Object.keys(process.env)) if (!(name in inherited)) delete process.env[name];
    await mock.close();
  });

  for (const backend of ["openai", "anthropic"] as const) {
    it(`asks through the ${backend} API and counts tokens`, async () => {
      await serve(() => GOOD);
      const model = await open(backend);
      assert.deepEqual(await model.ask(question("how many?"), signal), { value: 1 });
      const [{ system, user, bytes }] = mock.requests as [ModelMock["requests"][0]];
      assert.deepEqual([system, user], ["Count.", "how many?"]);
      const tokens = { inputTokens: Math.ceil(bytes / 4), outputTokens: 2 };
      assert.deepEqual(model.usage(), { calls: 1, cachedCalls: 0, ...tokens, costUsd: null });
    });
  }

  it("keeps exactly its workers busy", async () => {
    // Replies are held until four calls wait, so a queue that ran fewer would hang.
    const waiting: (() => void)[] = [];
    const model = await serve(
      () =>
        new Promise((reply) => {
          if (waiting.push(() => reply(GOOD)) === 4) for (const release of waiting.splice(0)) release();
        }),
    );
    await askMany(model, 20);
    assert.equal(mock.load.peak, 4);
  });

  it("caches by content, model and repeat, across runs, and asks a question in flight once", async () => {
    const first = await serve(() => GOOD);
    await Promise.all([first.ask(question("a"), signal), first.ask(question("a"), signal)]);
    const later = await open();
    await later.ask(question("a", 1), signal);
    assert.deepEqual([mock.requests.length, later.usage().cachedCalls], [1, 1]);
    await later.ask(question("b"), signal);
    await later.ask(question("a", 2), signal);
    await later.ask({ ...question("a"), system: "Count again." }, signal);
    await (await open("openai", 4, "other")).ask(question("a"), signal);
    assert.equal(mock.requests.length, 5);
  });

  it("asks afresh when other weights stand behind the same name and URL", async () => {
    const models: object[] = [];
    mock = await startModelMock({ reply: () => GOOD, models });
    const callsAfter = async (...listed: object[]) => {
      models.splice(0, models.length, ...listed);
      await (await open()).ask(question("a"), signal);
      return mock.requests.length;
    };
    const llama = (id: string, size: number) => ({ id, created: size, meta: { n_params: 7, size } });
    assert.deepEqual([await callsAfter(), await callsAfter({ id: "m", root: "m" }, { id: "n" })], [1, 1]);
    assert.equal(await callsAfter({ id: "m", root: "org/small" }, { id: "n" }), 2);
    assert.equal(await callsAfter({ id: "m", root: "org/large" }), 3);
    assert.deepEqual([await callsAfter(llama("a.gguf", 4)), await callsAfter(llama("b.gguf", 4))], [4, 5]);
    assert.equal(await callsAfter(llama("b.gguf", 8)), 6);
    assert.equal(await callsAfter({ ...llama("a.gguf", 4), created: 99 }), 6);
  });

  it("needs no name for the one model that its own server has", async () => {
    mock = await startModelMock({ reply: () => GOOD, models: [{ id: "only" }] });
    await (await open("openai", 1, "")).ask(question("a"), signal);
    assert.equal(mock.requests[0]!.body.model, "only");
  });

  it("asks again when a cached reply is damaged", async () => {
    await (await serve(() => GOOD)).ask(question("a"), signal);
    const file = readdirSync(storePath("replies"), { recursive: true, encoding: "utf8" }).find((name) =>
      name.endsWith(".txt"),
    );
    writeFileSync(join(storePath("replies"), file!), '{"n"');
    assert.deepEqual(await (await open()).ask(question("a"), signal), { value: 1 });
    assert.equal(mock.requests.length, 2);
  });

  it("stops asking once a reply cannot be kept", async () => {
    const model = await serve(() => GOOD);
    mkdirSync(storePath(), { recursive: true });
    writeFileSync(storePath("replies"), "in the way");
    const results = await Promise.allSettled(Array.from({ length: 50 }, (_, n) => model.ask(question(n), signal)));
    rmSync(storePath("replies"));
    assert.ok(results.every(({ status }) => status === "rejected") && mock.requests.length <= 8);
  });

  it("says what was wrong when it asks again, gives up after three tries and keeps the raw text", async () => {
    const model = await serve(() => '{"n":"one"}');
    const answer = await model.ask(question("a"), signal);
    assert.ok("failure" in answer);
    assert.equal(answer.rawReply, '{"n":"one"}');
    assert.equal(mock.requests.length, 3);
    assert.match(mock.requests[1]!.system, /rejected: n: .*number/);
  });

  it("stops paying for retries once nothing works any more", async () => {
    const answers = await askMany(await serve((_, index) => (index === 0 ? GOOD : "no")), 100);
    assert.equal(answers.filter((answer) => "failure" in answer).length, 99);
    assert.ok(mock.requests.length < 115, `${mock.requests.length} calls`);
  });

  it("gives a reply a deadline that blanks do not put off, and says that it is slow", async () => {
    process.env.CAPTION_REVIEW_REPLY_SECONDS = "0.5";
    const notices: string[] = [];
    slowCalls.on("notice", (message) => notices.push(message));
    const model = await serve(() => ({ status: 200, blanksEveryMs: 20 }));
    await assert.rejects(askMany(model, 9), /No reply came within 0.5 s.*CAPTION_REVIEW_REPLY_SECONDS/);
    slowCalls.removeAllListeners();
    assert.equal(mock.requests.length, 4);
    assert.match(notices[0]!, /has had no reply for/);
  });

  it("asks a late call again where others have been answered", async () => {
    process.env.CAPTION_REVIEW_REPLY_SECONDS = "1";
    const model = await serve((_, index) => (index === 1 ? sleep(1500, GOOD) : GOOD));
    assert.deepEqual([await askMany(model, 2), mock.requests.length], [[{ value: 1 }, { value: 1 }], 3]);
  });

  it("asks for a schema, and falls back from it once, whether or not the refusal names it", async () => {
    const formatOf = ({ body }: MockRequest) => (body.response_format as { type: string } | undefined)?.type;
    const schema = { type: "object", properties: { n: { type: "integer", minimum: 1 } } };
    const model = await serve((request) => {
      if (formatOf(request) === "json_schema") return { status: 400, body: "Not supported" };
      return formatOf(request) ? { status: 400, body: "Unknown field response_format" } : GOOD;
    });
    for (const n of [1, 2]) assert.deepEqual(await model.ask({ ...question(n), schema }, signal), { value: 1 });
    assert.deepEqual(mock.requests.map(formatOf), ["json_schema", "json_object", undefined, undefined]);
    await (await open("anthropic")).ask({ ...question(3), schema }, signal);
    assert.deepEqual(mock.requests.at(-1)!.body.output_config, {
      format: { type: "json_schema", schema: { type: "object", properties: { n: { type: "integer" } } } },
    });
  });

  it("holds every worker back for Retry-After", async () => {
    await serve((_, index) => (index === 0 ? { status: 429, headers: { "retry-after": "0.5" } } : GOOD));
    assert.deepEqual(await askMany(await open("openai", 1), 2), [{ value: 1 }, { value: 1 }]);
    assert.ok(mock.requests[1]!.at - mock.requests[0]!.at >= 495);
  });

  const fatal = [
    [{ status: 401, body: '{"error":{"message":"Bad key"}}' }, /401 \(Bad key\).*CAPTION_REVIEW_JUDGE_KEY/],
    [{ status: 404 }, /base URL and the model/],
    [{ status: 307, headers: { location: "/v1/chat/completions?moved" } }, /307/],
    [{ status: 429, body: '{"error":{"code":"insufficient_quota"}}' }, /Add credit/],
    [{ status: 429, headers: { "retry-after": "7200" } }, /again in 120 minutes/],
  ] as const;
  for (const [reply, message] of fatal) {
    it(`stops at once on ${message.source}`, async () => {
      await assert.rejects(askMany(await serve(() => reply), 50), { name: "UserError", message });
      assert.ok(mock.requests.length <= 4);
    });
  }

  it("fails only the question that the server refuses, without retrying it", async () => {
    const model = await serve(({ user }) => (user === "0" ? { status: 400, body: '{"message":"Too long"}' } : GOOD));
    const [refused, other] = await askMany(model, 2);
    assert.match(JSON.stringify(refused), /400 \(Too long\)/);
    assert.deepEqual([other, mock.requests.length], [{ value: 1 }, 2]);
  });

  it("refuses a reply past the size limit", async () => {
    const model = await serve(() => "x".repeat(9 * 1024 * 1024));
    assert.match(JSON.stringify(await model.ask(question("a"), signal)), /limit of 8 MB/);
  });

  it("leaves out a field that the model does not take", async () => {
    const refusal = { status: 400, body: `{"error":{"message":"Unsupported value: 'temperature'"}}` };
    const model = await serve(({ body }) => ("temperature" in body ? refusal : GOOD));
    await model.ask(question("a"), signal);
    assert.deepEqual(await model.ask(question("b"), signal), { value: 1 });
    assert.equal(mock.requests.length, 3);
  });

  it("names a server that is not running", async () => {
    const model = await serve(() => GOOD);
    await mock.close();
    await assert.rejects(askMany(model, 9), /No reply from 127.0.0.1.*server is running/);
    mock = await startModelMock();
  });

  it("stops on cancel, and keeps what had arrived", async () => {
    const cancel = new AbortController();
    await serve((_, index) => {
      if (index === 3) cancel.abort();
      return GOOD;
    });
    await assert.rejects(askMany(await open("openai", 1), 10, cancel.signal), { name: "AbortError" });
    const resumed = await open();
    await askMany(resumed, 10);
    assert.equal(resumed.usage().cachedCalls, 3);
  });

  it("sends a provider's key only to that provider's host, loopback being no exception", async () => {
    await serve(() => GOOD);
    const sent = async (backend: Backend) => {
      await (await open(backend)).ask(question(mock.requests.length), signal);
      const { headers } = mock.requests.at(-1)!;
      return headers.authorization ?? headers["x-api-key"];
    };
    Object.assign(process.env, { OPENAI_API_KEY: "for-openai", ANTHROPIC_API_KEY: "for-anthropic" });
    assert.deepEqual([await sent("openai"), await sent("anthropic")], [undefined, undefined]);
    const keyFor = (url: string) => findEndpoint("openai", url, { value: undefined, source: "" }).apiKey;
    assert.equal(keyFor("https://judge.example/v1"), null);
    process.env.OPENAI_BASE_URL = "https://judge.example/v1";
    assert.equal(keyFor("https://judge.example/v1"), "for-openai");
    process.env.CAPTION_REVIEW_JUDGE_KEY = "for-this-host";
    assert.deepEqual([await sent("openai"), await sent("anthropic")], ["Bearer for-this-host", "for-this-host"]);
  });

  it("keeps the key out of a stored failure", async () => {
    process.env.CAPTION_REVIEW_JUDGE_KEY = "very-secret-key";
    const model = await serve(({ headers }) => ({ status: 400, body: `Refused ${headers.authorization}` }));
    assert.match(JSON.stringify(await model.ask(question("a"), signal)), /Refused Bearer \[redacted\]/);
  });
});

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer, type IncomingHttpHeaders } from "node:http";
import type { AddressInfo } from "node:net";
import fc from "fast-check";
import { RtvlmClient } from "../../src/capture/client.ts";
import { collectReply } from "../../src/capture/reply.ts";
import { quietJob } from "../support/harness.ts";

const record = (fields: object) => `data: ${JSON.stringify(fields)}\r\n\r\n`;
const chunk = (id: number, more = {}) =>
  record({
    chunk_responses: [
      { chunk_id: id, start_time: `${id * 10}.0`, end_time: `${id * 10 + 10}.0`, content: `é ${id}`, ...more },
    ],
    usage: null,
  });
const ending = (planned: number) => `${record({ usage: { total_chunks_processed: planned } })}data: [DONE]\r\n\r\n`;

describe("a streamed reply", () => {
  let stream = "";
  let headers: IncomingHttpHeaders = {};
  const server = createServer((request, response) => {
    headers = request.headers;
    response.end(stream);
  });
  before(() => once(server.listen(0, "127.0.0.1"), "listening"));
  after(() => server.close().closeAllConnections());
  const collect = (text: string, login = "") => {
    stream = text;
    const client = new RtvlmClient(`http://${login}127.0.0.1:${(server.address() as AddressInfo).port}`);
    return collectReply(client, { chunk_duration: 10 }, { signal: quietJob().signal, stallSeconds: 30 });
  };

  it("needs no listing of files from the server", async () => {
    stream = '{"detail": "Not Found"}';
    assert.deepEqual(await new RtvlmClient(`http://127.0.0.1:${(server.address() as AddressInfo).port}`).files(), []);
  });

  it("is whole exactly when every planned id arrived, in any order and however often", async () => {
    const holds = async (ids: number[]) => {
      const { fault, chunks } = await collect(`${ids.map((id) => chunk(id)).join(": ping\r\n\r\n")}${ending(4)}`);
      const distinct = [...new Set(ids)].sort();
      assert.deepEqual(
        chunks.map(({ text }) => text),
        distinct.map((id) => `é ${id}`),
      );
      assert.equal(fault === null, distinct.length === 4);
    };
    await fc.assert(fc.asyncProperty(fc.array(fc.nat(3)), holds), { seed: 1, numRuns: 50 });
  });

  it("fails on a bare failure record, a chunk's own error or a cancel", async () => {
    assert.equal((await collect(chunk(0) + record({ usage: null }) + ending(1))).fault?.kind, "failed");
    const failed = await collect(chunk(0, { error: { message: "CUDA out of memory", code: 503 } }) + ending(1));
    assert.deepEqual(failed.fault, {
      kind: "failed",
      detail: "CUDA out of memory",
      firstMissing: 0,
      request: { chunk_duration: 10 },
    });
    const cancelled = await collect(chunk(0) + record({ error: { code: "RequestCancelled", message: "Cancelled" } }));
    assert.deepEqual(cancelled.fault, {
      kind: "cut",
      detail: "Cancelled",
      firstMissing: 1,
      request: { chunk_duration: 10 },
    });
  });

  it("numbers the chunks of release 3.1 by their times", async () => {
    const { chunks } = await collect(chunk(1, { chunk_id: undefined }) + chunk(0, { chunk_id: undefined }) + ending(2));
    assert.deepEqual(
      chunks.map(({ id, text }) => [id, text]),
      [
        [0, "é 0"],
        [1, "é 1"],
      ],
    );
  });

  it("is refused when it is not RT-VLM's or past the size limit", async () => {
    await assert.rejects(collect("data: <html>\r\n\r\n"), /not RT-VLM's: <html>/);
    assert.match(
      String((await collect(chunk(0, { content: "x".repeat(9 << 20) }) + ending(1))).fault?.detail),
      /exceeded/i,
    );
  });

  it("is asked for with the URL's login", async () => {
    await collect(ending(1), "me:p%40ss@");
    assert.equal(headers.authorization, `Basic ${btoa("me:p@ss")}`);
  });
});

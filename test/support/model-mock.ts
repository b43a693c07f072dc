import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { dirname } from "node:path";
import { text as readBody } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { findProgram, scratchFolder } from "./harness.ts";
import { judgeReply } from "./judge-reply.ts";

export interface MockRequest {
  path: string;
  headers: IncomingHttpHeaders;
  body: Record<string, unknown>;
  bytes: number;
  system: string;
  user: string;
  /** `performance.now()` on arrival. */
  at: number;
}

/** The model's text, or a raw HTTP response. */
export type MockReply =
  string | { status: number; headers?: Record<string, string>; body?: string; blanksEveryMs?: number };

export interface MockOptions {
  latencyMs?: number;
  /** What `GET /v1/models` lists. Without it there is no such route. */
  models?: object[];
  /** By default, a judgement from word overlap. */
  reply?(request: MockRequest, index: number): MockReply | Promise<MockReply>;
}

type Content = string | { text?: string }[] | undefined;

function lastText(content: Content) {
  return typeof content === "string" ? content : (content?.findLast((part) => part.text)?.text ?? "");
}

function sendJson(response: ServerResponse, value: unknown) {
  response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(value));
}

function answer(response: ServerResponse, request: MockRequest, text: string) {
  const [input, output] = [Math.ceil(request.bytes / 4), Math.ceil(text.length / 4)];
  if (request.path.includes("/chat/completions")) {
    const choices = [{ index: 0, message: { role: "assistant", content: text }, finish_reason: "stop" }];
    return sendJson(response, { choices, usage: { prompt_tokens: input, completion_tokens: output } });
  }
  const usage = { input_tokens: input, output_tokens: output };
  const message = { id: "msg_1", type: "message", role: "assistant", model: request.body.model, usage };
  if (!request.body.stream) return sendJson(response, { ...message, content: [{ type: "text", text }] });
  const events = [
    { type: "message_start", message: { ...message, content: [] } },
    { type: "content_block_start", index: 0, content_block: { type: "text", text: "" } },
    { type: "content_block_delta", index: 0, delta: { type: "text_delta", text } },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: "end_turn" }, usage },
    { type: "message_stop" },
  ];
  response.writeHead(200, { "content-type": "text/event-stream" });
  response.end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(""));
}

/** A model server on loopback that speaks the OpenAI and Anthropic formats, the latter plain or streamed. */
export async function startModelMock(options: MockOptions = {}) {
  const requests: MockRequest[] = [];
  const load = { now: 0, peak: 0 };
  const server = createServer(async (incoming, response) => {
    const raw = await readBody(incoming).catch(() => "");
    const path = incoming.url ?? "";
    if (options.models && path === "/v1/models") return sendJson(response, { data: options.models });
    if (!raw || !/^\/v1\/(chat\/completions|messages)(\?|$)/.test(path)) return void response.writeHead(404).end();
    const body = JSON.parse(raw);
    const said = (role: string) =>
      lastText(body.messages.findLast((turn: { role: string }) => turn.role === role)?.content);
    const request = {
      path,
      headers: incoming.headers,
      body,
      bytes: Buffer.byteLength(raw),
      system: lastText(body.system) || said("system"),
      user: said("user"),
      at: performance.now(),
    };
    const index = requests.push(request) - 1;
    load.peak = Math.max(load.peak, ++load.now);
    const latency = options.latencyMs ? sleep(options.latencyMs) : null;
    const reply = await (options.reply ? options.reply(request, index) : judgeReply(request.user));
    await latency;
    load.now--;
    if (typeof reply === "string") answer(response, request, reply);
    else if (reply.blanksEveryMs) {
      const blanks = setInterval(() => response.write(" "), reply.blanksEveryMs);
      response.writeHead(reply.status).on("close", () => clearInterval(blanks));
    } else
      response
        .writeHead(reply.status, { "content-type": "application/json", ...reply.headers })
        .end(reply.body ?? "{}");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    url,
    requests,
    load,
    /** CLI arguments that judge through this mock. */
    judgeArgs: ["--judge", "openai", "--judge-model", "mock-judge", "--judge-url", `${url}/v1`],
    /** The whole environment (use `extendEnv: false`) in which the real `claude` can reach only this mock. */
    claudeEnv: () => ({
      PATH: `${dirname(findProgram("claude") ?? "")}:${process.env.PATH}`,
      HOME: scratchFolder(),
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: "dummy-key",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      CAPTION_REVIEW_HOME: process.env.CAPTION_REVIEW_HOME ?? "",
    }),
    async close() {
      server.closeAllConnections();
      await once(server.close(), "close");
    },
  };
}

export type ModelMock = Awaited<ReturnType<typeof startModelMock>>;

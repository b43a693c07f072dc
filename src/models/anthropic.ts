import * as z from "zod";
import { anthropicUsage } from "./anthropic-usage.ts";
import type { Endpoint } from "./endpoint.ts";
import { jsonPoster } from "./http.ts";
import { tokenLimiter, USUAL_TOKEN_LIMIT } from "./token-limit.ts";
import type { Completion, Transport } from "./transport.ts";

/** This API refuses a schema with bounds. */
const BOUND = /^(minimum|maximum|(min|max)(Items|Length))$/;

const messageReply = z.object({
  content: z.array(z.object({ text: z.string().optional() })),
  stop_reason: z.unknown().optional(),
  usage: anthropicUsage,
});

function outputConfig(schema: object): object {
  const unbounded = JSON.stringify(schema, (key, value) => (BOUND.test(key) ? undefined : value));
  return { format: { type: "json_schema", schema: JSON.parse(unbounded) } };
}

export function anthropicTransport(endpoint: Endpoint, model: string): Transport {
  const post = jsonPoster({
    endpoint,
    path: endpoint.url.endsWith("/v1") ? "/messages" : "/v1/messages",
    headers: { "anthropic-version": "2023-06-01", ...(endpoint.apiKey ? { "x-api-key": endpoint.apiKey } : {}) },
    reply: messageReply,
  });
  const limited = tokenLimiter(USUAL_TOKEN_LIMIT);
  return ({ system, pictures, user, json, fields = {} }, signal) => {
    const shown = pictures?.flatMap(({ label, jpeg }) => [
      { type: "text", text: label },
      { type: "image", source: { type: "base64", media_type: "image/jpeg", data: jpeg.toString("base64") } },
    ]);
    const messages = [{ role: "user", content: shown ? [...shown, { type: "text", text: user }] : user }];
    const choices = {
      temperature: [0],
      ...(json?.schema && { output_config: [outputConfig(json.schema), undefined] }),
    };
    const send = async (limit?: number): Promise<Completion> => {
      const body = { model, max_tokens: limit, ...(system && { system }), messages, ...fields };
      const { content, stop_reason, usage } = await post(body, choices, signal);
      const text = content.map((block) => block.text ?? "").join("");
      return { text, cutOff: stop_reason === "max_tokens", calls: 1, ...usage, costUsd: null };
    };
    return "max_tokens" in fields ? send() : limited(send);
  };
}

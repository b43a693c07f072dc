import * as z from "zod";
import { anthropicUsage } from "./anthropic-usage.ts";
import type { Endpoint } from "./endpoint.ts";
import { jsonPoster } from "./http.ts";
import type { Transport } from "./transport.ts";

const messageReply = z.object({ content: z.array(z.object({ text: z.string().optional() })), usage: anthropicUsage });

export function anthropicTransport(endpoint: Endpoint, model: string): Transport {
  const post = jsonPoster({
    endpoint,
    path: endpoint.url.endsWith("/v1") ? "/messages" : "/v1/messages",
    headers: { "anthropic-version": "2023-06-01", ...(endpoint.apiKey ? { "x-api-key": endpoint.apiKey } : {}) },
    preferred: { temperature: 0 },
    reply: messageReply,
  });
  return async ({ system, user }, signal) => {
    const reply = await post({ model, max_tokens: 4096, system, messages: [{ role: "user", content: user }] }, signal);
    return { text: reply.content.map((block) => block.text ?? "").join(""), ...reply.usage, costUsd: null };
  };
}

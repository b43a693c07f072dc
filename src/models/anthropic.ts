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
  return async ({ system, pictures, user, fields }, signal) => {
    const shown = pictures?.flatMap(({ label, jpeg }) => [
      { type: "text", text: label },
      { type: "image", source: { type: "base64", media_type: "image/jpeg", data: jpeg.toString("base64") } },
    ]);
    const messages = [{ role: "user", content: shown ? [...shown, { type: "text", text: user }] : user }];
    const reply = await post({ model, max_tokens: 4096, ...(system && { system }), messages, ...fields }, signal);
    return { text: reply.content.map((block) => block.text ?? "").join(""), ...reply.usage, costUsd: null };
  };
}

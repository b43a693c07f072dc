import * as z from "zod";
import type { Endpoint } from "./endpoint.ts";
import { jsonPoster } from "./http.ts";
import type { Completion, Transport } from "./transport.ts";

const chatReply = z.object({
  choices: z.array(z.object({ message: z.object({ content: z.string().nullish() }) })).min(1),
  usage: z
    .object({
      prompt_tokens: z.number().nullish(),
      completion_tokens: z.number().nullish(),
      cost: z.number().nullish(),
    })
    .nullish()
    .catch(null),
});

export function openAiHeaders({ apiKey }: Endpoint): Record<string, string> {
  return apiKey ? { authorization: `Bearer ${apiKey}` } : {};
}

/** Chat completions on OpenAI, vLLM, NIM, Ollama or RT-VLM. `preferred` fields are dropped if the server refuses them. */
export function chatClient(
  endpoint: Endpoint,
  preferred: Record<string, unknown>,
): (body: object, signal: AbortSignal) => Promise<Completion> {
  const post = jsonPoster({
    endpoint,
    path: "/chat/completions",
    headers: openAiHeaders(endpoint),
    preferred,
    reply: chatReply,
  });
  return async (body, signal) => {
    const { choices, usage } = await post(body, signal);
    return {
      text: choices[0]?.message.content ?? "",
      inputTokens: usage?.prompt_tokens ?? 0,
      outputTokens: usage?.completion_tokens ?? 0,
      costUsd: usage?.cost ?? null,
    };
  };
}

export function openAiTransport(endpoint: Endpoint, model: string): Transport {
  const greedy = { temperature: 0, max_tokens: 4096 };
  const forText = chatClient(endpoint, greedy);
  const forJson = chatClient(endpoint, { ...greedy, response_format: { type: "json_object" } });
  return ({ system, pictures, user, json, fields }, signal) => {
    const shown = pictures?.flatMap(({ label, jpeg }) => [
      { type: "text", text: label },
      { type: "image_url", image_url: { url: `data:image/jpeg;base64,${jpeg.toString("base64")}` } },
    ]);
    const messages = [
      ...(system ? [{ role: "system", content: system }] : []),
      { role: "user", content: shown ? [...shown, { type: "text", text: user }] : user },
    ];
    return (json ? forJson : forText)({ model, messages, ...fields }, signal);
  };
}

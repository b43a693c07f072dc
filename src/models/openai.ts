import * as z from "zod";
import type { Endpoint } from "./endpoint.ts";
import { type Choices, jsonPoster } from "./http.ts";
import { tokenLimiter, USUAL_TOKEN_LIMIT } from "./token-limit.ts";
import type { Completion, Prompt, Transport } from "./transport.ts";

/** Some servers give a list of parts, with the reasoning as a part of another type. */
const textOfParts = z
  .array(z.object({ type: z.string().default("text"), text: z.string().catch("") }))
  .transform((parts) => parts.map(({ type, text }) => (/^(output_)?text$/.test(type) ? text : "")).join(""));

const choice = z.object({
  message: z.object({
    content: z.union([z.string(), textOfParts]).nullish(),
    refusal: z.string().nullish().catch(null),
  }),
  finish_reason: z.unknown().optional(),
});
const chatReply = z.object({
  choices: z.tuple([choice], choice),
  usage: z
    .object({
      prompt_tokens: z.number().nullish(),
      prompt_tokens_details: z.object({ cached_tokens: z.number() }).nullish().catch(null),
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
): (body: object, signal: AbortSignal, choices?: Choices) => Promise<Completion> {
  const post = jsonPoster({ endpoint, path: "/chat/completions", headers: openAiHeaders(endpoint), reply: chatReply });
  const usual = Object.fromEntries(Object.entries(preferred).map(([field, value]) => [field, [value]]));
  const limited = typeof preferred.max_tokens === "number" && tokenLimiter(preferred.max_tokens);
  return (body, signal, choices) => {
    const send = async (limit?: number): Promise<Completion> => {
      const reply = await post(body, { ...usual, ...(limit && { max_tokens: [limit] }), ...choices }, signal);
      const [{ message, finish_reason }] = reply.choices;
      return {
        text: message.content ?? message.refusal ?? "",
        cutOff: finish_reason === "length",
        calls: 1,
        inputTokens: reply.usage?.prompt_tokens ?? 0,
        cachedTokens: reply.usage?.prompt_tokens_details?.cached_tokens,
        outputTokens: reply.usage?.completion_tokens ?? 0,
        costUsd: reply.usage?.cost ?? null,
      };
    };
    return limited && !("max_tokens" in body) ? limited(send) : send();
  };
}

function replyFormats({ json }: Prompt): Choices {
  if (!json) return {};
  const strict = { type: "json_schema", json_schema: { name: "reply", strict: true, schema: json.schema } };
  return { response_format: [...(json.schema ? [strict] : []), { type: "json_object" }] };
}

export function openAiTransport(endpoint: Endpoint, model: string): Transport {
  const chat = chatClient(endpoint, { temperature: 0, max_tokens: USUAL_TOKEN_LIMIT });
  const verbatim = chatClient(endpoint, {});
  return (prompt, signal) => {
    const { system, pictures, user, fields } = prompt;
    const shown = pictures?.flatMap(({ label, jpeg }) => [
      { type: "text", text: label },
      { type: "image_url", image_url: { url: `data:image/jpeg;base64,${jpeg.toString("base64")}` } },
    ]);
    const messages = [
      ...(system ? [{ role: "system", content: system }] : []),
      { role: "user", content: shown ? [...shown, { type: "text", text: user }] : user },
    ];
    return (fields ? verbatim : chat)(
      { ...fields, model, messages, ...(fields && { stream: false }) },
      signal,
      replyFormats(prompt),
    );
  };
}

import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { readChart } from "./chart-reader.ts";
import { ApiError } from "./http.ts";
import { countTokens, inputSize } from "./model.ts";
import { chatRequest, parseBody } from "./requests.ts";
import type { ServerState } from "./state.ts";

/** Uses only the first image, and never VLM_SYSTEM_PROMPT, as the server does. */
export async function chatCompletion({ settings, signal }: ServerState, body: Buffer): Promise<object> {
  const request = parseBody(chatRequest, body);
  const { model } = settings;
  if (request.model !== model) throw new ApiError(400, "BadParameters", `No such model '${request.model}'`);
  if ((request.temperature ?? 0) > 1) throw new ApiError(400, "BadParameters", "temperature must be at most 1");
  const parts = request.messages.flatMap(({ content }) =>
    typeof content === "string" ? [{ type: "text" as const, text: content }] : content,
  );
  const prompt = parts.flatMap((part) => (part.type === "text" ? [part.text] : [])).join("\n");
  const url = parts.find((part) => part.type === "image_url")?.image_url.url;
  if (url !== undefined && !url.startsWith("data:"))
    throw new ApiError(403, "Forbidden", "The simulator fetches no URLs");
  const image = url && Buffer.from(url.slice(url.indexOf(",") + 1), "base64");
  const content = image
    ? readChart(image, prompt, { ...inputSize(settings, request), pruningRate: settings.pruningRate })
    : "I am a simulator, and only answer questions about videos and charts.";
  await sleep(settings.chunkMs / 2, undefined, { signal });
  const { width, height } = inputSize(settings, request);
  const seen = image ? Math.round((width * height * (1 - settings.pruningRate)) / 1024) : 0;
  const [input, output] = [countTokens(prompt) + seen, countTokens(content)];
  return {
    id: randomUUID(),
    object: "chat.completion",
    created: Math.floor(Date.now() / 1000),
    model,
    choices: [
      { index: 0, message: { role: "assistant", content, reasoning_description: null }, finish_reason: "stop" },
    ],
    usage: { prompt_tokens: input, completion_tokens: output, total_tokens: input + output },
  };
}

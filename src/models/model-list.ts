import { request } from "undici";
import * as z from "zod";
import type { Endpoint } from "./endpoint.ts";
import { dispatcherFor, routeOf } from "./http.ts";
import { openAiHeaders } from "./openai.ts";

const TIMEOUT_MS = 5000;

const modelList = z.object({
  data: z.array(
    z.object({
      id: z.string(),
      shutdown_date: z.string().nullish().catch(null),
      /** Where vLLM has the weights from. */
      root: z.string().nullish().catch(null),
      /** llama.cpp's. */
      meta: z.object({ n_params: z.number(), size: z.number() }).nullish().catch(null),
      /** Only RT-VLM has this. */
      api_type: z.unknown().optional(),
    }),
  ),
});
export type ListedModel = z.infer<typeof modelList>["data"][number];

/** What an OpenAI-compatible API offers. Empty where it does not say, as many gateways do not. */
export async function listModels(endpoint: Endpoint): Promise<ListedModel[]> {
  const { url, login } = routeOf(endpoint, "/models");
  const [headers, signal] = [{ ...login, ...openAiHeaders(endpoint) }, AbortSignal.timeout(TIMEOUT_MS)];
  return request(url, { headers, signal, dispatcher: dispatcherFor(url, {}) })
    .then(async ({ body }) => modelList.parse(await body.json()).data)
    .catch(() => []);
}

/** The model that answers to this name. llama.cpp serves one, under whatever name it is asked. */
export async function servedModel(endpoint: Endpoint, name?: string): Promise<ListedModel | undefined> {
  const listed = await listModels(endpoint);
  return listed.length === 1 ? listed[0] : listed.find(({ id }) => id === name);
}

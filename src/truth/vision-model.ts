import { findEndpoint, type Provider, parseHttpUrl } from "../models/endpoint.ts";
import { listModels } from "../models/model-list.ts";
import type { ApiModel } from "../models/types.ts";
import { DEFAULT_MODELS } from "../spec/defaults.ts";
import type { TruthOptions } from "./types.ts";

const KEY_VARIABLE = "CAPTION_REVIEW_GT_KEY";

function providerFor({ gtEndpoint, gtModel }: TruthOptions): Provider {
  if (gtEndpoint) return parseHttpUrl(gtEndpoint).host === "api.anthropic.com" ? "anthropic" : "openai";
  if (gtModel) return gtModel.startsWith("claude") ? "anthropic" : "openai";
  const { OPENAI_API_KEY, OPENAI_BASE_URL, ANTHROPIC_API_KEY } = process.env;
  return ANTHROPIC_API_KEY && !OPENAI_API_KEY && !OPENAI_BASE_URL ? "anthropic" : "openai";
}

/** The model that makes ground truth on the host. An endpoint that serves only one needs no name. */
export async function chooseVisionModel(options: TruthOptions): Promise<ApiModel> {
  const provider = providerFor(options);
  const ownKey = { value: process.env[KEY_VARIABLE], source: KEY_VARIABLE };
  const endpoint = findEndpoint(provider, options.gtEndpoint, ownKey);
  const listed = options.gtEndpoint && !options.gtModel && provider === "openai" ? await listModels(endpoint) : [];
  const only = listed.length === 1 ? listed[0]?.id : undefined;
  return { provider, endpoint, name: options.gtModel || only || DEFAULT_MODELS[provider] };
}

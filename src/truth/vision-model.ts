import { type Endpoint, findEndpoint, type Provider, parseHttpUrl } from "../models/endpoint.ts";
import { servedModel } from "../models/model-list.ts";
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

function endpointFor(options: TruthOptions): Endpoint {
  const ownKey = { value: process.env[KEY_VARIABLE], source: KEY_VARIABLE };
  return findEndpoint(providerFor(options), options.gtEndpoint, ownKey);
}

/** An endpoint that serves only one model needs no name for it. */
export async function onlyModelAt(options: TruthOptions): Promise<string | null> {
  if (!options.gtEndpoint || providerFor(options) !== "openai") return null;
  return (await servedModel(endpointFor(options)))?.id ?? null;
}

/** The model that makes ground truth on the host. */
export async function chooseVisionModel(options: TruthOptions): Promise<ApiModel> {
  const provider = providerFor(options);
  const name = options.gtModel || (await onlyModelAt(options)) || DEFAULT_MODELS[provider];
  return { provider, endpoint: endpointFor(options), name };
}

// Tells an OpenAI-compatible vision server from RT-VLM, which has the same chat and model routes.
import { ARMS, type ArmName } from "../../captions/types.ts";
import { RtvlmClient, serverIdentity } from "../../capture/client.ts";
import { type Endpoint, findEndpoint } from "../../models/endpoint.ts";
import { listModels } from "../../models/model-list.ts";
import { UserError } from "../../platform/errors.ts";
import { nameOption } from "../../spec/naming.ts";
import type { Spec } from "../../spec/options.ts";
import { type UrlPair, urlPairs } from "../urls/pairs.ts";

const KEY_VARIABLES = { ref: "CAPTION_REVIEW_REF_KEY", hyp: "CAPTION_REVIEW_HYP_KEY" };
const MODELS_NAMED = 5;

export interface VisionServer {
  endpoint: Endpoint;
  model: string;
  /** Every model that it lists. */
  listed: string[];
}

export type VisionPair = Partial<Record<ArmName, VisionServer>>;

function endpointOf(url: string, role: ArmName, urls: UrlPair): Endpoint {
  const own = serverIdentity(url);
  const sharing = [role, ...ARMS].filter((arm) => urls[arm] && serverIdentity(urls[arm]) === own);
  const value = sharing.map((arm) => process.env[KEY_VARIABLES[arm]]).find(Boolean);
  const api = url.replace(/(\/v1)?(\/chat\/completions)?\/*$/, "/v1");
  return findEndpoint("openai", api, { value, source: KEY_VARIABLES[role] });
}

/** Null for RT-VLM, and for a server that does not answer. A named model stands in for a list that cannot be had. */
async function recognise(url: string, role: ArmName, urls: UrlPair, spec: Spec): Promise<VisionServer | null> {
  const endpoint = endpointOf(url, role, urls);
  const models = await listModels(endpoint);
  const listed = models.map(({ id }) => id);
  const model = spec.visionModel ?? listed[0];
  if (!model || models.some(({ api_type }) => api_type)) return null;
  if (!spec.visionModel && (await new RtvlmClient(url).mayBeRtvlm())) return null;
  if (spec.visionModel || listed.length === 1) return { endpoint, model, listed };
  const names = listed.slice(0, MODELS_NAMED).join(", ") + (listed.length > MODELS_NAMED ? " and more" : "");
  throw new UserError(`${serverIdentity(url)} serves ${names}.`, `Choose one with ${nameOption("visionModel")}.`);
}

async function recognisePair(urls: UrlPair, spec: Spec): Promise<VisionPair | null> {
  const named = ARMS.flatMap((role) => {
    const url = urls[role];
    return url ? { role, url } : [];
  });
  const found = await Promise.all(
    named.map(async (arm) => ({ ...arm, server: await recognise(arm.url, arm.role, urls, spec) })),
  );
  if (found.every(({ server }) => !server)) return null;
  const other = found.find(({ server }) => !server);
  if (!other) return Object.fromEntries(found.map(({ role, server }) => [role, server]));
  throw new UserError(
    `One arm is an OpenAI-compatible vision server, and ${serverIdentity(other.url)} is RT-VLM or lists no model.`,
    `Give two servers of one kind, and check that both are running and that ${KEY_VARIABLES[other.role]} holds any key needed.`,
  );
}

/** The vision servers behind each pair of URLs, or why that pair is left out. Null where there are none. */
export async function findVisionServers(spec: Spec): Promise<(VisionPair | UserError)[] | null> {
  const found = await Promise.all(
    urlPairs(spec).map((urls) =>
      recognisePair(urls, spec).catch((error) => (error instanceof UserError ? error : Promise.reject(error))),
    ),
  );
  if (found.every((pair) => !pair || pair instanceof UserError)) {
    const refusal = found.find(Boolean);
    if (refusal) throw refusal;
    return null;
  }
  const other = new UserError(
    "It is RT-VLM or lists no model, and the others are vision servers.",
    "Check that it is running.",
  );
  return found.map((pair) => pair ?? other);
}

import { isDeepStrictEqual } from "node:util";
import type { ArmName } from "../captions/types.ts";
import type { ArmSettings } from "../change/types.ts";
import { END } from "../rounds/spans.ts";
import { CAPTION_PROMPT } from "./prompt.ts";
import type { ServerSettings } from "./target.ts";

export type RequestFields = Record<string, unknown>;
type Arms = Record<ArmName, ArmSettings>;

/** Frame count, frame size and system prompt are left out on purpose: a field would hide a change to its variable. */
const OUR_FIELDS = { prompt: CAPTION_PROMPT, chunk_duration: 10, seed: 1, max_tokens: 4096 };
/** Each is needed: release 3.2.0 takes a temperature of 0 for 1, and a remote model is not given top_k. */
const GREEDY = { temperature: 0, top_p: 1, top_k: 1 };
const SERVER_MAX_TOKENS = 512;

/** Without these the selector prints nothing. */
const SELECTOR_LOGGING = { GST_DEBUG: "nvdsframeselector:4", GST_DEBUG_NO_COLOR: "1" };
/** Or test captions would reach a deployment's consumers and raise real incidents. */
const BUS_OFF = { MESSAGE_BUS: "", ERROR_BUS: "", KAFKA_ENABLED: "false", ENABLE_REDIS_ERROR_MESSAGES: "false" };
/** Or the arm that goes second on a server would find its frames there, and look faster. */
export const CACHES_OFF = {
  VLLM_ENABLE_PREFIX_CACHING: "false",
  RTVI_VLLM_ENABLE_PREFIX_CACHING: null,
  VLLM_DISABLE_MM_PREPROCESSOR_CACHE: "true",
  RTVI_VLLM_DISABLE_MM_PREPROCESSOR_CACHE: null,
};

function otherArm(arm: ArmName): ArmName {
  return arm === "ref" ? "hyp" : "ref";
}

export function armServer(arms: Arms, arm: ArmName): ServerSettings {
  const unset = Object.fromEntries(Object.keys(arms[otherArm(arm)].env).map((name) => [name, null]));
  const servesBoth = isDeepStrictEqual(arms.ref.env, arms.hyp.env) && !isDeepStrictEqual(arms.ref, arms.hyp);
  const ours = { ...SELECTOR_LOGGING, ...BUS_OFF, ...(servesBoth && CACHES_OFF) };
  return { role: arm, env: { ...unset, ...arms[arm].env, ...ours } };
}

function samplingOf({ env, request }: ArmSettings): unknown[] {
  const variables = [env.VLLM_DEFAULT_TOP_K, env.RTVI_VLLM_DEFAULT_TOP_K];
  return [...variables, ...[...Object.keys(GREEDY), "seed"].map((name) => request[name])];
}

/** Greedy decoding, unless the change is to sampling or the configuration asks for chance. */
function ourSampling(arms: Arms): RequestFields {
  if (!isDeepStrictEqual(samplingOf(arms.ref), samplingOf(arms.hyp))) return {};
  const { request } = arms.ref;
  return request.temperature === 0 || Object.keys(GREEDY).every((name) => !(name in request)) ? GREEDY : {};
}

export function armRequest(arms: Arms, arm: ArmName): RequestFields {
  const [own, other] = [arms[arm].request, arms[otherArm(arm)].request];
  const fields: RequestFields = { ...OUR_FIELDS, ...ourSampling(arms), ...own };
  // Our limit would hide a change that removes the field, or that adds just what we send, so the server's default shows.
  const hides = arm === "hyp" ? "max_tokens" in other : other.max_tokens === OUR_FIELDS.max_tokens;
  if (hides && !("max_tokens" in own)) delete fields.max_tokens;
  return fields;
}

/** Repeat k has seed k, in both arms. */
export function forRepeat(fields: RequestFields, repeat: number): RequestFields {
  return typeof fields.seed === "number" ? { ...fields, seed: fields.seed + repeat - 1 } : fields;
}

export function tokenLimit(fields: RequestFields): number {
  return Number(fields.max_tokens ?? SERVER_MAX_TOKENS);
}

/** Our own token limit must stay under the server's, or every request is refused. */
export function withinTokenLimit(fields: RequestFields, env: Record<string, string> | null): RequestFields {
  const limit = Number(env?.VLM_MAX_GENERATION_TOKENS);
  const tooHigh = fields.max_tokens === OUR_FIELDS.max_tokens && limit >= 1 && limit < OUR_FIELDS.max_tokens;
  return tooHigh ? { ...fields, max_tokens: limit } : fields;
}

/** Where a request cuts the video: chunk k starts at `from + k * step` seconds. */
export function chunking(fields: RequestFields): { length: number; step: number; from: number } {
  const length = Number(fields.chunk_duration);
  const from = Number(Object(fields.media_info).start_offset ?? 0);
  return { length, step: length - Number(fields.chunk_overlap_duration ?? 0), from };
}

/** The same request for chunk `id` alone, or for the rest of the video from there. Its reply counts from 0. */
export function fromChunk(fields: RequestFields, id: number, extent: "alone" | "onwards"): RequestFields {
  const { length, step, from } = chunking(fields);
  if (length === 0) return fields;
  const start = from + id * step;
  const end = extent === "alone" ? start + length : Number(Object(fields.media_info).end_offset ?? END);
  return { ...fields, media_info: { type: "offset", start_offset: start, end_offset: end } };
}

export function serverPort(env: ServerSettings["env"]): number {
  return Number(env.BACKEND_PORT) || 8000;
}

import type { ArmName } from "../captions/types.ts";
import type { ArmSettings } from "../change/types.ts";
import { CAPTION_PROMPT } from "./prompt.ts";
import type { ServerSettings } from "./target.ts";

export type RequestFields = Record<string, unknown>;
type Arms = Record<ArmName, ArmSettings>;

/** Frame count, frame size and system prompt are left out on purpose: a field would hide a change to its variable. */
const OUR_FIELDS = { prompt: CAPTION_PROMPT, chunk_duration: 10, temperature: 0, top_p: 1, seed: 1, max_tokens: 4096 };
const SERVER_MAX_TOKENS = 512;
const LATEST_OFFSET = 4_000_000_000;

/** Without these the selector prints nothing. */
const SELECTOR_LOGGING = { GST_DEBUG: "nvdsframeselector:4", GST_DEBUG_NO_COLOR: "1" };
/** Or test captions would reach a deployment's consumers and raise real incidents. */
export const BUS_OFF = { MESSAGE_BUS: "", ERROR_BUS: "", KAFKA_ENABLED: "false", ENABLE_REDIS_ERROR_MESSAGES: "false" };

function otherArm(arm: ArmName): ArmName {
  return arm === "ref" ? "hyp" : "ref";
}

export function armServer(arms: Arms, arm: ArmName): ServerSettings {
  const unset = Object.fromEntries(Object.keys(arms[otherArm(arm)].env).map((name) => [name, null]));
  return { role: arm, env: { ...unset, ...arms[arm].env, ...SELECTOR_LOGGING, ...BUS_OFF } };
}

export function armRequest(arms: Arms, arm: ArmName, repeat: number): RequestFields {
  const [own, other] = [arms[arm].request, arms[otherArm(arm)].request];
  const fields: RequestFields = { ...OUR_FIELDS, ...own };
  for (const name of ["temperature", "top_p", "max_tokens"] as const) {
    // Ours would hide a change that removes the field, or that adds just what we send, so the server's default shows.
    const hides = arm === "hyp" ? name in other : other[name] === OUR_FIELDS[name];
    if (hides && !(name in own)) delete fields[name];
  }
  if (typeof fields.seed === "number") fields.seed += repeat - 1;
  return fields;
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
  const end = extent === "alone" ? start + length : LATEST_OFFSET;
  return { ...fields, media_info: { type: "offset", start_offset: start, end_offset: end } };
}

export function serverPort(env: ServerSettings["env"]): number {
  return Number(env.BACKEND_PORT) || 8000;
}

import { FRAMES_FIELD } from "../change/names.ts";
import { serverIdentity } from "./client.ts";
import type { ReadyServer } from "./launch.ts";
import type { Piece } from "./pieces.ts";
import type { RequestFields } from "./settings.ts";
import { UNFAIR_TIME } from "./stored.ts";

/** The fields that decide what the model reads before the prompt. */
const BEFORE_PROMPT = [
  ...["system_prompt", FRAMES_FIELD, "use_fps_for_chunking", "vlm_input_width", "vlm_input_height"],
  ...["mm_processor_kwargs", "chunk_duration", "chunk_overlap_duration", "media_info"],
];

const sent = new WeakMap<object, Set<string>>();

function mayCache({ env }: ReadyServer): boolean {
  const caching = env?.RTVI_VLLM_ENABLE_PREFIX_CACHING ?? env?.VLLM_ENABLE_PREFIX_CACHING ?? "true";
  return caching.toLowerCase() === "true" || env?.VLM_MODEL_TO_USE === "openai-compat";
}

/** Notes the frames that a server is sent, and warns if its prefix cache may hold them already. */
export function noteFramesSent(
  server: ReadyServer,
  { video, pieces }: { video: string; pieces?: Piece[] },
  fields: RequestFields,
): string[] {
  // Each arm connects to a running server anew, and its cache outlives the connection.
  const owner = server.startLog === null ? server.target : server.client;
  const frames = JSON.stringify([serverIdentity(server.url), video, pieces, BEFORE_PROMPT.map((name) => fields[name])]);
  const earlier = sent.get(owner) ?? new Set();
  const again = earlier.has(frames) && mayCache(server);
  sent.set(owner, earlier.add(frames));
  return again
    ? [`${UNFAIR_TIME} short: the server had seen these frames, and may have kept them in its prefix cache.`]
    : [];
}

import { FRAMES_FIELD, FRAMES_VARIABLE } from "../change/names.ts";
import type { ArmSettings } from "../change/types.ts";
import { CAPTION_PROMPT } from "./prompt.ts";
import { BUS_OFF, type RequestFields } from "./settings.ts";
import type { ServerSettings } from "./target.ts";

export const DEFAULT_GT_MODEL = "gpt-4.1";
const GT_FIELDS = { chunk_duration: 10, temperature: 0, top_p: 1, seed: 1, max_tokens: 4096 };

/** GT follows the base revision's prompt and is cut like REF. It takes nothing from the change. */
export function gtRequest(prompt: string | null, ref: ArmSettings): RequestFields {
  const shared = ["chunk_duration", "chunk_overlap_duration"].filter((name) => name in ref.request);
  return {
    ...GT_FIELDS,
    ...Object.fromEntries(shared.map((name) => [name, ref.request[name]])),
    prompt: prompt ?? CAPTION_PROMPT,
    [FRAMES_FIELD]: 60,
    use_fps_for_chunking: false,
  };
}

/** Without an `apiKey` the server keeps its own OpenAI key; null takes that away. */
export function gtServer(
  model: string,
  endpoint: string | undefined,
  apiKey: string | null | undefined,
): ServerSettings {
  return {
    role: "gt",
    env: {
      VLM_MODEL_TO_USE: "openai-compat",
      VIA_VLM_OPENAI_MODEL_DEPLOYMENT_NAME: model,
      VIA_VLM_ENDPOINT: endpoint ?? null,
      // A deployment fills this with its NGC key, which must not travel to the GT model's host.
      VIA_VLM_API_KEY: apiKey ?? null,
      ...(apiKey !== undefined && { OPENAI_API_KEY: apiKey }),
      REMOTE_VIDEO_INPUT: "false",
      CHOOSE_FSELECT: "false",
      [FRAMES_VARIABLE]: "60",
      MODEL_PATH: null,
      VLM_USE_FPS_FOR_CHUNKING: null,
      VLM_SYSTEM_PROMPT: null,
      ENABLE_DENSE_CAPTION: null,
      ...BUS_OFF,
    },
  };
}

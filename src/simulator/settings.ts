import { type Faults, parseFaults } from "./faults.ts";

export type Environment = Record<string, string | undefined>;

export interface SelectorSettings {
  fullStream: boolean;
  limit: number;
  staticCount: number;
  equidistant: boolean;
  floor: number;
  full: number;
  minimum: number;
  tighten: number;
}

export interface Settings {
  release: "3.2.0" | "3.3.0";
  model: string;
  modelPath: string;
  /** The `openai-compat` backend, which stands for the ground-truth model and makes no mistakes. */
  remote: boolean;
  frames: number;
  framesPerSecond: boolean;
  width: number;
  height: number;
  systemPrompt: string;
  pruningRate: number;
  defaultTopK: number;
  prefixCaching: boolean;
  maxModelLength: number;
  maxGenerationTokens: number;
  audio: boolean;
  selector: SelectorSettings | null;
  /** The selector is asked for, and the image lacks its plugin. */
  selectorMissing: boolean;
  logLevel: string;
  selectorLog: "off" | "plain" | "coloured";
  faults: Faults;
  incidentRecall: number;
  /** The added chance of overlooking an action, and all the variables, since any of them then reshuffles the noise. */
  noise: { oversight: number; key: string } | null;
  /** Those of other clients, as its metrics count them. */
  liveStreams: number;
  startMs: number;
  /** For 20 frames at the default size. Fewer or smaller frames take less. */
  chunkMs: number;
  /** Added to the first request after a start. */
  coldMs: number;
  pingMs: number;
}

export const USUAL_INPUT = { frames: 20, width: 608, height: 320 };
export const USUAL_TOP_K = 20;
const USUAL_MODEL = "ngc:nim/nvidia/cosmos3-nano-reasoner:bf16-final";

/** The name of the folder that the server would download the model into. */
function localModelId(path: string): string {
  if (path.startsWith("ngc:")) return path.slice("ngc:".length).replace(/[/:]/g, "_");
  return path.split("/").findLast(Boolean) ?? path;
}

/** Reads RT-VLM's own variables, and `SIM_*` for what only the simulator has. */
export function readSettings(given: Environment): Settings {
  const faults = parseFaults(given.SIM_FAULT);
  const env: Environment = { ...given, [faults.get("ignores") ?? ""]: undefined };
  const number = (name: string, fallback: number): number => (env[name] ? Number(env[name]) : fallback);
  const remote = env.VLM_MODEL_TO_USE === "openai-compat";
  const modelPath = env.MODEL_PATH || USUAL_MODEL;
  const sized = env.VLM_INPUT_WIDTH && env.VLM_INPUT_HEIGHT;
  const selector: SelectorSettings = {
    fullStream: env.FSELECT_FULL_STREAM !== "false",
    limit: number("NVDS_FSELECT_SELECTION_COUNT", 10),
    staticCount: number("NVDS_FSELECT_STATIC_FRAME_COUNT", 3),
    equidistant: env.NVDS_FSELECT_EQUIDISTANT_OUTPUT === "1",
    floor: number("NVDS_FSELECT_OF_FLOOR", 150),
    full: number("NVDS_FSELECT_OF_MC_FULL", 3000),
    minimum: number("NVDS_FSELECT_OF_MIN", 5),
    tighten: number("NVDS_FSELECT_OF_TIGHTEN", 0.5),
  };
  const selectorLogs = /(^|,)nvdsframeselector:[4-9]/.test(env.GST_DEBUG ?? "");
  const usualFrames = faults.has("one-frame") ? 1 : USUAL_INPUT.frames;
  const release = env.SIM_RELEASE === "3.2.0" ? "3.2.0" : "3.3.0";
  return {
    release,
    model:
      faults.get("model-id") ||
      (remote ? env.VIA_VLM_OPENAI_MODEL_DEPLOYMENT_NAME || "gpt-4o" : localModelId(modelPath)),
    modelPath,
    remote,
    frames: number("VLM_DEFAULT_NUM_FRAMES_PER_SECOND_OR_FIXED_FRAMES_CHUNK", 0) || usualFrames,
    framesPerSecond: Boolean(env.VLM_USE_FPS_FOR_CHUNKING),
    width: sized ? Number(env.VLM_INPUT_WIDTH) : USUAL_INPUT.width,
    height: sized ? Number(env.VLM_INPUT_HEIGHT) : USUAL_INPUT.height,
    systemPrompt: env.VLM_SYSTEM_PROMPT ?? "",
    pruningRate: remote ? 0 : number("VLM_VIDEO_PRUNING_RATE", 0),
    defaultTopK: release === "3.2.0" ? USUAL_TOP_K : number("VLLM_DEFAULT_TOP_K", USUAL_TOP_K),
    prefixCaching: !remote && (env.VLLM_ENABLE_PREFIX_CACHING ?? "true").toLowerCase() === "true",
    maxModelLength: number("VLM_MAX_MODEL_LEN", 32768),
    maxGenerationTokens: number("VLM_MAX_GENERATION_TOKENS", 16384),
    audio: env.VLM_MODEL_SUPPORTS_AUDIO === "true",
    selector: env.CHOOSE_FSELECT === "true" && !faults.has("no-selector") ? selector : null,
    selectorMissing: env.CHOOSE_FSELECT === "true" && faults.has("no-selector"),
    logLevel: env.LOG_LEVEL || "INFO",
    selectorLog: selectorLogs ? (env.GST_DEBUG_NO_COLOR ? "plain" : "coloured") : "off",
    faults,
    incidentRecall: number("SIM_INCIDENT_RECALL", 1),
    noise: env.SIM_NOISE ? { oversight: Number(env.SIM_NOISE), key: JSON.stringify(Object.entries(env).sort()) } : null,
    liveStreams: number("SIM_LIVE_STREAMS", 0),
    startMs: number("SIM_START_MS", 0),
    chunkMs: number("SIM_CHUNK_MS", 0),
    coldMs: number("SIM_COLD_MS", 0),
    pingMs: number("SIM_PING_MS", 1000),
  };
}

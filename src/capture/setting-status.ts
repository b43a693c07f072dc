import { ARMS, type ArmName } from "../captions/types.ts";
import { FRAMES_FIELD, FRAMES_VARIABLE } from "../change/names.ts";
import type { ChangedSetting } from "../change/types.ts";
import { contentKey } from "../platform/hash.ts";
import type { RequestFields } from "./settings.ts";
import type { Capture } from "./types.ts";

/** What one arm's capture shows about the settings that it ran with. */
export interface Evidence {
  request: RequestFields;
  /** From `digestEnvironment`. */
  env: Record<string, string> | null;
  capture: Capture;
}

type Pair = Record<ArmName, Evidence>;
type Finding = Pick<ChangedSetting, "status" | "evidence">;

const applied = (evidence: string): Finding => ({ status: "applied", evidence });
const notApplied = (evidence: string): Finding => ({ status: "not applied", evidence });
const unverified = (evidence: string): Finding => ({ status: "unverified", evidence });

const SAME_FRAME_COUNTS = "Both servers used the same number of frames in every chunk.";

/** A request field wins over its variable. */
const MASKED_BY: Record<string, string> = {
  [FRAMES_VARIABLE]: FRAMES_FIELD,
  VLM_USE_FPS_FOR_CHUNKING: FRAMES_FIELD,
  VLM_INPUT_WIDTH: "vlm_input_width",
  VLM_INPUT_HEIGHT: "vlm_input_height",
  VLM_SYSTEM_PROMPT: "system_prompt",
};
const SAMPLING_ONLY = /^(?:top_k|top_p|(?:RTVI_)?VLLM_DEFAULT_TOP_K)$/;
const SELECTOR_TUNING = /^(?:NVDS_)?FSELECT_/;
const FRAME_SIZE = /^vlm_input_(?:width|height)$/i;
const SHOWS_IN_FRAMES = /FRAMES_CHUNK|FPS_FOR_CHUNKING|FSELECT|media_io_kwargs/i;
const SHOWS_IN_TOKENS = /VLM_INPUT_|PRUNING|EVS|PROMPT|NUM_FRAMES|RESIZE|REMOTE_VIDEO_INPUT|mm_processor_kwargs/i;
const SHOWS_IN_MODEL = /^(?:MODEL_PATH|VLM_MODEL_TO_USE|VIA_VLM_OPENAI_MODEL_DEPLOYMENT_NAME)$/;
/** Accepted by every release, but not acted on by all. */
const DOUBTFUL_FIELDS = ["media_io_kwargs", "response_format"];

const ENGINE_SETTINGS = `DEFAULT_TOP_K IGNORE_EOS EVS_SIMILARITY_THRESHOLD MM_PROCESSOR_VIDEO_NUM_FRAMES
  DEFAULT_REPETITION_PENALTY NO_REPEAT_NGRAM_SIZE GPU_MEMORY_UTILIZATION MAX_NUM_SEQS MAX_NUM_BATCHED_TOKENS
  ENABLE_PREFIX_CACHING ENFORCE_EAGER KV_CACHE_DTYPE MOE_BACKEND MM_PROCESSOR_CACHE_GB`.split(/\s+/);
/** A name that is missing here stays unverified: being in the environment proves nothing for a misspelt one. */
const READ_BY_SERVER = new Set([
  ...Object.keys(MASKED_BY),
  ...ENGINE_SETTINGS.flatMap((name) => [`VLLM_${name}`, `RTVI_VLLM_${name}`]),
  ...`VLM_MODEL_TO_USE MODEL_PATH VIA_VLM_ENDPOINT VIA_VLM_OPENAI_MODEL_DEPLOYMENT_NAME REMOTE_VIDEO_INPUT
    VLM_MAX_MODEL_LEN VLM_MAX_GENERATION_TOKENS VLM_PROMPT_MAX_LENGTH VLM_SYSTEM_PROMPT_MAX_LENGTH
    VLM_VIDEO_PRUNING_RATE VIA_EVS_SESSION VIA_EVS_TOKEN_BUDGET RTVI_ADD_TIMESTAMP_TO_VLM_PROMPT
    RTVI_TIMESTAMP_PROMPT_PREFIX_FILE_SOURCE RTVI_TIMESTAMP_PROMPT_SUFFIX_FILE_SOURCE
    RTVI_VIDEO_METADATA_ABSOLUTE_TIMESTAMPS RTVI_QWEN_REFERENCE_RESIZE RTVI_ENABLE_GOP_DECODE_OPT
    RTVI_ENABLE_FILE_TIMESTAMP_FILTER VLM_BATCH_SIZE NUM_GPUS NUM_VLM_PROCS DISABLE_DECODER_REUSE RTVI_EXTRA_ARGS
    LOG_LEVEL CHOOSE_FSELECT FSELECT_FULL_STREAM NVDS_FSELECT_SELECTION_COUNT NVDS_FSELECT_STATIC_FRAME_COUNT
    NVDS_FSELECT_EQUIDISTANT_OUTPUT NVDS_FSELECT_MIN_CHANGED_PIXELS NVDS_FSELECT_OF_FLOOR NVDS_FSELECT_OF_MC_FULL
    NVDS_FSELECT_OF_MIN NVDS_FSELECT_OF_TIGHTEN NVDS_FSELECT_OF_TIGHTEN_EXTREME NVDS_FSELECT_OF_CONTEXT
    NVDS_FSELECT_OF_ONLY`.split(/\s+/),
]);

/** What the checks below need of a server's environment: whether values are set and equal, never the values. */
export function digestEnvironment(env: Evidence["env"], settings: ChangedSetting[]): Evidence["env"] {
  const names = settings.flatMap(({ serverName }) => [`${serverName}`, `RTVI_${serverName}`]);
  const present = [...names, "VLM_INPUT_WIDTH", "VLM_INPUT_HEIGHT"].filter((name) => env?.[name]);
  return env && Object.fromEntries(present.map((name) => [name, contentKey(env[name]).slice(0, 8)]));
}

/** Why the requests alone keep a setting from having any effect. Known before a server starts. */
export function maskedBy(setting: ChangedSetting, requests: Record<ArmName, RequestFields>): Finding | null {
  const name = setting.serverName ?? setting.name;
  const both = (test: (request: RequestFields) => unknown): boolean => ARMS.every((arm) => test(requests[arm]));
  const field = MASKED_BY[name];
  if (field && both((request) => request[field])) {
    return notApplied(`Both arms' requests set ${field}, which overrides it. Remove that field to test it.`);
  }
  if (SAMPLING_ONLY.test(name) && both((request) => request.temperature === 0)) {
    return notApplied("It has no effect at temperature 0. Set the request's temperature to test it.");
  }
  if (setting.kind === "env") return null;
  if (JSON.stringify(requests.ref[name]) === JSON.stringify(requests.hyp[name])) {
    return notApplied("Both arms' requests carry the same value.");
  }
  if (name === "use_fps_for_chunking" && both((request) => !request[FRAMES_FIELD])) {
    return notApplied(`The server ignores it unless the request also sets ${FRAMES_FIELD}.`);
  }
  return null;
}

function differ(pair: Pair, read: (evidence: Evidence) => unknown): boolean {
  return JSON.stringify(read(pair.ref)) !== JSON.stringify(read(pair.hyp));
}

const frameCounts = ({ capture }: Evidence): unknown[] => capture.chunks.map((chunk) => chunk.frameCount);
const inputTokens = ({ capture }: Evidence): unknown[] => capture.chunks.map((chunk) => chunk.inputTokens);

function seenInReplies(name: string, pair: Pair): Finding | null {
  if (SHOWS_IN_FRAMES.test(name) && differ(pair, frameCounts)) return applied("The arms' frame counts differ.");
  // More frames mean more tokens too, which would say nothing about this setting.
  if (SHOWS_IN_TOKENS.test(name) && differ(pair, inputTokens) && !differ(pair, frameCounts)) {
    return applied("The arms' input token counts differ.");
  }
  if (SHOWS_IN_MODEL.test(name) && differ(pair, ({ capture }) => capture.model)) {
    return applied(`The servers report the models ${pair.ref.capture.model} and ${pair.hyp.capture.model}.`);
  }
  return null;
}

function selectorFinding(setting: ChangedSetting, name: string, pair: Pair): Finding | null {
  if (ARMS.some((arm) => pair[arm].capture.sampling === "unknown")) return null;
  const active = ARMS.filter((arm) => pair[arm].capture.sampling === "selector");
  if (SELECTOR_TUNING.test(name) && active.length === 0) return notApplied("The frame selector ran in neither arm.");
  if (name !== "CHOOSE_FSELECT") return null;
  if (active.length === 1) return applied(`Only the ${active[0]?.toUpperCase()} log shows the frame selector.`);
  if (active.length === 2) return notApplied("The frame selector ran in both arms.");
  return ARMS.some((arm) => setting[arm] === "true")
    ? notApplied("The log has no line from the frame selector, so this image lacks it.")
    : notApplied('Only the exact value "true" turns the frame selector on.');
}

function environmentFinding(name: string, pair: Pair): Finding | null {
  if (!pair.ref.env || !pair.hyp.env) return null;
  const value = ({ env }: Evidence): string => (name.startsWith("VLLM_") && env?.[`RTVI_${name}`]) || env?.[name] || "";
  if (!differ(pair, value)) return notApplied("Both servers ran with the same value.");
  if (name === "VLM_USE_FPS_FOR_CHUNKING" && ARMS.every((arm) => value(pair[arm]))) {
    return notApplied("Any value, even false, turns it on. Leave it empty to turn it off.");
  }
  return READ_BY_SERVER.has(name) ? applied("Seen in the server's environment.") : null;
}

function lacksFullSize(setting: ChangedSetting, pair: Pair): boolean {
  const sides = ["vlm_input_width", "vlm_input_height"];
  return ARMS.every((arm) => {
    const { request, env } = pair[arm];
    return env && sides.some((side) => !(setting.kind === "request" && request[side]) && !env[side.toUpperCase()]);
  });
}

/** Equal counts are as they should be where one arm spells out the default that the other leaves unset. */
function ignoresFrameCount(setting: ChangedSetting, pair: Pair): boolean {
  const { chunks, sampling } = pair.ref.capture;
  const count = chunks[0]?.frameCount;
  if (count === undefined || sampling === "selector" || differ(pair, frameCounts)) return false;
  return ARMS.some((arm) => Number(setting[arm]) && Number(setting[arm]) !== count);
}

function findStatus(setting: ChangedSetting, name: string, pair: Pair): Finding {
  const masked = maskedBy(setting, { ref: pair.ref.request, hyp: pair.hyp.request });
  if (masked) return masked;
  if (FRAME_SIZE.test(name) && lacksFullSize(setting, pair) && !differ(pair, inputTokens)) {
    return notApplied("The server ignores a frame size unless both width and height are set.");
  }
  if (setting.kind === "request") {
    if (!DOUBTFUL_FIELDS.includes(name)) return applied("Sent in the request.");
    return seenInReplies(name, pair) ?? unverified("Sent in the request, but not every release acts on it.");
  }
  const found = selectorFinding(setting, name, pair);
  if (found) return found;
  if (name === FRAMES_VARIABLE && ignoresFrameCount(setting, pair)) return notApplied(SAME_FRAME_COUNTS);
  return (
    environmentFinding(name, pair) ??
    seenInReplies(name, pair) ??
    unverified(
      pair.ref.env
        ? "It is in the server's environment, but RT-VLM is not known to read this name."
        : "The server's environment cannot be seen, and its replies show no sign of it.",
    )
  );
}

/** One quiet or very slow video can make counts agree, so another scene may prove such a finding wrong. */
function isTentative({ status, evidence }: Finding): boolean {
  return status === "unverified" || evidence === SAME_FRAME_COUNTS;
}

/** Settles a setting's status with one more pair. */
export function settleStatus(setting: ChangedSetting, pair: Pair): ChangedSetting {
  if (setting.serverName === null || (setting.status === "not applied" && !isTentative(setting))) return setting;
  const finding = findStatus(setting, setting.serverName, pair);
  return setting.status === "applied" && isTentative(finding) ? setting : { ...setting, ...finding };
}

// What an arm's settings mean on a vision server: the frames that are cut for it, and the fields that it is sent.
import type { RequestFields } from "../../capture/settings.ts";
import { FRAMES_FIELD, FRAMES_VARIABLE, TOOL_LIMITS } from "../../change/names.ts";
import { UserError } from "../../platform/errors.ts";
import type { Size } from "../../video/frames.ts";

const MOST_FRAMES = 512;
const LONGEST_SIDE = 4096;
/** Where nothing sets a limit. */
const NO_LIMIT = Number.POSITIVE_INFINITY;
const ROUNDING = 0.001;

export const COUNT_SETTINGS = [
  ...[FRAMES_FIELD, "use_fps_for_chunking", "max_frames", "max_fps"],
  ...[FRAMES_VARIABLE, "VLM_USE_FPS_FOR_CHUNKING"],
];
export const SIZE_SETTINGS = [
  "vlm_input_width",
  "vlm_input_height",
  "max_pixels",
  "VLM_INPUT_WIDTH",
  "VLM_INPUT_HEIGHT",
];
export const TEXT_SETTINGS = ["prompt", "system_prompt", "VLM_SYSTEM_PROMPT"];
export const CHUNK_FIELDS = ["chunk_duration", "chunk_overlap_duration", "media_info"];
/** They concern a video file or RT-VLM's own prompts, and a vision server gets neither. */
export const UNSENT_FIELDS = ["enable_audio", "enable_reasoning", "media_io_kwargs", "min_pixels"];
const KEPT_HERE = [...COUNT_SETTINGS, ...SIZE_SETTINGS, ...TEXT_SETTINGS, ...CHUNK_FIELDS, ...UNSENT_FIELDS, "model"];

export interface Asking {
  env: Record<string, string | null | undefined>;
  request: RequestFields;
}

function positive(values: Record<string, unknown>, name: string): number | null {
  const value = values[name] ?? "";
  if (value === "" || Number(value) === 0) return null;
  if (Number(value) > 0) return Number(value);
  throw new UserError(`${name} is ${JSON.stringify(value)}.`, "On a vision server, give a number above 0.");
}

/** A request field wins over a variable. Without either, it is what the blueprint's agent would take. */
export function frameCount({ env, request }: Asking, seconds: number): number {
  const [field, most, rate] = [FRAMES_FIELD, "max_frames", "max_fps"].map((name) => positive(request, name));
  const asked = field ?? (most || rate ? null : positive(env, FRAMES_VARIABLE));
  const perSecond = field ? request.use_fps_for_chunking === true : Boolean(env.VLM_USE_FPS_FOR_CHUNKING);
  const limits = asked ? { max_frames: NO_LIMIT, max_fps: NO_LIMIT } : TOOL_LIMITS;
  const wholeSeconds = Math.floor(seconds + ROUNDING);
  const wanted = Math.min(
    (asked ?? NO_LIMIT) * (asked && perSecond ? seconds : 1),
    most ?? limits.max_frames,
    rate || !asked ? wholeSeconds * (rate ?? limits.max_fps) : NO_LIMIT,
  );
  const count = Math.max(1, Math.floor(wanted + ROUNDING));
  if (count <= MOST_FRAMES) return count;
  throw new UserError(`A chunk would have ${count} frames.`, `Ask for at most ${MOST_FRAMES}, or shorten the chunks.`);
}

export function sizeLimits({ env, request }: Asking): Size & { pixels: number } {
  const pixels = positive(request, "max_pixels");
  const side = (name: string): number =>
    positive(request, name) ?? (pixels ? null : positive(env, name.toUpperCase())) ?? LONGEST_SIDE;
  return { width: side("vlm_input_width"), height: side("vlm_input_height"), pixels: pixels ?? NO_LIMIT };
}

/** What the frames must fit in. The agent gives Cosmos Reason 2 its pixels for a whole clip, and others for a frame. */
export function frameBox(asking: Asking, video: Size, model: string, frames: number): Size {
  const { width, height, pixels } = sizeLimits(asking);
  const scale = Math.sqrt(pixels / (/cosmos-reason2/i.test(model) ? frames : 1) / (video.width * video.height));
  const longest = Math.max(2, Math.floor(scale * Math.max(video.width, video.height)));
  return { width: Math.min(width, longest), height: Math.min(height, longest) };
}

export function systemPrompt({ env, request }: Asking): string {
  return String(request.system_prompt ?? env.VLM_SYSTEM_PROMPT ?? "");
}

/** Greedy decoding needs neither top_p nor top_k, and some servers refuse the latter. */
export function sentFields({ request }: Asking): RequestFields {
  const left = [...KEPT_HERE, ...(request.temperature === 0 ? ["top_p", "top_k"] : [])];
  return Object.fromEntries(Object.entries(request).filter(([name]) => !left.includes(name)));
}

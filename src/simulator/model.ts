import { type Eyesight, observe, proseCaption } from "./caption.ts";
import { strikesAt } from "./faults.ts";
import { seededRandom } from "./random.ts";
import { replyTo } from "./reply.ts";
import type { CaptionRequest } from "./requests.ts";
import { chooseSampler } from "./sampler.ts";
import { everyFrame, type Selection, selectByMotion, uniformTimes, type Window } from "./sampling.ts";
import { type Settings, USUAL_INPUT } from "./settings.ts";
import { blocksBetween, type Timeline } from "./timeline.ts";

export interface Answer extends Selection {
  content: string;
  transcript: string;
  inputTokens: number;
  outputTokens: number;
  /** The time that this chunk takes, where 1 is a chunk of the usual input. */
  cost: number;
  /** All that the model reads before the prompt's text. */
  prefix: string;
}

/** The part of a usual chunk's time that does not go into reading its frames. */
export const WRITING_COST = 0.45;
const CHARACTERS_PER_TOKEN = 4;
const PIXELS_PER_TOKEN = 2048;
const USUAL_PIXELS = USUAL_INPUT.width * USUAL_INPUT.height;

export function countTokens(text: string): number {
  return Math.ceil(text.length / CHARACTERS_PER_TOKEN);
}

/** A request field wins over its variable. */
export function inputSize(
  settings: Settings,
  request: { vlm_input_width?: number; vlm_input_height?: number },
): { width: number; height: number } {
  const { vlm_input_width: width, vlm_input_height: height } = request;
  return width && height ? { width, height } : { width: settings.width, height: settings.height };
}

function sample(settings: Settings, request: CaptionRequest, window: Window): number[] {
  const asked = request.num_frames_per_second_or_fixed_frames_chunk;
  const [frames, perSecond] = asked
    ? [asked, request.use_fps_for_chunking]
    : [settings.frames, settings.framesPerSecond];
  if (frames === -1) return everyFrame(window);
  return uniformTimes(window, Math.max(1, Math.floor(perSecond ? frames * (window.end - window.start) : frames)));
}

function spoil(caption: string, settings: Settings, window: Window, limit: number): string {
  const strikes = (fault: "empty-captions" | "error-text" | "looping"): boolean =>
    strikesAt(settings.faults, fault, window.id);
  if (strikes("empty-captions")) return "";
  if (strikes("error-text")) return "Error: Generation failed";
  const loop = "\n- a cardboard box on a shelf";
  return (strikes("looping") ? caption + loop.repeat(limit / loop.length) : caption).slice(0, limit);
}

/** Captions one chunk. The noise depends only on the video, what the model is given, and its sampler. */
export function answerChunk(
  settings: Settings,
  request: CaptionRequest,
  timeline: Timeline,
  window: Window,
  requestNumber: number,
): Answer {
  const blocks = blocksBetween(timeline, window.start, window.end);
  const uniform = sample(settings, request, window);
  const actions = blocks.flatMap((block) => block.actions);
  const selection = settings.selector
    ? selectByMotion(window, uniform, actions, settings.selector)
    : { times: uniform, peakMotion: null };
  const { times } = selection;
  const { width, height } = inputSize(settings, request);
  const systemPrompt = request.system_prompt ?? settings.systemPrompt;
  const prompt = `${systemPrompt}${request.prompt}`;
  const erratic = settings.faults.has("erratic");
  const sampler = chooseSampler(settings, request);
  const occasion = erratic
    ? [settings.faults.get("erratic"), requestNumber]
    : settings.noise && [settings.noise.key, request.max_tokens];
  const isTooShort =
    settings.faults.has("short-chunks") &&
    window.end - window.start < Number(settings.faults.get("short-chunks") || 10);
  const eyesight: Eyesight = {
    random: seededRandom(
      timeline.key,
      times,
      width,
      height,
      settings.model,
      settings.pruningRate,
      prompt,
      sampler.key,
      occasion,
    ),
    oversight: erratic
      ? 0.3
      : 0.01 + 0.6 * settings.pruningRate ** 3 + sampler.oversight + (settings.noise?.oversight ?? 0),
    blur: Math.max(0, 1 - (2 * width * height) / USUAL_PIXELS),
    incidentRecall: isTooShort ? 0 : settings.incidentRecall,
    erratic,
  };
  const seen = observe(blocks, times, settings.remote && !erratic ? null : eyesight);
  const caption = strikesAt(settings.faults, "off-schema", window.id)
    ? proseCaption(timeline.place, seen)
    : replyTo(prompt, timeline.place, seen, times);
  const limit = (request.max_tokens ?? 512) * CHARACTERS_PER_TOKEN;
  const content = times.length === 0 ? "No activity detected." : spoil(caption, settings, window, limit);
  const pixels = times.length * width * height * (1 - settings.pruningRate);
  const speech = blocks.flatMap(({ speech }) =>
    speech && speech.time >= window.start && speech.time < window.end ? [speech.text] : [],
  );
  return {
    ...selection,
    content,
    transcript: request.enable_audio ? speech.join(" ") : "",
    inputTokens: countTokens(prompt) + Math.round(pixels / PIXELS_PER_TOKEN),
    outputTokens: content.startsWith("Error:") ? 0 : countTokens(content),
    cost: WRITING_COST + ((1 - WRITING_COST) * pixels) / (USUAL_INPUT.frames * USUAL_PIXELS),
    prefix: JSON.stringify([systemPrompt, timeline.key, times, width, height]),
  };
}

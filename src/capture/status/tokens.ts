import { mean } from "../../platform/arithmetic.ts";
import {
  applied,
  differ,
  type Evidence,
  type Finding,
  inBoth,
  notApplied,
  type Pair,
  unverified,
  variable,
} from "./evidence.ts";

const CHARACTERS_PER_TOKEN = 4;
const USUAL_PIXELS = 608 * 320;
/** Rounding to whole patches can hide a smaller change in the tokens of a frame. */
const CLEAR_CHANGE = Math.log(1.15);
/** The seen change over the expected one. Frame times are tokens too, and tokenizers differ. */
const ROUGHLY = { visual: [0.6, 1.4], text: [0.5, 2] } as const;

/** A size counts only with both of its sides. */
function framePixels(side: Evidence): number {
  const area = (width: unknown, height: unknown): number => Number(width) * Number(height) || 0;
  const { vlm_input_width, vlm_input_height } = side.request;
  return (
    area(vlm_input_width, vlm_input_height) ||
    area(variable(side, "VLM_INPUT_WIDTH"), variable(side, "VLM_INPUT_HEIGHT"))
  );
}

const sizeFactor = (side: Evidence): number => framePixels(side) || USUAL_PIXELS;
const keptShare = (side: Evidence): number => 1 - Number(variable(side, "VLM_VIDEO_PRUNING_RATE"));
const visualFactor = (side: Evidence): number => sizeFactor(side) * keptShare(side);
const inputTokens = ({ capture }: Evidence): number => mean(capture.chunks.map((chunk) => chunk.inputTokens ?? 0));
const frames = ({ capture }: Evidence): number => mean(capture.chunks.map((chunk) => chunk.frameCount ?? 0));

function textTokens(side: Evidence): number {
  const { system_prompt = variable(side, "VLM_SYSTEM_PROMPT"), prompt } = side.request;
  return `${system_prompt}${prompt}`.length / CHARACTERS_PER_TOKEN;
}

function compare(seen: number, [low, high]: readonly [number, number], pair: Pair): Finding {
  const counts = `The arms' chunks took ${Math.round(inputTokens(pair.ref))} and ${Math.round(inputTokens(pair.hyp))} input tokens`;
  return seen >= low && seen <= high
    ? applied(`${counts}, as their values would give.`)
    : unverified(`${counts}, which is not what their values would give.`);
}

function visualFinding(factor: (side: Evidence) => number, pair: Pair): Finding | null {
  const change = (read: (side: Evidence) => number): number => Math.log(read(pair.hyp) / read(pair.ref));
  const expected = change(factor);
  const perFrame = change((side) => (inputTokens(side) - textTokens(side)) / frames(side));
  // What is left after the other settings' share, over this one's.
  const seen = (perFrame - (change(visualFactor) - expected)) / expected;
  if (!Number.isFinite(seen)) return null;
  const finding = compare(seen, ROUGHLY.visual, pair);
  if (finding.status === "applied") return finding;
  if (Math.abs(expected) < CLEAR_CHANGE) return null;
  const isAbsent = seen < 0.1;
  // Some models scale every frame to one size, so tokens alone do not overrule an environment that agrees.
  if (pair.ref.server.env) return isAbsent ? finding : null;
  return isAbsent && !differ(pair, frames) ? notApplied(finding.evidence) : finding;
}

/** Whether the input tokens moved in the direction, and by roughly the amount, that the two values give. */
export function tokensFinding(name: string, pair: Pair): Finding | null {
  if (!inBoth(pair, inputTokens)) return null;
  if (/^VLM_INPUT_(?:WIDTH|HEIGHT)$/.test(name)) return visualFinding(sizeFactor, pair);
  if (name === "VLM_VIDEO_PRUNING_RATE") return visualFinding(keptShare, pair);
  const onlyTextDiffers = !differ(pair, (side) => [frames(side), visualFactor(side), side.request.prompt]);
  if (name !== "VLM_SYSTEM_PROMPT" || pair.ref.server.env || !onlyTextDiffers) return null;
  const change = (read: (side: Evidence) => number): number => read(pair.hyp) - read(pair.ref);
  return compare(change(inputTokens) / change(textTokens), ROUGHLY.text, pair);
}

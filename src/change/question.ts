// Whose prompt, frames, size and chunk length a group's arms are asked with.
import { FRAMES_FIELD, FRAMES_VARIABLE } from "./names.ts";
import type { Override } from "./overrides.ts";
import type { ArmSettings, Question } from "./types.ts";

/** `deployed` is REF before the overrides, which are in rising priority. */
export function questionOf(deployed: ArmSettings, client: string | null, overrides: Override[]): Question {
  const origin = (kind: Override["kind"], name: string): string | null => {
    const last = overrides.findLast((one) => one.kind === kind && one.name === name && one.ref !== undefined);
    if (last) return last.ref === null ? null : last.by;
    if (!(name in deployed[kind])) return null;
    return kind === "env" ? "the deployment's variables" : `the client ${client}`;
  };
  return {
    prompt: origin("request", "prompt"),
    frames: origin("request", FRAMES_FIELD) ?? origin("env", FRAMES_VARIABLE),
    size: origin("request", "vlm_input_width") ?? origin("env", "VLM_INPUT_WIDTH"),
    chunkLength: origin("request", "chunk_duration"),
  };
}

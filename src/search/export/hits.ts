import type { Hit } from "../types.ts";
import type { Moment } from "./types.ts";

export function momentOfHit({ id, scene, video, startMs, endMs, keyMs, evidence }: Hit): Moment {
  const speech = evidence.find(({ kind }) => kind === "dialogue");
  // Speech often runs across a cut, and snapping would clip it.
  return { id, scene, video, startMs, endMs, keyMs, text: (speech ?? evidence[0])?.text ?? "", exact: Boolean(speech) };
}

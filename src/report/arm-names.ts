// To a PR's author, the arms are the old config and the new one.
import type { ArmName } from "../captions/types.ts";

export const AGES: Record<ArmName, string> = { ref: "old", hyp: "new" };

export const LEGEND = "REF is the old config, HYP the new one, and GT the ground truth.";

/** For texts that quote messages about files and servers, which go by the short names. Empty if none does. */
export function legendFor(texts: string[]): string {
  return texts.some((text) => /\b(?:REF|HYP|GT)\b/.test(text)) ? LEGEND : "";
}

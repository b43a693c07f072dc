import type { Measure } from "../score/types.ts";

// The names that NVIDIA's scripts use, for the importer and the exporter.

export const CHUNK_COLUMNS: Record<Measure, string> = {
  composite: "judge_composite",
  entityF1: "entity_f1",
  eventF1: "event_f1",
  criticalEventF1: "critical_event_f1",
  interactionF1: "interaction_f1",
  combined: "combined_score_0_1",
};
export const SCENE_COLUMNS: Record<Measure, string> = {
  composite: "judge_composite_mean",
  entityF1: "entity_f1_macro",
  eventF1: "event_f1_macro",
  criticalEventF1: "critical_event_f1_macro",
  interactionF1: "interaction_f1_macro",
  combined: "combined_score_macro_0_1",
};

export function chunkFileName(chunkId: number): string {
  return `chunk_${String(chunkId).padStart(3, "0")}.json`;
}

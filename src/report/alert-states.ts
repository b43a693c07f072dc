import type { ArmName } from "../captions/types.ts";
import type { ChunkReview } from "./chunk-review.ts";

/** What an arm did in one window of the answers task. */
export const ALERT_STATES = {
  caught: "Alert, during an incident",
  missed: "No alert, during an incident",
  false: "False alert",
  unanswered: "No answer",
  quiet: "No alert, and no incident",
};
export type AlertState = keyof typeof ALERT_STATES;

export function alertState(review: ChunkReview, arm: ArmName): AlertState {
  const { caption, criticalPairs, collapse } = review[arm];
  const caught = new Set(criticalPairs.map(([truth]) => truth));
  if (caught.size > 0) return "caught";
  if (collapse) return "unanswered";
  if (review.gt.criticalEvents.length > 0) return "missed";
  return caption.criticalEvents.length > 0 ? "false" : "quiet";
}

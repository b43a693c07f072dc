import type { VNode } from "preact";
import type { ReviewTarget } from "./messages.ts";

export function ReviewView(_props: { target: ReviewTarget }): VNode | null {
  return null;
}

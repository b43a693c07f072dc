import type { VNode } from "preact";
import type { ChartTarget } from "./messages.ts";

export function ChartView(_props: { target: ChartTarget }): VNode | null {
  return null;
}

import type { VNode } from "preact";
import type { SearchTarget } from "./messages.ts";

export function SearchView(_props: { target: SearchTarget }): VNode | null {
  return null;
}

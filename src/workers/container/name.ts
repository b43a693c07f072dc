import { userInfo } from "node:os";
import type { Spec } from "../../spec/options.ts";

export function containerName({ rtviContainer }: Spec): string {
  return rtviContainer ?? `rtvi_vlm-${process.env.USER || userInfo().username}`;
}

import type { TruthRequest } from "./request.ts";
import { isSimulated, type TruthOptions, type TruthPlan, type TruthScene } from "./types.ts";

/** How these scenes get their ground truth. Checks all that can be checked for free, and pays for nothing. */
export async function planTruth<Scene extends TruthScene>(
  scenes: Scene[],
  request: TruthRequest,
  options: TruthOptions,
): Promise<TruthPlan<Scene>> {
  if (options.gtUrl || isSimulated(options)) {
    return (await import("./on-server.ts")).planOnServer(scenes, request, options);
  }
  return (await import("./on-host.ts")).planOnHost(scenes, request, options);
}

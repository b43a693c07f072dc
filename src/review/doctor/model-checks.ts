import type { Group } from "../../change/types.ts";
import type { Endpoint } from "../../models/endpoint.ts";
import { listModels } from "../../models/model-list.ts";
import { check, type Finding, fail, pass, skip, warn } from "../../platform/findings.ts";
import { nameOption } from "../../spec/naming.ts";
import type { Spec } from "../../spec/options.ts";
import { each } from "../../spec/values.ts";
import { truthFinder } from "../../truth/find.ts";
import { planTruth } from "../../truth/plan.ts";
import { isSimulated } from "../../truth/types.ts";
import { chooseVisionModel } from "../../truth/vision-model.ts";
import type { VideoScene } from "../scenes.ts";
import { taskOf, truthOptions, truthRequestOf } from "../truth-needs.ts";
import { checkRunningServers, overMembers } from "./server-checks.ts";

/** Null unless the API says when it withdraws this model. */
export async function checkShutdown(endpoint: Endpoint, model: string, flag: string): Promise<Finding | null> {
  const date = (await listModels(endpoint)).find(({ id }) => id === model)?.shutdown_date;
  if (!date) return null;
  const finding = Date.parse(date) <= Date.now() ? fail : warn;
  return finding(`${new URL(endpoint.url).host} shuts ${model} down on ${date}.`, `Name another model with ${flag}.`);
}

/** Whether ground truth exists or can be made. The judge's key belongs to the judge's check. */
export async function checkKeys(
  group: Group,
  scenes: VideoScene[],
  options: Spec,
  signal: AbortSignal,
): Promise<Finding> {
  if (isSimulated(truthOptions(options, group))) return skip("The simulator needs no key.");
  if ((options.labels || group.config.labels.length > 0) && taskOf(group, true) === "answers")
    return pass("Labels are all the truth that answers need, so no key is needed.");
  const search = { request: truthRequestOf(group), run: null, source: null };
  const stored = await Promise.all(scenes.map(truthFinder(search, options)));
  if (scenes.length > 0 && stored.every((truth) => truth && !truth.simulated))
    return pass("Ground truth is stored for every scene, so no key is needed.");
  if (options.gtUrl) {
    const checks = each(options.gtUrl).map((GT) => check("GT", () => checkRunningServers({ GT }, signal)));
    return overMembers(await Promise.all(checks));
  }
  // The videos have a check of their own.
  const { obstacle, cost } = await planTruth([], search.request, options);
  if (obstacle) throw obstacle;
  const { provider, endpoint, name } = await chooseVisionModel(options);
  const shutdown = provider === "openai" ? await checkShutdown(endpoint, name, nameOption("gtModel")) : null;
  return (
    shutdown ?? pass(`Ground truth would be made by ${cost.maker}, ${endpoint.apiKey ? "with" : "without"} a key.`)
  );
}

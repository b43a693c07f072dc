import { ARMS, type ArmName } from "../../captions/types.ts";
import { armRequest, withinTokenLimit } from "../../capture/settings.ts";
import type { Change } from "../../change/types.ts";
import { checkArmsDiffer, planArms, withArmServers } from "../../review/arms.ts";
import type { ArmOptions } from "../../review/options.ts";
import type { ChartServer } from "./ask.ts";
import type { Subjects } from "./subjects.ts";

/** Small GPUs have been reported to stall under many requests at once. */
const RTVLM_WORKERS = 8;
/** The caption request's fields that also bear on a single image. */
const IMAGE_FIELDS = new Set([
  ...["temperature", "top_p", "top_k", "seed", "max_tokens", "min_tokens", "ignore_eos", "enable_reasoning"],
  ...["vlm_input_width", "vlm_input_height", "mm_processor_kwargs"],
]);
const NO_SYSTEM_PROMPT =
  "RT-VLM's chat route does not use VLM_SYSTEM_PROMPT, so charts are asked without it and this check says nothing about it.";

function imageFields({ arms }: Change, arm: ArmName): Record<string, unknown> {
  return Object.fromEntries(Object.entries(armRequest(arms, arm, 1)).filter(([name]) => IMAGE_FIELDS.has(name)));
}

/** The two arms of the change in the working tree, on the servers that a review would use. */
export async function changeArms(options: ArmOptions & { evalBatchSize?: number }): Promise<Subjects> {
  const arms = await planArms(options);
  const { change, site } = arms;
  checkArmsDiffer(change, options);
  const { settings, baseCommit, files } = change.summary;
  const unsent = settings.filter(
    ({ kind, name, serverName }) => kind === "request" && !IMAGE_FIELDS.has(serverName ?? name),
  );
  return {
    // HYP goes first, since it is the arm that may not start.
    arms: ["hyp", "ref"],
    identity: [site.description, change.arms, baseCommit, files],
    description: site.kind === "urls" ? site.description : `REF and HYP, one after the other, in ${site.description}`,
    change: change.summary,
    unsafe: arms.unsafe,
    obstacles: site.obstacles,
    notes: [
      ...unsent.map(({ name }) => `A chart request has no ${name}, so this check says nothing about it.`),
      ...(ARMS.some((arm) => change.arms[arm].env.VLM_SYSTEM_PROMPT) ? [NO_SYSTEM_PROMPT] : []),
    ],
    sideBySide: site.kind === "urls",
    withServers: (work, job, allowUnsafe) =>
      withArmServers({ ...arms, options: { ...options, allowUnsafe } }, job, "charxiv", (startArm) =>
        work(async (arm): Promise<ChartServer> => {
          const { url, model, simulated, env } = await startArm(arm);
          return {
            endpoint: { url: url.replace(/(\/v1)?\/*$/, "/v1"), apiKey: null, keySource: "the URL, as user:password@" },
            model,
            fields: withinTokenLimit(imageFields(change, arm), env),
            preferred: {},
            workers: options.evalBatchSize ?? RTVLM_WORKERS,
            simulated,
          };
        }),
      ),
  };
}

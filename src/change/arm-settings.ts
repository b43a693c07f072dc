import type { ArmName } from "../captions/types.ts";
import { isSecretName } from "../platform/harmless.ts";
import { isPlaceholder } from "../platform/secrets.ts";
import type { Deployments } from "./deployment.ts";
import { MODEL_VARIABLE, PLUMBING_VARIABLE } from "./names.ts";
import type { ArmSettings } from "./types.ts";

const SAMPLING = /^(temperature|top_p|top_k|seed|(RTVI_)?VLLM_DEFAULT_TOP_K)$/;

/**
 * What a review lays over a container's own environment: every changed variable, and the profile's other caption
 * settings. The container keeps its own ports and buses, and its model and keys unless the change is to the model.
 * `changed` has the server's names for all that differs; `client` is the key of the client whose request is sent.
 */
export function armSettings(deployments: Deployments, client: string, changed: string[]): Record<ArmName, ArmSettings> {
  const changesModel = changed.some((name) => MODEL_VARIABLE.test(name));
  const isNeeded = (name: string, value: string): boolean => {
    if (changed.includes(name)) return true;
    if (isSecretName(name)) return changesModel && !isPlaceholder(value);
    return MODEL_VARIABLE.test(name) ? changesModel : !PLUMBING_VARIABLE.test(name);
  };
  const settingsOf = (arm: ArmName): ArmSettings => {
    const { env, clients } = deployments[arm];
    const request = clients.get(client)?.request ?? new Map();
    // A review samples without chance unless the change is to sampling, and gives its own prompt room to be answered.
    const isSent = (name: string): boolean => {
      if (SAMPLING.test(name)) return changed.some((other) => SAMPLING.test(other));
      return name !== "max_tokens" || changed.includes(name) || request.has("prompt");
    };
    return {
      env: Object.fromEntries(
        [...env].flatMap(([name, { value }]) => (value && isNeeded(name, value) ? [[name, value]] : [])),
      ),
      request: Object.fromEntries(
        [...request].flatMap(([name, { value }]) => (isSent(name) ? [[name, JSON.parse(value)]] : [])),
      ),
    };
  };
  return { ref: settingsOf("ref"), hyp: settingsOf("hyp") };
}

export function localModel(deployments: Deployments): Record<string, string> {
  const { env } = armSettings(deployments, "", ["MODEL_PATH"]).ref;
  if (!env.VLM_MODEL_TO_USE || env.VLM_MODEL_TO_USE === "openai-compat") return {};
  return Object.fromEntries(Object.entries(env).filter(([name]) => MODEL_VARIABLE.test(name) || isSecretName(name)));
}

import type { ArmName } from "../captions/types.ts";
import { isPlaceholder, isSecretName } from "../platform/secrets.ts";
import type { Deployment, Deployments } from "./deployment.ts";
import type { Difference } from "./differences.ts";
import { MODEL_VARIABLE, PLUMBING_VARIABLE } from "./names.ts";
import { SAMPLING_FIELDS } from "./request-fields.ts";
import type { ArmSettings } from "./types.ts";

/**
 * What a review lays over a container's own environment: every changed variable, and the profile's other caption
 * settings. The container keeps its own ports and buses, and its model and keys unless the change is to the model.
 */
export function armSettings(deployments: Deployments, differences: Difference[]): Record<ArmName, ArmSettings> {
  const changed = new Set(differences.flatMap(({ serverName }) => serverName ?? []));
  const changesModel = [...changed].some((name) => MODEL_VARIABLE.test(name));
  const isNeeded = (name: string, value: string): boolean => {
    if (changed.has(name)) return true;
    if (isSecretName(name)) return changesModel && !isPlaceholder(value);
    return MODEL_VARIABLE.test(name) ? changesModel : !PLUMBING_VARIABLE.test(name);
  };
  const settingsOf = ({ env, request }: Deployment): ArmSettings => ({
    env: Object.fromEntries(
      [...env].filter(([name, { value }]) => value && isNeeded(name, value)).map(([name, { value }]) => [name, value]),
    ),
    request: Object.fromEntries(
      [...request]
        // A review samples without chance unless the change is to sampling.
        .filter(([name]) => changed.has(name) || !SAMPLING_FIELDS.includes(name))
        .map(([name, { value }]) => [name, JSON.parse(value)]),
    ),
  });
  return { ref: settingsOf(deployments.ref), hyp: settingsOf(deployments.hyp) };
}

// A review's pod lacks the release's labels, so it would slip out of the network policies that hold the release's.
import * as z from "zod";
import type { Cluster } from "./cluster.ts";
import type { Metadata } from "./objects.ts";

const Requirement = z.object({ key: z.string(), operator: z.string(), values: z.array(z.string()).default([]) });
const Policy = z.object({
  spec: z.looseObject({
    podSelector: z
      .object({
        matchLabels: z.record(z.string(), z.string()).optional(),
        matchExpressions: z.array(Requirement).optional(),
      })
      .optional(),
  }),
});
export type Policy = z.infer<typeof Policy>;

/** The chart is rendered under a name of ours unless the user gives the release's, so these may have any value. */
const RELEASE_LABELS = new Set(["app.kubernetes.io/instance", "release"]);

/** False too for a policy on the whole namespace, which holds a review's pod as it is. */
export function singlesOut({ spec: { podSelector } }: Policy, labels: Record<string, string>): boolean {
  const requirements = [
    ...Object.entries(podSelector?.matchLabels ?? {}).map(([key, value]) => ({ key, operator: "In", values: [value] })),
    ...(podSelector?.matchExpressions ?? []),
  ];
  const isMet = ({ key, operator, values }: z.infer<typeof Requirement>): boolean => {
    const value = labels[key];
    if (operator === "Exists" || operator === "DoesNotExist") return (value !== undefined) === (operator === "Exists");
    if (operator === "NotIn") return value === undefined || !values.includes(value);
    return value !== undefined && (RELEASE_LABELS.has(key) || values.includes(value));
  };
  return requirements.length > 0 && requirements.every(isMet);
}

export function listPolicies(cluster: Cluster): Promise<Policy[]> {
  return cluster.list("networkpolicies", Policy);
}

/** The same rules, for other pods. */
export function policyObject({ spec }: Policy, metadata: Metadata, podLabels: Record<string, string>): object {
  const podSelector = { matchLabels: podLabels };
  return { apiVersion: "networking.k8s.io/v1", kind: "NetworkPolicy", metadata, spec: { ...spec, podSelector } };
}

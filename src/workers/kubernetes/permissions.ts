import * as z from "zod";
import { UserError } from "../../platform/errors.ts";
import { nameOption } from "../../spec/naming.ts";
import { type Cluster, GRANT_ROLE } from "./cluster.ts";

/** The verbs for each resource. docs/kubernetes.md gives the same as a Role. */
export const ALWAYS_NEEDED: Record<string, string[]> = {
  jobs: ["create", "get", "list", "patch", "delete"],
  pods: ["get", "list"],
  "pods/log": ["get"],
  "pods/portforward": ["create"],
  events: ["list"],
  networkpolicies: ["list"],
};
const API_GROUPS: Record<string, string> = { jobs: "batch", networkpolicies: "networking.k8s.io" };

const Review = z.object({ status: z.object({ allowed: z.boolean() }) });

/** `created` names the further resources that this review creates. Changes nothing. */
export async function checkPermissions(cluster: Cluster, created: string[]): Promise<void> {
  const { namespace, context } = cluster.place;
  const needed = [
    ...Object.entries(ALWAYS_NEEDED).flatMap(([name, verbs]) => verbs.map((verb) => ({ name, verb }))),
    ...[...new Set(created)].map((name) => ({ name, verb: "create" })),
  ];
  const questions = needed.map(({ name, verb }) => {
    const [resource, subresource] = name.split("/");
    const resourceAttributes = { namespace, verb, resource, subresource, group: API_GROUPS[name] ?? "" };
    return { apiVersion: "authorization.k8s.io/v1", kind: "SelfSubjectAccessReview", spec: { resourceAttributes } };
  });
  const answers = await cluster.create(questions, Review);
  const missing = needed.filter((_, index) => !answers[index]?.status.allowed);
  if (missing.length === 0) return;
  const lacksOnlyCache = missing.every(({ name }) => name === "persistentvolumeclaims");
  throw new UserError(
    `In namespace ${namespace} of context ${context} you may not ${missing.map(({ verb, name }) => `${verb} ${name}`).join(", ")}.`,
    `${GRANT_ROLE} Or give another ${nameOption(lacksOnlyCache ? "modelCache" : "namespace")}.`,
  );
}

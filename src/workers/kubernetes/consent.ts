// What a change makes the cluster do that the change's own settings do not show.
import { isDeepStrictEqual } from "node:util";
import { outsideReferences, type Workload } from "../../change/helm-workload.ts";
import type { Chart } from "../../change/types.ts";

const identityOf = ({ pod }: Workload): unknown[] => [
  pod.serviceAccountName,
  pod.serviceAccount,
  pod.automountServiceAccountToken,
];

export function reasonsForConsent({ ref, hyp, changedTemplates }: Chart): string[] {
  const read = (workload: Workload): string[] => outsideReferences(workload).map(({ kind, name }) => `${kind} ${name}`);
  return [
    ...changedTemplates.map((file) => `${file} changes a template, whose pod will run in the cluster.`),
    ...read(hyp)
      .filter((name) => !read(ref).includes(name))
      .map((name) => `The change gives its pod the namespace's ${name}.`),
    ...(isDeepStrictEqual(identityOf(ref), identityOf(hyp))
      ? []
      : ["The change gives its pod another service account."]),
  ];
}

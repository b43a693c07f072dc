// A template may paste any value into its YAML, so consent goes by the rendered pods and not by the names of values.
import { isDeepStrictEqual } from "node:util";
import { podParts } from "../../change/helm-pair.ts";
import { outsideReferences, serverOf, type Workload } from "../../change/helm-workload.ts";
import type { Chart } from "../../change/types.ts";
import { fieldsOf } from "../../change/yaml-file.ts";

/** All that the pod may do, whatever its variables and however much memory or how many GPUs it has. */
function powersOf(workload: Workload): unknown[] {
  const { pod } = workload;
  const containers = pod.containers.map((container) => ({ ...container, resources: undefined }));
  const volumes = pod.volumes.map(({ emptyDir, ...volume }) => ({ ...volume, medium: fieldsOf(emptyDir).medium }));
  return [
    podParts({ ...workload, pod: { ...pod, containers, volumes } }).rest,
    pod.serviceAccountName,
    pod.serviceAccount,
  ];
}

/** What the pod reads of the namespace's, and the variables that Kubernetes pastes into others. */
function readingsOf(workload: Workload): string[] {
  return [
    ...outsideReferences(workload).map(({ kind, name }) => `gives its pod the namespace's ${kind} ${name}`),
    ...serverOf(workload).env.flatMap(({ name, value }) =>
      [...(value ?? "").matchAll(/\$\(([\w.-]+)\)/g)].map(([, other]) => `copies ${other} into ${name}`),
    ),
  ];
}

export function reasonsForConsent({ ref, hyp, changedTemplates }: Chart): string[] {
  const before = readingsOf(ref);
  const effects = [
    ...readingsOf(hyp).filter((reading) => !before.includes(reading)),
    ...(isDeepStrictEqual(powersOf(ref), powersOf(hyp)) ? [] : ["alters its pod's containers, files or privileges"]),
  ];
  return [
    ...changedTemplates.map((file) => `${file} changes a template, whose pod will run in the cluster.`),
    ...effects.map((effect) => `The change ${effect}.`),
  ];
}

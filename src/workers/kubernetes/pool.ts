import { ARMS } from "../../captions/types.ts";
import { podParts } from "../../change/helm-pair.ts";
import { NO_HELM } from "../../change/helm-render.ts";
import { IMAGE_FIELD } from "../../change/names.ts";
import type { Chart, Group } from "../../change/types.ts";
import { UserError } from "../../platform/errors.ts";
import { isSecretName } from "../../platform/harmless.ts";
import { nameOption } from "../../spec/naming.ts";
import type { Spec } from "../../spec/options.ts";
import { poolOf } from "../pool.ts";
import type { Worker } from "../worker.ts";
import { detached } from "./arm-pod.ts";
import type { Cluster } from "./cluster.ts";
import { reasonsForConsent } from "./consent.ts";
import { listPolicies, type Policy, singlesOut } from "./network-policies.ts";
import { CACHE_SIZE } from "./objects.ts";
import { checkPermissions } from "./permissions.ts";
import { hasDefaultStorage, type PodSettings, PodTarget } from "./pod-target.ts";
import { Pods } from "./pods.ts";

export const USUAL_DEADLINE_SECONDS = 600;

export function chartOf({ chart, summary }: Group): Chart | UserError {
  if (chart && "ref" in chart) return chart;
  if (!chart) {
    return new UserError(
      `${summary.profile ?? "This repository's RT-VLM"} is not deployed by Helm, so there is no pod to run.`,
      `Choose another ${nameOption("target")}, or a Helm release with ${nameOption("profile")}.`,
    );
  }
  return new UserError(
    `There is no pod to run: ${chart.problem}.`,
    chart.problem === NO_HELM
      ? "Install it and put it on the PATH."
      : `Make "helm template" work on the chart, with ${nameOption("helmValues")} for any value that it requires.`,
  );
}

/** The resources that these groups need created, beside Jobs. */
function createdFor(groups: Group[], { modelCache }: Spec): string[] {
  const kinds = groups.flatMap((group) => {
    const chart = chartOf(group);
    if (chart instanceof UserError) return [];
    const setsSecret = group.summary.settings.some(({ name, source }) => !source && isSecretName(name));
    return [...ARMS.flatMap((arm) => chart[arm].configs.map(({ kind }) => kind)), ...(setsSecret ? ["Secret"] : [])];
  });
  return [...kinds.map((kind) => `${kind.toLowerCase()}s`), ...(modelCache ? [] : ["persistentvolumeclaims"])];
}

/** The namespace's network policies that hold the release's pods of these groups. */
async function policiesOn(cluster: Cluster, groups: Group[]): Promise<Policy[]> {
  const labels = groups.map(chartOf).flatMap((chart) => (chart instanceof UserError ? [] : [chart.ref.labels]));
  const policies = (await listPolicies(cluster)).filter((policy) => labels.some((own) => singlesOut(policy, own)));
  if (policies.length > 0) await checkPermissions(cluster, ["networkpolicies"]);
  return policies;
}

async function chooseCache(cluster: Cluster, { modelCache }: Spec): Promise<PodSettings["cache"]> {
  if (modelCache) return modelCache === "none" ? null : { claim: modelCache };
  return (await hasDefaultStorage(cluster)) ? "own" : null;
}

function describeCache(cache: PodSettings["cache"]): string {
  if (cache === "own") return `models on a ${CACHE_SIZE} volume each, for this run`;
  return cache
    ? `models on claim ${cache.claim}`
    : `no ${nameOption("modelCache")}, so every start downloads its model`;
}

const serviceStatus: Worker["serviceStatus"] = ({ name }, group) => {
  const chart = chartOf(group);
  if (chart instanceof UserError) return null;
  const [ref, hyp] = ARMS.map((arm) => podParts({ ...chart[arm], pod: detached(chart[arm]) }));
  return ref?.rest === hyp?.rest && !IMAGE_FIELD.test(name)
    ? {
        status: "not applied",
        evidence: "It only ties the pod to the live release, and a review's pod is not tied to it.",
      }
    : { status: "applied", evidence: "Each arm runs the pod that its own revision's chart renders." };
};

/** Refuses at once where a permission is missing. Changes nothing. */
export async function clusterPool(cluster: Cluster, spec: Spec, groups: Group[]): Promise<Worker> {
  await checkPermissions(cluster, createdFor(groups, spec));
  const policies = await policiesOn(cluster, groups);
  const { context, namespace, serverKey } = cluster.place;
  const { workers: count = 1, podDeadline: deadline = USUAL_DEADLINE_SECONDS } = spec;
  const cache = await chooseCache(cluster, spec);
  const pods = new Pods(cluster);
  const unsafe = groups.map(chartOf).flatMap((chart) => (chart instanceof UserError ? [] : reasonsForConsent(chart)));
  const where = `in namespace ${namespace} of context ${context}, with the message bus off and ${describeCache(cache)}`;
  const members = Array.from({ length: count }, (_, index): Worker => {
    const target = new PodTarget(cluster, pods, index + 1, { cache, deadline, policies });
    return {
      description: count === 1 ? `a pod ${where}` : `Jobs caption-review-${index + 1}-* in ${namespace}`,
      target,
      locks: [`pod ${index + 1} in ${namespace} of ${serverKey}`],
      unsafe: [...new Set(unsafe)],
      address: { kind: "kubernetes", engine: JSON.stringify(cluster.place), name: String(index + 1) },
      refuses: (group) => [chartOf(group)].find((chart) => chart instanceof UserError) ?? null,
      serviceStatus,
      acquire: () => target.clear(),
      renew: () => target.leaveNode(),
      release: () => target.clear(),
    };
  });
  return poolOf(members, `up to ${count} pods ${where}`);
}

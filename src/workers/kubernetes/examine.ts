// Doctor's checks of a cluster. They create nothing.
import * as z from "zod";
import { ARMS } from "../../captions/types.ts";
import { outsideReferences, serverOf } from "../../change/helm-workload.ts";
import type { Chart, Group } from "../../change/types.ts";
import { fieldsOf } from "../../change/yaml-file.ts";
import { UserError } from "../../platform/errors.ts";
import { type Check, check, type Finding, fail, pass, skip, warn } from "../../platform/findings.ts";
import { nameOption } from "../../spec/naming.ts";
import type { Spec } from "../../spec/options.ts";
import { detached } from "./arm-pod.ts";
import { Cluster, findPlace, isRefusal, quoted } from "./cluster.ts";
import { reasonsForConsent } from "./consent.ts";
import { jobObject, metadataOf, newName } from "./objects.ts";
import { Pods } from "./pods.ts";
import { chartOf, clusterPool, USUAL_DEADLINE_SECONDS } from "./pool.ts";
import { missingConfig, waitOf } from "./trouble.ts";

const Version = z.object({ gitVersion: z.string() });
const Node = z.object({
  spec: z.object({ unschedulable: z.boolean().optional() }),
  status: z.object({ allocatable: z.record(z.string(), z.string()).default({}) }),
});

/** The smallest Role can see neither nodes nor secrets. */
async function ifAllowed(what: string, find: () => Promise<Finding>): Promise<Finding> {
  try {
    return await find();
  } catch (error) {
    if (!isRefusal(error, "Forbidden")) throw error;
    return skip(
      `You may not see ${what}, and a review does not need to.`,
      `Run doctor with ${nameOption("deep")} to try a pod.`,
    );
  }
}

async function checkPod(cluster: Cluster, chart: Chart): Promise<Finding> {
  const job = jobObject(metadataOf(newName(1, "hyp"), 1), detached(chart.hyp), 1, USUAL_DEADLINE_SECONDS);
  const { stderr } = await cluster.run(
    ["create", "--filename=-", "--validate=false", "--dry-run=server"],
    JSON.stringify(job),
  );
  const violation = /would violate PodSecurity.*/.exec(stderr)?.[0];
  if (violation)
    return warn(
      `The pod ${quoted(violation)}.`,
      `Correct that in the chart, or give another ${nameOption("namespace")}.`,
    );
  const unsafe = reasonsForConsent(chart);
  if (unsafe.length > 0) return warn(unsafe.join(" "), "A review asks before it runs that.");
  return pass(
    `The cluster accepts the chart's pod. Whether it can pull ${serverOf(chart.hyp).image} shows with ${nameOption("deep")}.`,
  );
}

async function checkSecrets(cluster: Cluster, chart: Chart): Promise<Finding> {
  const references = ARMS.flatMap((arm) => outsideReferences(chart[arm])).filter(({ isOptional }) => !isOptional);
  const needed = [...new Map(references.map((found) => [`${found.kind}/${found.name}`, found]))];
  // A table has no secret's value in it.
  const tables = await Promise.all(needed.map(([path]) => cluster.run(["get", "--ignore-not-found", "--", path])));
  const missing = needed.flatMap(([, { kind, name }], index) =>
    tables[index]?.stdout ? [] : missingConfig(kind, name, cluster.place.namespace),
  );
  if (missing[0]) return fail(missing.map(({ reason }) => reason).join(" "), missing[0].nextStep);
  return pass(
    needed.length > 0
      ? `The namespace has ${needed.map(([, { name }]) => name).join(", ")}.`
      : "The pod needs none of the namespace's.",
  );
}

async function checkGpus(cluster: Cluster, chart: Chart, { workers = 1 }: Spec): Promise<Finding> {
  const limits = Object.entries(fieldsOf(fieldsOf(serverOf(chart.hyp).resources).limits));
  const [resource, each] = limits.find(([name, count]) => name.includes("/") && Number(count) > 0) ?? [];
  if (!resource) return skip("The chart's pod asks for no GPU.");
  const nodes = (await cluster.list("nodes", Node)).filter(({ spec }) => !spec.unschedulable);
  const room = nodes.reduce(
    (sum, { status }) => sum + Math.floor(Number(status.allocatable[resource] ?? 0) / Number(each)),
    0,
  );
  if (room === 0)
    return warn(
      `No node offers ${each} ${resource}, so the pod would stay pending.`,
      "Add such a node, unless the cluster adds one on demand.",
    );
  const found = `The nodes have ${resource} for ${room} such pod${room === 1 ? "" : "s"}, counting those that already run.`;
  return room < workers
    ? warn(found, `The other workers stay pending and hold nothing up. Lower ${nameOption("workers")}.`)
    : pass(found);
}

async function checkWorkers(cluster: Cluster, spec: Spec, group: Group): Promise<Finding> {
  const pool = await clusterPool(cluster, spec, [group]);
  const pods = (await new Pods(cluster).labelled({})).map(
    (pod) => `${pod.metadata.name}: ${waitOf(pod, [])?.reason ?? `${pod.status.phase} on node ${pod.spec.nodeName}.`}`,
  );
  const found = `You have the permissions for ${pool.description}.`;
  if (pods.length === 0) return pass(found);
  return warn(
    `${found} A review of yours has these pods there. ${pods.join(" ")}`,
    "If it was killed, the next review or their deadline removes them.",
  );
}

export async function examine(spec: Spec, group: Group): Promise<Check[]> {
  const reaching = findPlace(spec).then((place) => new Cluster(place));
  const reached = await check("cluster", async () => {
    const cluster = await reaching;
    const { gitVersion } = Version.parse(JSON.parse((await cluster.run(["get", "--raw=/version"])).stdout));
    return pass(`Kubernetes ${gitVersion} in context ${cluster.place.context}.`);
  });
  const chart = chartOf(group);
  const inCluster = (name: string, find: (cluster: Cluster) => Promise<Finding>): Promise<Check> =>
    check(name, async () => (reached.status === "pass" ? find(await reaching) : skip("Needs a cluster.")));
  const ofChart = (name: string, find: (cluster: Cluster, chart: Chart) => Promise<Finding>): Promise<Check> =>
    inCluster(name, async (cluster) =>
      chart instanceof UserError ? skip("Needs the chart's pod.") : find(cluster, chart),
    );
  const checks = await Promise.all([
    inCluster("workers", (cluster) => checkWorkers(cluster, spec, group)),
    chart instanceof UserError ? check("pod", () => Promise.reject(chart)) : ofChart("pod", checkPod),
    ofChart("secrets", (cluster, chart) => ifAllowed("secrets", () => checkSecrets(cluster, chart))),
    ofChart("GPU", (cluster, chart) => ifAllowed("nodes", () => checkGpus(cluster, chart, spec))),
  ]);
  return [reached, ...checks];
}

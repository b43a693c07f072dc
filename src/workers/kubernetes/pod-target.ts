import * as z from "zod";
import type { Server, ServerSettings, Target } from "../../capture/target.ts";
import type { Workload } from "../../change/helm-workload.ts";
import { armPod, detached } from "./arm-pod.ts";
import type { Cluster } from "./cluster.ts";
import { type Policy, policyObject, singlesOut } from "./network-policies.ts";
import {
  Created,
  claimObject,
  configObject,
  JOB_LABEL,
  LeasedJob,
  metadataOf,
  newName,
  selectorOf,
  workerLabels,
} from "./objects.ts";
import { PodServer } from "./pod-server.ts";
import type { Pods } from "./pods.ts";

export interface PodSettings {
  /** Seconds. */
  deadline: number;
  /** A claim of the user's, one that lasts as long as the worker, or none. */
  cache: { claim: string } | "own" | null;
  /** Those of the namespace. */
  policies: Policy[];
}

const Claim = z.object({ spec: z.object({ storageClassName: z.string().optional() }) });

/** Without a default storage class, a claim would never be bound. Changes nothing. */
export async function hasDefaultStorage(cluster: Cluster): Promise<boolean> {
  const [claim] = await cluster.create([claimObject(metadataOf(newName(1, "models"), 1))], Claim, "--dry-run=server");
  return Boolean(claim?.spec.storageClassName);
}

/** Deletes all that this reviewer's worker of this number has in the namespace, whichever review made it. */
export async function clearWorker(cluster: Cluster, pods: Pods, worker: number): Promise<void> {
  await cluster.run(["delete", "jobs", selectorOf(workerLabels(worker)), "--wait=false"]);
  await pods.awaitGone(workerLabels(worker));
}

/** Runs one Job after another, all on the node that the first one got. */
export class PodTarget implements Target {
  /** A Job with no pods, which owns what outlasts one server. Its deadline clears all that away. */
  private home: { owner: LeasedJob; claim: string | null } | null = null;
  private running: { job: LeasedJob; server: PodServer } | null = null;
  private node: string | null = null;
  private isHomeSpent = false;

  constructor(
    private readonly cluster: Cluster,
    private readonly pods: Pods,
    private readonly worker: number,
    private readonly settings: PodSettings,
  ) {}

  async start({ workload, env, role }: ServerSettings, signal: AbortSignal): Promise<Server> {
    if (!workload) throw new Error("A group without a chart was given to a cluster.");
    const { cluster, worker, node } = this;
    const { owner, claim } = await this.settle(workload);
    const name = newName(worker, role);
    const { namespace } = cluster.place;
    const arm = armPod(workload, env, { namespace, name, node, claim, cacheFolder: `worker-${worker}` });
    const policies = this.settings.policies.filter((policy) => singlesOut(policy, workload.labels));
    const copies = [
      ...arm.configs.map((config) => configObject(config, metadataOf(config.name, worker, owner))),
      ...policies.map((policy, at) =>
        policyObject(policy, metadataOf(`${name}-${at}`, worker, owner), { [JOB_LABEL]: name }),
      ),
    ];
    if (copies.length > 0) await cluster.create(copies, Created);
    signal.throwIfAborted();
    const job = await LeasedJob.create(cluster, metadataOf(name, worker, owner), arm.pod, 1, this.settings.deadline);
    this.running = { job, server: new PodServer(cluster, this.pods, job, arm, node) };
    return this.running.server;
  }

  async log(): Promise<string> {
    return this.running?.server.takeLog() ?? "";
  }

  async stop(): Promise<void> {
    if (!this.running) return;
    const { job, server } = this.running;
    this.running = null;
    this.node ??= server.node;
    server.close();
    await job.remove();
    // A pod on a node that has died stays listed, and its GPU is of no more use.
    if (!server.isLost) await this.pods.awaitGone({ [JOB_LABEL]: job.name });
  }

  /** The next pod may run anywhere, and so cannot have a volume of the old node's. */
  leaveNode(): void {
    [this.node, this.isHomeSpent] = [null, true];
  }

  async clear(): Promise<void> {
    this.home?.owner.abandon();
    [this.home, this.node, this.isHomeSpent] = [null, null, false];
    await clearWorker(this.cluster, this.pods, this.worker);
  }

  private async settle(workload: Workload): Promise<NonNullable<PodTarget["home"]>> {
    if (this.home && !this.isHomeSpent && !this.home.owner.isGone) return this.home;
    await this.home?.owner.remove();
    this.isHomeSpent = false;
    const { cluster, worker } = this;
    const { cache, deadline } = this.settings;
    // It starts no pod, but a cluster's policies still judge its template.
    const owner = await LeasedJob.create(
      cluster,
      metadataOf(newName(worker, "owner"), worker),
      detached(workload),
      0,
      deadline,
    );
    const claim = cache === "own" ? newName(worker, "models") : (cache?.claim ?? null);
    this.home = { owner, claim };
    if (claim && cache === "own") await cluster.create([claimObject(metadataOf(claim, worker, owner))], Created);
    return this.home;
  }
}

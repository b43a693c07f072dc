// What a review puts in the namespace. None of it has a label of the chart's, so no Service or controller selects it.
import { randomBytes } from "node:crypto";
import * as z from "zod";
import { reviewerId } from "../../capture/uploads.ts";
import type { Config, Pod } from "../../change/helm-workload.ts";
import { type Cluster, isRefusal } from "./cluster.ts";

export const OWNER_LABEL = "caption-review/owner";
export const WORKER_LABEL = "caption-review/worker";
export const JOB_LABEL = "caption-review/job";
export const CACHE_SIZE = "100Gi";
/** So that a few renewals in a row can fail. */
const RENEWALS_A_DEADLINE = 5;

export interface Owner {
  name: string;
  uid: string;
}

export interface Metadata {
  name: string;
  labels: Record<string, string>;
  ownerReferences?: object[];
}

export const Created = z.object({ metadata: z.object({ name: z.string(), uid: z.string() }) });

export function workerLabels(worker: number): Record<string, string> {
  return { [OWNER_LABEL]: reviewerId(), [WORKER_LABEL]: String(worker) };
}

export function selectorOf(labels: Record<string, string>): string {
  return `--selector=${Object.entries(labels).map((label) => label.join("="))}`;
}

export function newName(worker: number, part: string): string {
  return `caption-review-${worker}-${part}-${randomBytes(4).toString("hex")}`;
}

/** Kubernetes deletes an object once its owner has gone. */
export function metadataOf(name: string, worker: number, owner?: Owner): Metadata {
  const ownerReferences = owner && [{ apiVersion: "batch/v1", kind: "Job", name: owner.name, uid: owner.uid }];
  return { name, labels: workerLabels(worker), ownerReferences };
}

export function configObject({ kind, type, data, binaryData }: Config, metadata: Metadata): object {
  return { apiVersion: "v1", kind, metadata, data, ...(kind === "Secret" ? { type } : { binaryData }) };
}

export function claimObject(metadata: Metadata): object {
  const spec = { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: CACHE_SIZE } } };
  return { apiVersion: "v1", kind: "PersistentVolumeClaim", metadata, spec };
}

/** A restart would hide a crash, so there is none. A Job with no `pods` only owns other objects. */
export function jobObject(metadata: Metadata, pod: Pod, pods: 0 | 1, deadline: number): object {
  const template = { metadata: { labels: { ...metadata.labels, [JOB_LABEL]: metadata.name } }, spec: pod };
  const ending = { backoffLimit: 0, activeDeadlineSeconds: deadline, ttlSecondsAfterFinished: pods * deadline };
  return {
    apiVersion: "batch/v1",
    kind: "Job",
    metadata,
    spec: { parallelism: pods, completions: 1, ...ending, template },
  };
}

/** A Job whose deadline is kept ahead while this process lives, and so passes soon after it has died. */
export class LeasedJob implements Owner {
  /** Someone has deleted it, or its deadline has passed while this machine slept. */
  isGone = false;
  private readonly renewing: NodeJS.Timeout;

  private constructor(
    private readonly cluster: Cluster,
    readonly name: string,
    readonly uid: string,
    deadline: number,
    began: number,
  ) {
    const renew = async (): Promise<void> => {
      const spec = { activeDeadlineSeconds: Math.ceil((Date.now() - began) / 1000) + deadline };
      await cluster
        .run(["patch", "job", name, "--type=merge", `--patch=${JSON.stringify({ spec })}`])
        .catch((error) => {
          this.isGone ||= isRefusal(error, "NotFound");
        });
    };
    this.renewing = setInterval(renew, (deadline * 1000) / RENEWALS_A_DEADLINE).unref();
  }

  static async create(
    cluster: Cluster,
    metadata: Metadata,
    pod: Pod,
    pods: 0 | 1,
    deadline: number,
  ): Promise<LeasedJob> {
    const began = Date.now();
    const [created] = await cluster.create([jobObject(metadata, pod, pods, deadline)], Created);
    return new LeasedJob(cluster, metadata.name, created?.metadata.uid ?? "", deadline, began);
  }

  /** Leaves it to its deadline. */
  abandon(): void {
    clearInterval(this.renewing);
  }

  async remove(): Promise<void> {
    this.abandon();
    await this.cluster.run(["delete", "job", this.name, "--ignore-not-found", "--wait=false"]);
  }
}

import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod";
import { poll } from "../../capture/poll.ts";
import { WorkerLost } from "../../capture/target.ts";
import { reviewerId } from "../../capture/uploads.ts";
import type { Cluster } from "./cluster.ts";
import { OWNER_LABEL, selectorOf } from "./objects.ts";

const BETWEEN_LOOKS_MS = 500;
const SILENT_CLUSTER_SECONDS = 30;
const ENDING_SECONDS = 90;

const text = z.string().default("");
const ContainerStatus = z.object({
  name: z.string(),
  image: text,
  state: z.object({
    waiting: z.object({ reason: text, message: text }).optional(),
    running: z.object({}).optional(),
    terminated: z.object({ reason: text, message: text, exitCode: z.number() }).optional(),
  }),
});
export const PodState = z.object({
  metadata: z.object({
    name: z.string(),
    labels: z.record(z.string(), z.string()).default({}),
    deletionTimestamp: z.string().optional(),
  }),
  spec: z.object({ nodeName: z.string().optional() }),
  status: z.object({
    phase: text,
    reason: text,
    message: text,
    conditions: z.array(z.object({ type: z.string(), status: z.string(), reason: text, message: text })).default([]),
    initContainerStatuses: z.array(ContainerStatus).default([]),
    containerStatuses: z.array(ContainerStatus).default([]),
  }),
});
export type PodState = z.infer<typeof PodState>;

/** This reviewer's pods. All workers share each look, so the API server's load does not grow with their number. */
export class Pods {
  private next: Promise<PodState[]> | null = null;
  private rested: Promise<unknown> = Promise.resolve();

  constructor(private readonly cluster: Cluster) {}

  /** Never older than this call. */
  async labelled(labels: Record<string, string>): Promise<PodState[]> {
    this.next ??= this.rested.then(() => {
      this.next = null;
      const look = this.look();
      this.rested = look.catch(() => {}).then(() => sleep(BETWEEN_LOOKS_MS));
      return look;
    });
    const wanted = Object.entries(labels);
    return (await this.next).filter(({ metadata }) => wanted.every(([key, value]) => metadata.labels[key] === value));
  }

  /** A pod holds its GPU until it has gone. */
  async awaitGone(labels: Record<string, string>): Promise<void> {
    if (await poll(async () => (await this.labelled(labels)).length === 0, ENDING_SECONDS)) return;
    throw new WorkerLost(
      `A pod of this review has not ended after ${ENDING_SECONDS} s.`,
      `Check its node: kubectl get pods -n ${this.cluster.place.namespace} -o wide ${selectorOf(labels)}`,
    );
  }

  /** A start takes many minutes, and is not given up for one call that got no answer. */
  private async look(): Promise<PodState[]> {
    const giveUpAt = Date.now() + SILENT_CLUSTER_SECONDS * 1000;
    for (;;) {
      try {
        return await this.cluster.list("pods", PodState, selectorOf({ [OWNER_LABEL]: reviewerId() }));
      } catch (error) {
        if (!(error instanceof WorkerLost) || Date.now() > giveUpAt) throw error;
        await sleep(2000);
      }
    }
  }
}

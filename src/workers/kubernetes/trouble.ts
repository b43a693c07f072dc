// Reads a pod's status and events as a cause and a next step.
import * as z from "zod";
import { WorkerLost } from "../../capture/target.ts";
import type { Pod } from "../../change/helm-workload.ts";
import { fieldsOf } from "../../change/yaml-file.ts";
import { UserError } from "../../platform/errors.ts";
import { nameOption } from "../../spec/naming.ts";
import { quoted } from "./cluster.ts";
import type { PodState } from "./pods.ts";

export const Event = z.object({ reason: z.string().default(""), message: z.string().default("") });
export type Event = z.infer<typeof Event>;

/** How a server ended. `how` follows "The server". */
export interface Ending {
  how: string;
  nextStep?: string;
  /** The container whose log tells more. */
  container: string;
}

const PULL_FAILURE = /^(ErrImage|ImagePullBackOff|InvalidImageName|ImageInspectError|RegistryUnavailable)/;
const RESUME = "Resume the run.";

export function missingConfig(kind: string, name: string, namespace: string, key?: string): UserError {
  const noun = /^secret$/i.test(kind) ? "secret" : "ConfigMap";
  return new UserError(
    key
      ? `The pod needs key ${key} of ${noun} ${name}, which has no such key in namespace ${namespace}.`
      : `The pod needs ${noun} ${name}, which namespace ${namespace} lacks.`,
    `${key ? "Add" : "Create"} it, give the live release's ${nameOption("namespace")}, or name another in ${nameOption("helmValues")}.`,
  );
}

function missingIn(message: string, namespace: string): UserError | null {
  const [, kind, name] = /\b(secret|configmap) "([^"]+)" not found/i.exec(message) ?? [];
  if (kind && name) return missingConfig(kind, name, namespace);
  const [, key, holder, holderName] = /couldn't find key (\S+) in (Secret|ConfigMap) [^/]+\/(\S+)/.exec(message) ?? [];
  return holder && holderName ? missingConfig(holder, holderName, namespace, key) : null;
}

export function podDeleted(name: string): WorkerLost {
  return new WorkerLost(`Pod ${name} was deleted.`, RESUME);
}

/** The cluster took the pod away, through no fault of its settings. */
export function lossOf({ metadata, status }: PodState): WorkerLost | null {
  const disruption = status.conditions.find(({ type, status }) => type === "DisruptionTarget" && status === "True");
  const { reason, message } = disruption ?? status;
  if (disruption || (status.phase === "Failed" && reason)) {
    const lacks = /ephemeral|emptydir/i.test(message) ? "disk" : /memory/.test(message) ? "memory" : null;
    const remedies = {
      disk: `Keep the model on a volume with ${nameOption("modelCache")}, or use a node with more disk.`,
      memory: "Raise resources.requests.memory in the chart's values, so that it gets a node with room.",
    };
    const cause = `Pod ${metadata.name} was evicted (${reason}): ${quoted(message)}.`;
    return new WorkerLost(cause, lacks ? remedies[lacks] : RESUME);
  }
  if (metadata.deletionTimestamp) return podDeleted(metadata.name);
  // The pod has no probes, so only the control plane calls it unready while its containers are ready.
  const has = (type: string, value: string): boolean =>
    status.conditions.some(
      (found) => found.type === type && found.status === value && found.reason !== "ReadinessGatesNotReady",
    );
  return has("ContainersReady", "True") && has("Ready", "False")
    ? new WorkerLost(`The node of pod ${metadata.name} has stopped answering.`, RESUME)
    : null;
}

/** Why the pod will never start. */
export function obstacleOf(
  state: PodState | undefined,
  events: Event[],
  pod: Pod,
  namespace: string,
): UserError | null {
  const statuses = [...(state?.status.initContainerStatuses ?? []), ...(state?.status.containerStatuses ?? [])];
  for (const { image, state } of statuses) {
    const { reason = "", message = "" } = state.waiting ?? {};
    if (PULL_FAILURE.test(reason)) {
      const names = pod.imagePullSecrets.map(({ name }) => name).join(", ");
      const login = names
        ? `that pull secret ${names} is in namespace ${namespace} and may read it`
        : `name a pull secret under global.imagePullSecrets in ${nameOption("helmValues")}`;
      return new UserError(
        `The pod cannot pull image ${image}: ${quoted(message)}.`,
        `Check the image's name and tag, and ${login}.`,
      );
    }
    if (/^(CreateContainer\w*|RunContainer)Error$/.test(reason)) {
      const other = new UserError(
        `The pod's container cannot be created: ${quoted(message)}.`,
        "Correct that in the chart.",
      );
      return missingIn(message, namespace) ?? other;
    }
  }
  for (const { reason, message } of events) {
    const missing = reason === "FailedMount" && missingIn(message, namespace);
    if (missing) return missing;
    if (reason === "FailedCreate" && /forbidden|denied|invalid/.test(message) && !/exceeded quota/.test(message)) {
      const nextStep = `Correct that in the chart or the namespace, or give another ${nameOption("namespace")}.`;
      return new UserError(
        `The cluster refuses the pod: ${quoted(message.replace(/^Error creating: /, ""))}.`,
        nextStep,
      );
    }
  }
  return null;
}

/** Why the pod has no node yet. Null while the cluster has not said. */
export function waitOf(state: PodState | undefined, events: Event[]): UserError | null {
  const quota = state ? undefined : events.findLast(({ message }) => /exceeded quota/.test(message));
  if (quota) {
    const cause = `The pod is pending: ${quoted(quota.message.replace(/.*(?=exceeded quota)/, ""))}.`;
    return new UserError(cause, `Have the namespace's quota raised, or lower ${nameOption("workers")}.`);
  }
  const unplaced = state?.status.conditions.find(({ type, status }) => type === "PodScheduled" && status === "False");
  if (!unplaced) return null;
  const said = quoted(
    unplaced.message.replace(/ (no new claims to deallocate, )?preemption: .*/s, "") || unplaced.reason,
  );
  const nextStep = /persistentvolume|volume node/i.test(said)
    ? `Check that the claim exists and can be bound, or give another ${nameOption("modelCache")}.`
    : /Insufficient/.test(said)
      ? "Free a node that has what it asks for, or add one. The live release keeps its own GPU."
      : `Check the chart's nodeSelector and tolerations, which ${nameOption("helmValues")} can set.`;
  return new UserError(`The pod is pending: ${said}.`, nextStep);
}

export function endingOf({ status }: PodState, pod: Pod, server: string): Ending | null {
  const failedFirst = status.initContainerStatuses.find(({ state }) => state.terminated?.exitCode);
  const ended = failedFirst ?? status.containerStatuses.find(({ name }) => name === server);
  if (!ended?.state.terminated) return null;
  const { name: container, state } = ended;
  const { reason, message, exitCode } = state.terminated ?? {};
  const who = failedFirst ? `had init container ${container}, which ` : "";
  if (reason !== "OOMKilled" && !/OOM-killed/.test(message ?? ""))
    return { container, how: `${who}exited with code ${exitCode}${message ? ` (${quoted(message)})` : ""}` };
  const resources = [...pod.initContainers, ...pod.containers].find(({ name }) => name === container)?.resources;
  const limit = fieldsOf(fieldsOf(resources).limits).memory;
  return {
    container,
    how: `${who}was killed for lack of memory (OOMKilled${limit ? `, at its limit of ${limit}` : ""})`,
    nextStep: `Raise resources.${limit ? "limits" : "requests"}.memory in the chart's values, which must cover shared memory too, or use fewer or smaller frames.`,
  };
}

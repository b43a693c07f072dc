// Turns a chart's pod into one that runs beside the live release and has no part in it.
import { serverPort } from "../../capture/settings.ts";
import type { ServerSettings } from "../../capture/target.ts";
import { ANY_NAMESPACE } from "../../change/helm-render.ts";
import {
  type Container,
  type Pod,
  referencesIn,
  serverEnvironment,
  serverOf,
  type Workload,
} from "../../change/helm-workload.ts";
import { fieldsOf, listOf } from "../../change/yaml-file.ts";
import { isSecretName } from "../../platform/harmless.ts";

/** These would give it the live pods' names or ports, let it evict them, or place it by their labels. */
const LEFT_OUT =
  /^(hostname|subdomain|setHostnameAsFQDN|hostNetwork|priority\w*|preemptionPolicy|topologySpreadConstraints|readinessGates)$/;
/** A probe would end a slow start, or a server that is busy. */
const LEFT_OUT_OF_CONTAINERS = /Probe$/;
/** Where the image keeps its models, and the variable that moves each folder. */
const CACHE_FOLDERS = { NGC_MODEL_CACHE: "/opt/nvidia/rtvi/.rtvi/ngc_model_cache", HF_HOME: "/tmp/huggingface" };
const CACHE_VOLUME = "caption-review-models";
const IMAGE_GROUP = 1001;
const OWN_SECRET = "caption-review-settings";

export interface Placing {
  namespace: string;
  /** The Job's name, which the copies of Secrets and ConfigMaps start with. */
  name: string;
  /** The node of this worker's earlier pods. */
  node: string | null;
  /** Null keeps models for the life of the pod. */
  claim: string | null;
  /** Workers that share a claim have a folder each, so none reads another's half-done download. */
  cacheFolder: string;
}

function without<Fields extends object>(fields: Fields, keys: RegExp): Fields {
  return Object.fromEntries(Object.entries(fields).filter(([key]) => !keys.test(key))) as Fields;
}

/** The pod without its ties to the live release. Its claims hold that release's data, so they are only read. */
export function detached({ pod }: Workload): Pod {
  const quiet = (container: Container): Container => ({
    ...without(container, LEFT_OUT_OF_CONTAINERS),
    ports: container.ports.map((port) => without(port, /^host/)),
  });
  const mounted = [...pod.initContainers, ...pod.containers].flatMap(({ volumeMounts }) => volumeMounts);
  // A StatefulSet makes these from its own templates.
  const undeclared = new Set(
    mounted.map(({ name }) => name).filter((name) => !pod.volumes.some((v) => v.name === name)),
  );
  return {
    automountServiceAccountToken: false,
    ...without(pod, LEFT_OUT),
    affinity: without(fieldsOf(pod.affinity), /^podAntiAffinity$/),
    initContainers: pod.initContainers.map(quiet),
    containers: pod.containers.map(quiet),
    volumes: [
      ...pod.volumes.map(({ persistentVolumeClaim: claim, ...volume }) =>
        claim ? { ...volume, persistentVolumeClaim: { ...claim, readOnly: true } } : volume,
      ),
      ...[...undeclared].map((name) => ({ name, emptyDir: {} })),
    ],
    restartPolicy: "Never",
    // The server has nothing to save, and its start script does not pass the signal on.
    terminationGracePeriodSeconds: 2,
  };
}

function layOver(workload: Workload, settings: ServerSettings["env"]): void {
  const server = serverOf(workload);
  const current = serverEnvironment(workload);
  const secrets: Record<string, string> = {};
  for (const [name, value] of Object.entries(settings)) {
    if (value === null ? !current.get(name) : value === current.get(name)) continue;
    const place = server.env.findIndex((entry) => entry.name === name);
    server.env = server.env.filter((entry) => entry.name !== name);
    // What a ConfigMap gives cannot be unset, but the server takes an empty variable for an unset one.
    if (value === null && !serverEnvironment(workload).has(name)) continue;
    if (value && isSecretName(name)) secrets[name] = Buffer.from(value).toString("base64");
    const entry =
      name in secrets
        ? { name, valueFrom: { secretKeyRef: { name: OWN_SECRET, key: name } } }
        : { name, value: (value ?? "").replaceAll("$", () => "$$") };
    server.env.splice(place < 0 ? server.env.length : place, 0, entry);
  }
  if (Object.keys(secrets).length > 0)
    workload.configs.push({ kind: "Secret", name: OWN_SECRET, type: null, data: secrets, binaryData: {} });
}

/** Gives the models and the uploads places of their own, in every container that shared the chart's. */
function addCache(workload: Workload, env: Record<string, string>, { claim, cacheFolder }: Placing): void {
  const { pod } = workload;
  const server = serverOf(workload);
  const containers = [...pod.initContainers, ...pod.containers];
  const isClaim = (name: string): boolean => pod.volumes.some((v) => v.name === name && v.persistentVolumeClaim);
  for (const [variable, usual] of Object.entries(CACHE_FOLDERS)) {
    const folder = (env[variable] || usual).replace(/\/$/, "");
    const covering = server.volumeMounts.find(({ mountPath }) =>
      `${folder}/`.startsWith(mountPath.replace(/\/?$/, "/")),
    );
    const own = { name: CACHE_VOLUME, subPath: `${cacheFolder}/${variable.toLowerCase()}` };
    // Models that the deployment only reads are there already.
    if (covering?.readOnly) continue;
    if (covering && isClaim(covering.name) && covering.mountPath.replace(/\/$/, "") === folder) {
      const { name, subPath } = covering;
      const shared = containers
        .flatMap(({ volumeMounts }) => volumeMounts)
        .filter((mount) => mount.name === name && mount.subPath === subPath);
      for (const mount of shared) Object.assign(mount, own);
    } else if (!covering || isClaim(covering.name)) server.volumeMounts.push({ ...own, mountPath: folder });
  }
  const uploads = env.ASSET_STORAGE_DIR || "/tmp/assets";
  server.volumeMounts = server.volumeMounts.filter(({ name, mountPath }) => !(mountPath === uploads && isClaim(name)));
  pod.volumes.push({
    name: CACHE_VOLUME,
    ...(claim ? { persistentVolumeClaim: { claimName: claim } } : { emptyDir: {} }),
  });
  // A claim that is not mounted would still have to be attached to the node.
  pod.volumes = pod.volumes.filter(
    ({ name }) =>
      !isClaim(name) || containers.some(({ volumeMounts }) => volumeMounts.some((mount) => mount.name === name)),
  );
  const security = fieldsOf(pod.securityContext);
  // A new volume belongs to root.
  if (claim)
    pod.securityContext = {
      fsGroup: security.runAsGroup ?? IMAGE_GROUP,
      fsGroupChangePolicy: "OnRootMismatch",
      ...security,
    };
}

/** By affinity and not by `nodeName`, so that the pod waits for the GPU to be free in place of being refused. */
function pin(pod: Pod, node: string): void {
  const affinity = fieldsOf(pod.affinity);
  const required = fieldsOf(fieldsOf(affinity.nodeAffinity).requiredDuringSchedulingIgnoredDuringExecution);
  const terms = listOf(required.nodeSelectorTerms).map(fieldsOf);
  const matchFields = [{ key: "metadata.name", operator: "In", values: [node] }];
  const nodeSelectorTerms = (terms.length > 0 ? terms : [{}]).map((term) => ({ ...term, matchFields }));
  pod.affinity = {
    ...affinity,
    nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms } },
  };
}

export interface ArmPod extends Workload {
  port: number;
  /** The server's variables, as far as they are known. */
  env: Record<string, string>;
}

export function armPod(chart: Workload, settings: ServerSettings["env"], placing: Placing): ArmPod {
  const inNamespace = (text: string): string => text.replaceAll(ANY_NAMESPACE, placing.namespace);
  const copy = <Value>(value: Value): Value => JSON.parse(inNamespace(JSON.stringify(value)));
  const workload = copy({ ...chart, pod: detached(chart) });
  const known = { ...Object.fromEntries(serverEnvironment(chart)), ...settings };
  layOver(workload, copy(settings));
  const env = Object.fromEntries(
    Object.entries(known).flatMap(([name, value]) => (value === null ? [] : [[name, value]])),
  );
  addCache(workload, env, placing);
  if (placing.node) pin(workload.pod, placing.node);
  const references = referencesIn(workload.pod);
  const configs = workload.configs.map((config, index) => {
    const name = `${placing.name}-${index}`;
    for (const reference of references)
      if (reference.kind === config.kind && reference.name === config.name) reference.rename(name);
    return { ...config, name };
  });
  return { ...workload, configs, env, port: serverPort(env) };
}

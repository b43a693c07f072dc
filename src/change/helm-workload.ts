// All that is taken from a rendered chart: the server's pod, and the Secrets and ConfigMaps that it reads.
import { parseAllDocuments, type Tags } from "yaml";
import * as z from "zod";
import { RT_VLM_NAME } from "./names.ts";

/** A template often leaves a key with nothing under it. */
const list = <Item extends z.ZodType>(item: Item) =>
  z
    .array(item)
    .nullish()
    .transform((items) => items ?? []);
const texts = z
  .record(z.string(), z.coerce.string().nullable())
  .nullish()
  .transform((record) => Object.fromEntries(Object.entries(record ?? {}).map(([key, text]) => [key, text ?? ""])));

const Named = z.looseObject({ name: z.string().nullish(), optional: z.boolean().nullish() });
const KeyOf = Named.extend({ key: z.coerce.string() });
const Container = z.looseObject({
  name: z.string(),
  image: z.string(),
  env: list(
    z.looseObject({
      name: z.string(),
      value: z.coerce.string().nullish(),
      valueFrom: z.looseObject({ secretKeyRef: KeyOf.nullish(), configMapKeyRef: KeyOf.nullish() }).nullish(),
    }),
  ),
  envFrom: list(
    z.looseObject({ prefix: z.string().nullish(), secretRef: Named.nullish(), configMapRef: Named.nullish() }),
  ),
  ports: list(z.looseObject({})),
  volumeMounts: list(z.looseObject({ name: z.string(), mountPath: z.string() })),
});
const Volume = z.looseObject({
  name: z.string(),
  secret: z.looseObject({ secretName: z.string().nullish(), optional: z.boolean().nullish() }).nullish(),
  configMap: Named.nullish(),
  projected: z
    .looseObject({ sources: list(z.looseObject({ secret: Named.nullish(), configMap: Named.nullish() })) })
    .nullish(),
  persistentVolumeClaim: z.looseObject({}).nullish(),
});
const Pod = z.looseObject({
  containers: z.array(Container).min(1),
  initContainers: list(Container),
  volumes: list(Volume),
  imagePullSecrets: list(Named),
});
const Template = z.object({ metadata: z.object({ labels: texts }).nullish(), spec: Pod });
const Controller = z.object({ kind: z.string().optional(), spec: z.object({ template: Template }) });
const Config = z
  .object({
    kind: z.enum(["Secret", "ConfigMap"]),
    metadata: z.object({ name: z.string() }),
    type: z.string().nullish(),
    data: texts,
    stringData: texts,
    binaryData: texts,
  })
  .transform(({ kind, metadata: { name }, type, data, stringData, binaryData }) => {
    const encoded = Object.entries(stringData).map(([key, text]) => [key, Buffer.from(text).toString("base64")]);
    const all: Record<string, string> = { ...data, ...Object.fromEntries(encoded) };
    return { kind, name, type, data: all, binaryData };
  });

export type Container = z.infer<typeof Container>;
export type Pod = z.infer<typeof Pod>;
/** A Secret, whose `data` is in base64, or a ConfigMap. */
export type Config = z.infer<typeof Config>;

/** Holds real secrets. */
export interface Workload {
  pod: Pod;
  /** Those of the release's pods. A review's have none of them. */
  labels: Record<string, string>;
  /** The name of RT-VLM's container. */
  server: string;
  /** Those that the chart renders and the pod reads. */
  configs: Config[];
}

/** A place in a pod that names a Secret or a ConfigMap. */
export interface Reference {
  kind: Config["kind"];
  name: string;
  isOptional: boolean;
  rename(name: string): void;
}

export function referencesIn(pod: Pod): Reference[] {
  const at = (kind: Config["kind"], holder?: Record<string, unknown> | null, key = "name"): Reference[] => {
    const name = holder?.[key];
    if (!holder || typeof name !== "string") return [];
    return [{ kind, name, isOptional: holder.optional === true, rename: (to) => Object.assign(holder, { [key]: to }) }];
  };
  const containers = [...pod.initContainers, ...pod.containers];
  return [
    containers.flatMap(({ env }) =>
      env.map(({ valueFrom }) => [at("Secret", valueFrom?.secretKeyRef), at("ConfigMap", valueFrom?.configMapKeyRef)]),
    ),
    containers.flatMap(({ envFrom }) =>
      envFrom.map(({ secretRef, configMapRef }) => [at("Secret", secretRef), at("ConfigMap", configMapRef)]),
    ),
    pod.volumes.map(({ secret, configMap }) => [at("Secret", secret, "secretName"), at("ConfigMap", configMap)]),
    pod.volumes
      .flatMap(({ projected }) => projected?.sources ?? [])
      .map(({ secret, configMap }) => [at("Secret", secret), at("ConfigMap", configMap)]),
    pod.imagePullSecrets.map((secret) => [at("Secret", secret)]),
  ].flat(3);
}

export function configNamed(configs: Config[], kind: Config["kind"], name?: string | null): Config | undefined {
  return configs.find((config) => config.kind === kind && config.name === name);
}

/** What the pod reads from the namespace, since the chart does not supply it. */
export function outsideReferences({ pod, configs }: Workload): Reference[] {
  return referencesIn(pod).filter(({ kind, name }) => !configNamed(configs, kind, name));
}

export function serverOf({ pod, server }: Workload): Container {
  return pod.containers.find(({ name }) => name === server) as Container;
}

/** The server's variables, as far as the pod and the chart's ConfigMaps give them. Those from Secrets are left out. */
export function serverEnvironment(workload: Workload): Map<string, string> {
  const { envFrom, env } = serverOf(workload);
  const dataOf = (kind: Config["kind"], name?: string | null): Record<string, string> =>
    configNamed(workload.configs, kind, name)?.data ?? {};
  const variables = new Map<string, string>();
  for (const { prefix, configMapRef, secretRef } of envFrom) {
    for (const [key, value] of Object.entries(dataOf("ConfigMap", configMapRef?.name)))
      variables.set((prefix ?? "") + key, value);
    for (const key of Object.keys(dataOf("Secret", secretRef?.name))) variables.delete((prefix ?? "") + key);
  }
  for (const { name, value, valueFrom } of env) {
    const from = valueFrom?.configMapKeyRef;
    const known = valueFrom ? dataOf("ConfigMap", from?.name)[from?.key ?? ""] : (value ?? "");
    if (known === undefined) variables.delete(name);
    else variables.set(name, known);
  }
  return variables;
}

/** Kubernetes reads YAML 1.1, where 0644 is octal, but takes dates and times for text. */
const withoutTimes = (tags: Tags): Tags =>
  tags.filter((tag) => typeof tag === "string" || !(tag.tag.endsWith(":timestamp") || tag.format === "TIME"));

/** A review has no message bus, so such a container would wait for ever or write to the deployment's. */
const FOR_THE_BUS = /kafka|redis/i;

export function workloadIn(manifests: string): Workload | null {
  const options = { uniqueKeys: false, version: "1.1", customTags: withoutTimes, logLevel: "silent" } as const;
  const documents = parseAllDocuments(manifests, options).map((document) => document.toJS());
  // A hook's Job may use the server's image and name.
  const pods = documents
    .flatMap((document) => Controller.safeParse(document).data ?? [])
    .sort((a, b) => Number(a.kind === "Job") - Number(b.kind === "Job"))
    .map(({ spec }) => spec.template);
  const isServer = ({ name }: Container): boolean => RT_VLM_NAME.test(name);
  const { spec: found, metadata } = pods.find(({ spec }) => spec.containers.some(isServer)) ?? pods[0] ?? {};
  const server = found?.containers.find(isServer) ?? found?.containers[0];
  if (!found || !server) return null;
  const pod = { ...found, initContainers: found.initContainers.filter(({ name }) => !FOR_THE_BUS.test(name)) };
  const read = referencesIn(pod);
  const configs = documents
    .flatMap((document) => Config.safeParse(document).data ?? [])
    .filter((config) => read.some(({ kind, name }) => config.kind === kind && config.name === name));
  return { pod, labels: metadata?.labels ?? {}, server: server.name, configs };
}

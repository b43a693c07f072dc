import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, posix } from "node:path";
import { execa } from "execa";
import { parseAllDocuments } from "yaml";
import * as z from "zod";
import { writeText } from "../platform/files.ts";
import type { Deployment, Deployments } from "./deployment.ts";
import type { HelmStack } from "./helm-search.ts";
import { IMAGE_FIELD, PLACEMENT_VALUE, RT_VLM_NAME } from "./names.ts";
import type { Comparison, Revision } from "./revision.ts";
import type { Source } from "./types.ts";
import type { Entry } from "./variables.ts";
import { fieldsOf } from "./yaml-file.ts";

const TIMEOUT_MS = 30_000;
/** An install supplies this, and the chart does not render without it. */
const INSTALL_VALUES = { global: { ngcApiSecret: { name: "ngc-api", key: "NGC_API_KEY" } } };
/** What places a pod in its cluster or watches it, and has no bearing on captions. */
const PLACEMENT =
  /Probe$|^(name|ports|initContainers|imagePull\w+|nodeSelector|affinity|tolerations|serviceAccount\w*|restartPolicy)$/;

const Container = z.looseObject({
  name: z.string(),
  image: z.string(),
  env: z.array(z.looseObject({ name: z.string(), value: z.coerce.string().nullish() })).nullish(),
});
const Workload = z.object({
  spec: z.object({ template: z.object({ spec: z.looseObject({ containers: z.array(Container).min(1) }) }) }),
});
const ConfigMap = z.object({ kind: z.literal("ConfigMap"), data: z.unknown() });

interface Pod {
  image: string;
  env: Map<string, string>;
  /** All else that the server runs with, as JSON. */
  rest: string;
}

function podIn(manifests: string): Pod | null {
  const documents = parseAllDocuments(manifests, { uniqueKeys: false }).map((document) => document.toJS());
  const [pod] = documents.flatMap((document) => Workload.safeParse(document).data?.spec.template.spec ?? []);
  const server = pod?.containers.find(({ name }) => RT_VLM_NAME.test(name)) ?? pod?.containers[0];
  if (!pod || !server) return null;
  const { image, env, ...fields } = server;
  const others = Object.entries({ ...pod, ...fields }).filter(([key]) => key !== "containers" && !PLACEMENT.test(key));
  const fromSecrets = env?.filter((item) => item.valueFrom);
  const configMaps = documents.flatMap((document) => ConfigMap.safeParse(document).data ?? []);
  return {
    image,
    env: new Map(env?.flatMap(({ name, value, valueFrom }) => (valueFrom ? [] : [[name, value ?? ""]]))),
    rest: JSON.stringify([others, fromSecrets, configMaps]),
  };
}

/** Helm gets a copy of the one chart, without dependencies or a schema that could send it to another host. */
async function render(revision: Revision, { chart, chartFiles }: HelmStack, values: object[]): Promise<Pod | string> {
  const folder = mkdtempSync(join(tmpdir(), "caption-review-"));
  try {
    const write = (name: string, text: string): string => {
      writeText(join(folder, name), text, { fsync: false });
      return name;
    };
    for (const file of chartFiles.filter((path) => !path.endsWith(".schema.json"))) {
      const text = revision.read(file);
      if (text !== null) write(posix.join("chart", posix.relative(chart ?? "", file)), text);
    }
    const { dependencies: _, ...description } = fieldsOf(revision.yaml(`${chart}/Chart.yaml`)?.value);
    write("chart/Chart.yaml", JSON.stringify(description));
    const layers = [INSTALL_VALUES, ...values, { enabled: true }];
    const flags = layers.flatMap((layer, index) => ["--values", write(`${index}.json`, JSON.stringify(layer))]);
    const env = { PATH: process.env.PATH, SystemRoot: process.env.SystemRoot, HOME: folder };
    const options = {
      cwd: folder,
      env,
      extendEnv: false,
      reject: false,
      timeout: TIMEOUT_MS,
      stdin: "ignore",
    } as const;
    const result = await execa("helm", ["template", "review", "./chart", ...flags], options);
    if (result.code === "ENOENT") return "Helm is not installed";
    // Its message may quote a value, so only the place is kept.
    const place = /templates\/[\w./-]+(:\d+)?/.exec(result.stderr)?.[0];
    if (result.failed) return `Helm could not render ${posix.join(chart ?? "", place ?? "")}`;
    return podIn(result.stdout) ?? `${chart} renders no workload`;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

function adopt(deployment: Deployment, pod: Pod, sourceOf: (name: string) => Source | null): void {
  const entryFor = (name: string, value: string): Entry => {
    const read = deployment.env.get(name);
    return read?.value === value ? read : { value, template: value, source: sourceOf(name), uses: [] };
  };
  deployment.env = new Map([...pod.env].map(([name, value]) => [name, entryFor(name, value)]));
  deployment.image = pod.image;
}

/** Puts what the chart renders in the place of what its values suggest. Gives the reason where it cannot be rendered. */
export async function renderHelm(
  comparison: Comparison,
  stack: HelmStack,
  deployments: Deployments,
): Promise<string | null> {
  const { ref, hyp } = deployments;
  if (!stack.chart) return "RT-VLM's chart is not in this repository";
  const [before, after] = await Promise.all([
    render(comparison.ref, stack, ref.helmValues),
    render(comparison.hyp, stack, hyp.helmValues),
  ]);
  if (typeof before === "string") return before;
  if (typeof after === "string") return after;

  const edited = [...new Set([...ref.service.keys(), ...hyp.service.keys()])].filter(
    (key) => ref.service.get(key)?.value !== hyp.service.get(key)?.value,
  );
  const sourceOf = (name: string): Source | null => {
    const template = stack.chartFiles.find((file) => comparison.changed.has(file));
    const line =
      comparison.hyp
        .read(template ?? "")
        ?.split("\n")
        .findIndex((text) => text.includes(name)) ?? 0;
    const [value] = edited.flatMap((key) => (hyp.service.get(key) ?? ref.service.get(key))?.source ?? []);
    return template ? { file: template, line: Math.max(line, 0) + 1 } : (value ?? null);
  };
  adopt(ref, before, sourceOf);
  adopt(hyp, after, sourceOf);
  for (const [name, entry] of hyp.env) {
    const isEdited = [entry, ...entry.uses.map((used) => hyp.variables.winners.get(used))].some((line) =>
      comparison.changed.has(line?.source?.file ?? ""),
    );
    if (!isEdited && ref.env.get(name)?.value !== entry.value) entry.source = sourceOf(name) ?? entry.source;
  }
  // A value counts only where the pod shows its effect, and an effect counts even where no value explains it.
  for (const part of ["image", "rest"] as const) {
    const keys = edited.filter((key) => key !== "enabled" && IMAGE_FIELD.test(key) === (part === "image"));
    for (const [{ service }, pod] of [
      [ref, before],
      [hyp, after],
    ] as const) {
      if (before[part] === after[part]) for (const key of keys) service.delete(key);
      else if (keys.length === 0 || (part === "rest" && keys.every((key) => PLACEMENT_VALUE.test(key)))) {
        service.set(part === "image" ? "image" : "pod", {
          value: pod[part],
          template: pod[part],
          source: sourceOf("image:"),
          uses: [],
        });
      }
    }
  }
  return null;
}

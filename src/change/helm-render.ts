import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, posix } from "node:path";
import { execa } from "execa";
import { readText, writeText } from "../platform/files.ts";
import { LIMITS } from "../platform/limits.ts";
import type { Deployment, Deployments } from "./deployment.ts";
import { pairWorkloads, podParts } from "./helm-pair.ts";
import { type HelmStack, subchartPath } from "./helm-search.ts";
import { serverEnvironment, serverOf, type Workload, workloadIn } from "./helm-workload.ts";
import { IMAGE_FIELD, PLACEMENT_VALUE } from "./names.ts";
import type { Comparison, Revision } from "./revision.ts";
import type { Chart, Source } from "./types.ts";
import type { Entry } from "./variables.ts";
import { fieldsAt, fieldsOf, parseYaml } from "./yaml-file.ts";

const TIMEOUT_MS = 30_000;
/** An install supplies this, and the chart does not render without it. */
const INSTALL_VALUES = { global: { ngcApiSecret: { name: "ngc-api", key: "NGC_API_KEY" } } };
/** Stands for the release's namespace, which is known only once a cluster is asked for. */
export const ANY_NAMESPACE = "caption-review-namespace";
export const NO_HELM = "Helm is not installed";

/** What `helm install` is given beside the repository's files. Both arms get it. */
export interface Install {
  helmRelease?: string;
  /** A values file of the reviewer's. */
  helmValues?: string;
  namespace?: string;
}

/** The file may be written for RT-VLM's chart or for one above it. */
function installValues(file: string): object {
  const yaml = parseYaml(readText(file, LIMITS.configBytes), file);
  return { ...fieldsAt(yaml, subchartPath(yaml.value) ?? []), global: fieldsAt(yaml, ["global"]) };
}

/** Helm gets a copy of the one chart, without dependencies or a schema that could send it to another host. */
async function render(
  revision: Revision,
  { chart, chartFiles }: HelmStack,
  values: object[],
  install: Install,
): Promise<Workload | string> {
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
    const { helmRelease = "review", helmValues, namespace = ANY_NAMESPACE } = install;
    const layers = [INSTALL_VALUES, ...values, helmValues ? installValues(helmValues) : {}, { enabled: true }];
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
    const result = await execa(
      "helm",
      ["template", "./chart", `--name-template=${helmRelease}`, `--namespace=${namespace}`, ...flags],
      options,
    );
    if (result.code === "ENOENT") return NO_HELM;
    // Its message may quote a value, so only the place is kept.
    const place = /templates\/[\w./-]+(:\d+)?/.exec(result.stderr)?.[0];
    if (result.failed) return `Helm could not render ${posix.join(chart ?? "", place ?? "")}`;
    return workloadIn(result.stdout) ?? `${chart} renders no workload`;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

function adopt(deployment: Deployment, workload: Workload, sourceOf: (name: string) => Source | null): void {
  const entryFor = (name: string, value: string): Entry => {
    const read = deployment.env.get(name);
    return read?.value === value ? read : { value, template: value, source: sourceOf(name), uses: [] };
  };
  deployment.env = new Map([...serverEnvironment(workload)].map(([name, value]) => [name, entryFor(name, value)]));
  deployment.image = serverOf(workload).image;
}

/** Puts what the chart renders in the place of what its values suggest. Gives the reason where it cannot be rendered. */
export async function renderHelm(
  comparison: Comparison,
  stack: HelmStack,
  deployments: Deployments,
  install: Install,
): Promise<Chart | { problem: string }> {
  const { ref, hyp } = deployments;
  if (!stack.chart) return { problem: "RT-VLM's chart is not in this repository" };
  const renderRef = (): Promise<Workload | string> => render(comparison.ref, stack, ref.helmValues, install);
  const rendered = await Promise.all([renderRef(), render(comparison.hyp, stack, hyp.helmValues, install)]);
  if (typeof rendered[0] === "string") return { problem: rendered[0] };
  if (typeof rendered[1] === "string") return { problem: rendered[1] };
  const workloads = await pairWorkloads(rendered[0], rendered[1], renderRef);
  const [before, after] = [podParts(workloads.ref), podParts(workloads.hyp)];

  const edited = [...new Set([...ref.service.keys(), ...hyp.service.keys()])].filter(
    (key) => ref.service.get(key)?.value !== hyp.service.get(key)?.value,
  );
  const [refEnv, hypEnv] = [serverEnvironment(workloads.ref), serverEnvironment(workloads.hyp)];
  const becomes = (key: string, name: string): boolean =>
    (ref.service.get(key)?.value ?? "") === (refEnv.get(name) ?? "") &&
    (hyp.service.get(key)?.value ?? "") === (hypEnv.get(name) ?? "") &&
    refEnv.get(name) !== hypEnv.get(name);
  const lineOf = (key: string): Source[] => [(hyp.service.get(key) ?? ref.service.get(key))?.source ?? []].flat();
  const sourceOf = (name: string): Source | null => {
    const [own] = edited.filter((key) => becomes(key, name)).flatMap(lineOf);
    if (own) return own;
    const template = stack.chartFiles.find((file) => comparison.changed.has(file));
    const line =
      comparison.hyp
        .read(template ?? "")
        ?.split("\n")
        .findIndex((text) => text.includes(name)) ?? 0;
    const [value] = edited.flatMap(lineOf);
    return template ? { file: template, line: Math.max(line, 0) + 1 } : (value ?? null);
  };
  adopt(ref, workloads.ref, sourceOf);
  adopt(hyp, workloads.hyp, sourceOf);
  for (const [name, entry] of hyp.env) {
    const isEdited = [entry, ...entry.uses.map((used) => hyp.variables.winners.get(used))].some((line) =>
      comparison.changed.has(line?.source?.file ?? ""),
    );
    if (!isEdited && ref.env.get(name)?.value !== entry.value) entry.source = sourceOf(name) ?? entry.source;
  }
  // A value that becomes a variable is reviewed as that variable.
  const asVariables = edited.filter(
    (key) => !IMAGE_FIELD.test(key) && [...refEnv.keys(), ...hypEnv.keys()].some((name) => becomes(key, name)),
  );
  // A value counts only where the pod shows its effect, and an effect counts even where no value explains it.
  for (const part of ["image", "rest"] as const) {
    const keys = edited.filter(
      (key) => key !== "enabled" && !asVariables.includes(key) && IMAGE_FIELD.test(key) === (part === "image"),
    );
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
  for (const { service } of [ref, hyp]) for (const key of asVariables) service.delete(key);
  const isTemplate = (file: string): boolean => file.includes("/templates/") && !file.endsWith("NOTES.txt");
  return {
    ...workloads,
    changedTemplates: stack.chartFiles.filter((file) => isTemplate(file) && comparison.changed.has(file)),
  };
}

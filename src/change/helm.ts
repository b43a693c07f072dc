import { posix } from "node:path";
import { RT_VLM_NAME } from "./compose-search.ts";
import type { Assignment } from "./env-file.ts";
import { literal } from "./interpolate.ts";
import type { Revision } from "./revision.ts";
import { type Entry, layerVariables, type Variables } from "./variables.ts";
import { fieldsAt, fieldsOf, listOf, type YamlFile, type YamlPath } from "./yaml-file.ts";

const MAX_NESTING = 3;
/** Values that the chart turns into a variable. */
const VARIABLE_OF: Record<string, string> = {
  modelPath: "MODEL_PATH",
  redisPassword: "REDIS_PASSWORD",
  viaVlmOpenAiModelDeploymentName: "VIA_VLM_OPENAI_MODEL_DEPLOYMENT_NAME",
};

interface Section {
  yaml: YamlFile;
  path: YamlPath;
  values: Record<string, unknown>;
}

export interface HelmReading {
  /** `envOverrides`, and the values of `VARIABLE_OF`. */
  variables: Variables;
  env: Map<string, Entry>;
  service: Map<string, Entry>;
}

/** Whether a values file is the RT-VLM chart's own, as opposed to a parent chart's. */
export function isChartValues(revision: Revision, path: string): boolean {
  const folder = posix.dirname(path);
  const chartName = /^name:(.*)$/m.exec(revision.read(posix.join(folder, "Chart.yaml")) ?? "")?.[1] ?? "";
  return RT_VLM_NAME.test(`${posix.basename(folder)} ${posix.basename(path)} ${chartName}`);
}

function subchartPath(value: unknown, path: string[] = []): string[] | undefined {
  if (path.length === MAX_NESTING) return undefined;
  const children = Object.entries(fieldsOf(value)).filter(([, child]) => Object.keys(fieldsOf(child)).length > 0);
  const own = children.find(([key]) => RT_VLM_NAME.test(key));
  return own ? [...path, own[0]] : children.map(([key, child]) => subchartPath(child, [...path, key])).find(Boolean);
}

function sectionOf(revision: Revision, file: string): Section[] {
  const yaml = revision.yaml(file);
  if (!yaml) return [];
  const { env, envOverrides } = fieldsOf(yaml.value);
  const path = subchartPath(yaml.value) ?? (env || envOverrides || isChartValues(revision, file) ? [] : undefined);
  return path ? [{ yaml, path, values: fieldsAt(yaml, path) }] : [];
}

function scalar(value: unknown): string {
  return typeof value === "object" && value !== null ? JSON.stringify(value) : String(value ?? "");
}

/** Layers values files as Helm does: mappings merge, and a later `env` list replaces an earlier one whole. */
export function readHelm(revision: Revision, files: string[]): HelmReading {
  const sections = files.flatMap((file) => sectionOf(revision, file));
  const assignments = sections.flatMap(({ yaml, path, values }): Assignment[] => {
    const assign = (name: string, value: unknown, ...place: string[]): Assignment => ({
      name,
      template: literal(scalar(value)),
      source: yaml.source([...path, ...place]),
    });
    return [
      ...Object.entries(fieldsOf(values.envOverrides)).map(([name, value]) =>
        assign(name, value, "envOverrides", name),
      ),
      ...Object.keys(VARIABLE_OF).flatMap((key) => (key in values ? [assign(key, values[key], key)] : [])),
    ];
  });
  const variables = layerVariables(assignments, () => undefined);
  const env = new Map<string, Entry>();
  const service = new Map<string, Entry>();

  const list = sections.findLast(({ values }) => "env" in values);
  listOf(list?.values.env).forEach((item, index) => {
    const { name, value } = fieldsOf(item);
    const entry = variables.entry(
      literal(scalar(value)),
      list?.yaml.source([...list.path, "env", index, "value"]) ?? null,
    );
    env.set(String(name), { ...entry, value: variables.get(String(name)) ?? entry.value, uses: [String(name)] });
  });
  // Where the chart is kept elsewhere, its list is unknown, so each override is taken to be in it.
  const unlisted = list
    ? []
    : [...variables.winners.keys()].filter((name) => !(name in VARIABLE_OF)).map((name) => [name, name]);
  for (const [key = "", name = ""] of [...Object.entries(VARIABLE_OF), ...unlisted]) {
    if (variables.get(key)) env.set(name, variables.entry(`\${${key}}`, null));
  }

  for (const { yaml, path, values } of sections) {
    const record = (place: string[], value: unknown): void => {
      const children = Object.entries(fieldsOf(value));
      for (const [key, child] of children) record([...place, key], child);
      if (children.length === 0)
        service.set(place.join("."), variables.entry(literal(scalar(value)), yaml.source([...path, ...place])));
    };
    for (const [key, value] of Object.entries(values)) {
      if (!(key in VARIABLE_OF) && key !== "env" && key !== "envOverrides") record([key], value);
    }
  }
  const shared = service.get("useSharedNim");
  if (shared?.value === "true") {
    env.set("VLM_MODEL_TO_USE", { ...shared, value: "openai-compat" });
    env.set("MODEL_PATH", { ...shared, value: "none" });
  }
  return { variables, env, service };
}

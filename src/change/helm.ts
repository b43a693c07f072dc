import type { Assignment } from "./env-file.ts";
import { type HelmStack, sectionPath } from "./helm-search.ts";
import { literal } from "./interpolate.ts";
import type { Place } from "./places.ts";
import type { Revision } from "./revision.ts";
import { type Entry, layerVariables, type Variables } from "./variables.ts";
import { fieldsAt, fieldsOf, listOf, type YamlFile } from "./yaml-file.ts";

/** Values that the chart turns into a variable. */
const VARIABLE_OF: Record<string, string> = {
  modelPath: "MODEL_PATH",
  redisPassword: "REDIS_PASSWORD",
  viaVlmOpenAiModelDeploymentName: "VIA_VLM_OPENAI_MODEL_DEPLOYMENT_NAME",
};

interface Layer {
  yaml: YamlFile;
  path: string[];
  values: Record<string, unknown>;
}

export interface HelmReading {
  /** `envOverrides`, and the values of `VARIABLE_OF`. */
  variables: Variables;
  env: Map<string, Entry>;
  /** Every other value that the chart gets, by its path. */
  service: Map<string, Entry>;
  image: string;
  /** What each values file gives the chart, in rising priority. */
  values: Record<string, unknown>[];
  places: Place[];
}

function scalar(value: unknown): string {
  return typeof value === "object" && value !== null ? JSON.stringify(value) : String(value ?? "");
}

function readVariables(layers: Layer[]): Pick<HelmReading, "variables" | "env"> {
  const assignments = layers.flatMap(({ yaml, path, values }): Assignment[] => {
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
  const list = layers.findLast(({ values }) => "env" in values);
  listOf(list?.values.env).forEach((item, index) => {
    const { name, value, valueFrom } = fieldsOf(item);
    const source = list?.yaml.source([...list.path, "env", index, "value"]) ?? null;
    const entry = variables.entry(literal(scalar(value ?? valueFrom)), source);
    env.set(String(name), { ...entry, value: variables.get(String(name)) ?? entry.value, uses: [String(name)] });
  });
  // Where the chart is kept elsewhere, its list is unknown, so each override is taken to be in it.
  const unlisted = list
    ? []
    : [...variables.winners.keys()].filter((name) => !(name in VARIABLE_OF)).map((name) => [name, name]);
  for (const [key = "", name = ""] of [...Object.entries(VARIABLE_OF), ...unlisted]) {
    if (variables.get(key)) env.set(name, variables.entry(`\${${key}}`, null));
  }
  return { variables, env };
}

/** Layers values files as Helm does: mappings merge, and a later `env` list replaces an earlier one whole. */
export function readHelm(revision: Revision, { values: files, chartFiles }: HelmStack): HelmReading {
  const documents = files.flatMap((file) => {
    const yaml = revision.yaml(file);
    return yaml ? { file, yaml, path: sectionPath(revision, file), global: fieldsAt(yaml, ["global"]) } : [];
  });
  const layers = documents.flatMap(({ yaml, path }) => (path ? { yaml, path, values: fieldsAt(yaml, path) } : []));
  const { variables, env } = readVariables(layers);

  const service = new Map<string, Entry>();
  const record = (yaml: YamlFile, section: string[], place: string[], value: unknown): void => {
    const children = Object.entries(fieldsOf(value));
    for (const [key, child] of children) record(yaml, section, [...place, key], child);
    if (children.length === 0)
      service.set(place.join("."), variables.entry(literal(scalar(value)), yaml.source([...section, ...place])));
  };
  for (const { yaml, path, values } of layers) {
    for (const [key, value] of Object.entries(values)) {
      if (!(key in VARIABLE_OF) && !["env", "envOverrides", "global"].includes(key)) record(yaml, path, [key], value);
    }
  }
  const templates = chartFiles.map((file) => revision.read(file)).join("\n");
  const globalsUsed = documents.flatMap(({ file, yaml, global }) =>
    Object.entries(global).flatMap(([key, value]): Place[] => {
      if (!templates.includes(key) && !(chartFiles.length === 0 && /vlm|container_/i.test(key))) return [];
      record(yaml, [], ["global", key], value);
      return [[file, "global", key]];
    }),
  );
  const shared = service.get("useSharedNim");
  if (shared?.value === "true") {
    env.set("VLM_MODEL_TO_USE", { ...shared, value: "openai-compat" });
    env.set("MODEL_PATH", { ...shared, value: "none" });
  }
  return {
    variables,
    env,
    service,
    image: ["image.repository", "image.tag"].flatMap((key) => service.get(key)?.value ?? []).join(":"),
    values: documents.map(({ yaml, path, global }) => ({ ...(path && fieldsAt(yaml, path)), global })),
    places: [...documents.flatMap(({ file, path }) => (path ? [[file, ...path]] : [])), ...globalsUsed],
  };
}

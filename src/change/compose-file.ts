import { posix } from "node:path";
import { UserError } from "../platform/errors.ts";
import { type Include, locate, possiblePaths } from "./compose-includes.ts";
import type { Place } from "./places.ts";
import type { Revision } from "./revision.ts";
import type { Entry, Variables } from "./variables.ts";
import { fieldsAt, fieldsOf, listOf, type YamlFile } from "./yaml-file.ts";

/** Compose files in merge order, and the RT-VLM service in them. */
export interface ComposeStack {
  files: string[];
  service: string;
  /** How the deployment's own Compose file comes to the first of them, outermost first. */
  includes: Include[];
}

/** One file's part of the service. It names no other file, so Compose can be given it safely. */
export interface ComposeLayer {
  fields: Record<string, unknown>;
  /** The top-level name, volumes, networks, secrets and configs. */
  resources: Record<string, unknown>;
}

export interface ComposeReading {
  layers: ComposeLayer[];
  env: Map<string, Entry>;
  /** The service's other fields and the resources that it uses, as JSON. */
  service: Map<string, Entry>;
  files: string[];
  /** The parts of those files that this reading accounts for. */
  places: Place[];
  /** The files and folders that the container may get from the repository. */
  mounted: string[];
  /** The Compose profiles that switch the service on; none when it is always on. */
  switches: string[];
}

interface Definition {
  path: string;
  name: string;
  yaml: YamlFile;
  fields: Record<string, unknown>;
}

/** Throws for a file that this arm may not read. */
export type FileGuard = (path: string) => void;

const MAX_EXTENDS = 8;
const RESOURCES = ["volumes", "networks", "secrets", "configs"];
/** Fields that name other files or services, or have no effect on a service that is started alone. */
const LEFT_OUT = /^(environment|env_file|label_file|extends|depends_on|links|profiles|develop|x-.*)$/;

function environmentOf({ yaml, name, fields }: Definition, variables: Variables): [string, Entry][] {
  const entry = (key: string, value: unknown, step: string | number): [string, Entry] => [
    key,
    variables.entry(String(value ?? `\${${key}}`), yaml.source(["services", name, "environment", step])),
  ];
  if (!Array.isArray(fields.environment)) {
    return Object.entries(fieldsOf(fields.environment)).map(([key, value]) => entry(key, value, key));
  }
  return fields.environment.map((line, index) => {
    const [key = "", value] = String(line).split(/=(.*)/s);
    return entry(key, value, index);
  });
}

/** Compose takes relative mounts from the first file's folder, but those of an extended file from that file's. */
function rebaseMounts(volumes: unknown, folder: string): unknown[] {
  const rebase = (source: string): string => (source.startsWith(".") ? `./${folder}/${source}` : source);
  return listOf(volumes).map((mount) => {
    const { source } = fieldsOf(mount);
    if (typeof mount === "string") return rebase(mount);
    return typeof source === "string" ? { ...fieldsOf(mount), source: rebase(source) } : mount;
  });
}

/** As written: what is mounted or built. */
function hostPaths({ fields, resources }: ComposeLayer): string[] {
  const mounts = listOf(fields.volumes).map(
    (mount) => fieldsOf(mount).source ?? /^(\$\{[^}]*\}|[^:])*/.exec(String(mount))?.[0],
  );
  const configs = Object.values(fieldsOf(resources.configs)).map((config) => fieldsOf(config).file);
  const paths = [...mounts, ...configs, fieldsOf(fields.build).context ?? fields.build];
  return paths.filter((path): path is string => typeof path === "string" && /^(\.|\$\{?\w+\}?\/)/.test(path));
}

function usedResources(yaml: YamlFile, serviceText: string): Record<string, unknown> {
  const isUsed = ([name]: [string, unknown]): boolean => name === "default" || serviceText.includes(name);
  const top = fieldsOf(yaml.value);
  return Object.fromEntries(
    RESOURCES.map((kind) => [kind, Object.fromEntries(Object.entries(fieldsOf(top[kind])).filter(isUsed))]),
  );
}

/** Reads the service, following `extends` and `env_file` within the revision. */
export function readCompose(
  revision: Revision,
  stack: ComposeStack,
  variables: Variables,
  guard: FileGuard,
): ComposeReading {
  const projectFolder = posix.dirname(stack.files[0] ?? "");
  const files = new Set(stack.files);
  const follow = (written: unknown, { path }: Definition): string => {
    const found = locate(revision, String(written), path, variables.refer);
    guard(found);
    files.add(found);
    return found;
  };
  const definitionsOf = (path: string, name: string, depth = 0): Definition[] => {
    const yaml = revision.yaml(path);
    if (!yaml) return [];
    if (depth > MAX_EXTENDS)
      throw new UserError(`\`extends\` in ${path} goes round in a circle.`, "Correct it and try again.");
    const fields = fieldsAt(yaml, ["services", name]);
    if (depth > 0 && fields.volumes)
      fields.volumes = rebaseMounts(fields.volumes, posix.relative(projectFolder, posix.dirname(path)));
    const own = { path, name, yaml, fields };
    if (!fields.extends) return [own];
    const { file, service = fields.extends } = fieldsOf(fields.extends);
    return [...definitionsOf(file ? follow(file, own) : path, String(service), depth + 1), own];
  };
  const definitions = stack.files.flatMap((path) => definitionsOf(path, stack.service));
  definitions.forEach(({ yaml, name, fields }, index) => {
    for (const field of Object.keys(fields)) {
      const tag = yaml.tag(["services", name, field]);
      const cleared = tag === "!reset" ? index + 1 : tag === "!override" ? index : 0;
      for (const earlier of definitions.slice(0, cleared)) delete earlier.fields[field];
    }
  });

  const fromEnvFiles = definitions.flatMap((definition) =>
    listOf(definition.fields.env_file).flatMap((item) => {
      const path = follow(fieldsOf(item).path ?? item, definition);
      return revision.assignments(path);
    }),
  );
  const env = new Map([
    ...fromEnvFiles.map(({ name, template, source }): [string, Entry] => [name, variables.entry(template, source)]),
    ...definitions.flatMap((definition) => environmentOf(definition, variables)),
  ]);

  const service = new Map<string, Entry>();
  const mounted = JSON.stringify(definitions.map(({ fields }) => RESOURCES.map((kind) => fields[kind])));
  const serviceText = variables.entry(mounted, definitions[0]?.yaml.source(["services", stack.service]) ?? null).value;
  const layers = definitions.map(({ yaml, name, fields }): ComposeLayer => {
    const kept = Object.entries(fields).filter(([field]) => !LEFT_OUT.test(field));
    const resources = usedResources(yaml, serviceText);
    const record = (key: string, value: unknown, path: string[]): void => {
      const written = typeof value === "string" ? value : JSON.stringify(value);
      const earlier = typeof value === "string" ? undefined : service.get(key)?.template;
      service.set(key, variables.entry(earlier ? `${earlier} ${written}` : written, yaml.source(path)));
    };
    for (const [field, value] of kept) record(field, value, ["services", name, field]);
    for (const [kind, named] of Object.entries(resources)) {
      for (const [key, value] of Object.entries(fieldsOf(named))) record(`${kind}.${key}`, value ?? {}, [kind, key]);
    }
    // A copy gets a port of its own, so a port that this machine has not chosen must not stop Compose.
    const given = kept.filter(([field]) => field !== "ports");
    // The project's name decides which volumes, and so which model cache, the service gets.
    const { name: project } = fieldsOf((stack.includes[0] ? revision.yaml(stack.includes[0].by) : yaml)?.value);
    return { fields: Object.fromEntries(given), resources: { ...resources, name: project } };
  });
  const environment = Object.fromEntries([...env].map(([name, entry]) => [name, entry.template]));
  return {
    layers: [...layers, { fields: { environment }, resources: {} }],
    env,
    service,
    files: [...files],
    places: [
      ...definitions.flatMap(({ path, name }) => [[path, "services", name], ...RESOURCES.map((kind) => [path, kind])]),
      ...fromEnvFiles.flatMap(({ source }) => (source ? [[source.file]] : [])),
    ],
    mounted: layers
      .flatMap(hostPaths)
      .flatMap((written) => possiblePaths(written, stack.files[0] ?? "", variables.get, revision.repository)),
    switches: definitions.flatMap(({ fields }) => listOf(fields.profiles).map(String)),
  };
}

import * as z from "zod";
import { serverPort } from "../../capture/settings.ts";
import type { ServerSettings } from "../../capture/target.ts";
import { literal } from "../../change/interpolate.ts";
import { PLUMBING_FIELDS } from "../../change/names.ts";
import type { ComposeService } from "../../change/types.ts";
import { validate } from "../../platform/files.ts";

export const SERVICE = "caption-review-server";
export const OWNER_LABEL = "caption-review.owner";

const Named = z.record(z.string(), z.looseObject({ name: z.string().optional(), external: z.unknown().optional() }));
const Service = z.looseObject({
  container_name: z.string().optional(),
  network_mode: z.string().optional(),
  environment: z.record(z.string(), z.string().nullable()).default({}),
  networks: z.record(z.string(), z.unknown()).default({}),
  volumes: z.array(z.looseObject({ target: z.string() })).default([]),
});
const Project = z.looseObject({
  name: z.string().optional(),
  services: z.record(z.string(), Service),
  networks: Named.default({}),
  volumes: Named.default({}),
});

export interface DeployedService {
  name: string;
  service: z.infer<typeof Service>;
  project: z.infer<typeof Project>;
}

/** Names, ports and ties to other services belong to the real deployment; a restart would hide a crash. */
const LEFT_OUT = [...PLUMBING_FIELDS, "depends_on", "links", "profiles", "networks"];

export function readService({ service: name, project: resolved }: ComposeService): DeployedService {
  const project = validate(Project, resolved, "The resolved Compose file");
  return { name, project, service: validate(Service, project.services[name], `Compose service ${name}`) };
}

/** The names of the volumes and networks that the engine already has. */
export interface Existing {
  volumes: Set<string>;
  networks: Set<string>;
}

function mapValues<T>(record: Record<string, T>, change: (value: T) => object | null): Record<string, object | null> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value)]));
}

/** A Compose file for one copy of the service, which shares the deployment's model cache and nothing else of its state. */
export function throwawayProject(
  { project, service }: DeployedService,
  settings: ServerSettings["env"],
  existing: Existing,
  owner: string,
): { file: object; port: number } {
  const escaped = Object.entries(settings).map(([name, value]) => [name, value && literal(value)]);
  // Compose would fill a null from this process's environment.
  const environment = Object.fromEntries(
    Object.entries({ ...service.environment, ...Object.fromEntries(escaped) }).filter(([, value]) => value !== null),
  ) as Record<string, string>;
  const port = serverPort(environment);
  const ownNetwork = { networks: mapValues(service.networks, () => null), ports: [`127.0.0.1::${port}`] };
  const copy = {
    ...Object.fromEntries(Object.entries(service).filter(([key]) => !LEFT_OUT.includes(key))),
    ...(!service.network_mode && ownNetwork),
    deploy: { resources: Object(service.deploy).resources },
    environment,
    volumes: service.volumes.filter(({ target }) => target !== (environment.ASSET_STORAGE_DIR ?? "/tmp/assets")),
    labels: { [OWNER_LABEL]: owner },
    tty: true,
  };
  const file = {
    services: { [SERVICE]: copy },
    // An existing network is joined, as a remote model may live there. A missing one becomes the copy's own.
    networks: mapValues(project.networks, ({ name = "", external }) =>
      external || existing.networks.has(name) ? { name, external: true } : {},
    ),
    volumes: mapValues(project.volumes, (volume) =>
      existing.volumes.has(volume.name ?? "") ? { name: volume.name, external: true } : volume,
    ),
    secrets: project.secrets,
    configs: project.configs,
  };
  return { file, port };
}

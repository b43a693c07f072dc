import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { ArmName } from "../captions/types.ts";
import { UserError } from "../platform/errors.ts";
import { nameOption } from "../spec/naming.ts";
import { type Client, readClients } from "./clients.ts";
import { type ComposeLayer, type ComposeStack, type FileGuard, readCompose } from "./compose-file.ts";
import { locate } from "./compose-includes.ts";
import type { Assignment } from "./env-file.ts";
import { readHelm } from "./helm.ts";
import type { Lookup } from "./interpolate.ts";
import type { Place } from "./places.ts";
import type { Profile } from "./profiles.ts";
import type { Comparison } from "./revision.ts";
import { type Entry, layerVariables, type Variables } from "./variables.ts";

/** What one revision of a profile gives the server, and what its clients ask of it. */
export interface Deployment {
  variables: Variables;
  env: Map<string, Entry>;
  service: Map<string, Entry>;
  image: string;
  clients: Map<string, Client>;
  compose: { stack: ComposeStack; layers: ComposeLayer[] } | null;
  helmValues: object[];
  /** Differs between revisions when one starts the service and the other does not, or starts it from elsewhere. */
  startedBy: string;
  envFiles: string[];
  /** Every file that it was read from. */
  files: string[];
  /** The parts of those files, apart from variables, that this reading accounts for. */
  places: Place[];
  /** The repository's files and folders that its container may get. */
  mounted: string[];
  /** Why a variable that nothing uses does not arrive. */
  whyUnused: string;
}

export type Deployments = Record<ArmName, Deployment>;

/** What both arms get from outside the repository's own files. */
export interface Surroundings {
  shell: Lookup;
  /** Laid over the profile's files. */
  assignments: Assignment[];
}

/** Any change may use these. */
const PUBLIC_VARIABLES = ["HOME", "USER", "PWD"];

export function emptyDeployment(): Deployment {
  return {
    ...{ variables: layerVariables([], () => undefined), env: new Map(), service: new Map(), clients: new Map() },
    ...{ image: "", compose: null, helmValues: [], startedBy: "", whyUnused: "nothing passes it on" },
    ...{ envFiles: [], files: [], places: [], mounted: [] },
  };
}

type Server = Omit<Deployment, "clients" | "envFiles">;

function loadCompose(
  comparison: Comparison,
  arm: ArmName,
  stack: ComposeStack,
  own: Assignment[],
  shell: Lookup,
  guard: FileGuard,
): Server {
  const revision = comparison[arm];
  const files = stack.includes.map(({ by }) => by);
  let variables = layerVariables(own, shell);
  for (const { by, envFiles } of stack.includes) {
    const paths = envFiles.map((written) => locate(revision, written, by, variables.refer));
    paths.forEach(guard);
    files.push(...paths);
    // Of one `include`'s files the last wins, and a default counts only where it comes first.
    const defaults = paths
      .toReversed()
      .flatMap((path) => revision.assignments(path).map((line) => ({ ...line, isDefault: true })));
    if (defaults.length > 0) variables = layerVariables([...variables.assignments, ...defaults], shell);
  }
  const { layers, switches, ...read } = readCompose(revision, stack, variables, guard);
  const active = variables.winners.has("COMPOSE_PROFILES")
    ? variables.get("COMPOSE_PROFILES")?.split(/\s*,\s*/)
    : undefined;
  const isOn = switches.length === 0 || ["*", ...switches].some((name) => active?.includes(name));
  const otherwise = active ? "" : "a profile that the command line names";
  return {
    ...read,
    variables,
    image: read.service.get("image")?.value ?? "",
    compose: { stack, layers },
    helmValues: [],
    startedBy: isOn ? (stack.includes[0]?.by ?? "its own file") : otherwise,
    files: [...files, ...read.files],
    whyUnused: `${stack.files.join(" with ")} does not forward it to the ${stack.service} service`,
  };
}

function loadServer(
  comparison: Comparison,
  arm: ArmName,
  profile: Profile,
  outside: Surroundings,
  guard: FileGuard,
): Server {
  const revision = comparison[arm];
  if (profile.helm) {
    const { values: helmValues, ...read } = readHelm(revision, profile.helm);
    const startedBy = read.service.get("enabled")?.value ?? "";
    read.service.delete("enabled");
    const whyUnused = "the chart does not pass it on: `envOverrides` changes only names that the `env` list has";
    const files = [...profile.helm.values, ...profile.helm.chartFiles];
    return { ...read, compose: null, helmValues, startedBy, files, mounted: [], whyUnused };
  }
  const own = [...profile.envFiles.flatMap(revision.assignments), ...outside.assignments];
  const stack = profile.compose[arm];
  if (stack) return loadCompose(comparison, arm, stack, own, outside.shell, guard);

  // With no Compose file to map them, names reach the server as they are written.
  const variables = layerVariables(own, outside.shell);
  const entryOf = (name: string): Entry => ({
    value: variables.get(name) ?? "",
    template: "",
    source: null,
    uses: variables.usesOf([name]),
  });
  const env = new Map([...variables.winners.keys()].map((name) => [name, entryOf(name)]));
  return { ...emptyDeployment(), variables, env };
}

/** The change sees only those of the reviewer's variables and private files that the base revision already uses. */
export function loadDeployments(
  comparison: Comparison,
  profile: Profile,
  outside: Surroundings,
  flags: Assignment[],
): Deployments {
  const load = (arm: ArmName, surroundings: Surroundings, guard: FileGuard): Deployment => {
    const server = loadServer(comparison, arm, profile, surroundings, guard);
    const clients = readClients(comparison[arm], profile.clientFiles, server.variables);
    const clientFiles = profile.clientFiles.flatMap(({ path, companions }) => [path, ...companions]);
    return {
      ...server,
      clients,
      envFiles: profile.envFiles,
      files: [...profile.envFiles, ...server.files, ...clientFiles],
    };
  };
  const ref = load("ref", outside, () => {});
  for (const name of PUBLIC_VARIABLES) ref.variables.referred.add(name);
  const shell: Lookup = (name) => (ref.variables.referred.has(name) ? outside.shell(name) : undefined);
  const hyp = load("hyp", { shell, assignments: [...outside.assignments, ...flags] }, (path) => {
    if (comparison.paths.has(path) || ref.files.includes(path) || !existsSync(resolve(comparison.repository, path)))
      return;
    throw new UserError(
      `The change makes Compose read ${path}, which is not part of the repository.`,
      `A review reads no such file for a change; commit the file, or give its values with ${nameOption("set")}.`,
    );
  });
  return { ref, hyp };
}

/** Every value that the server or one of its clients gets. */
export function entriesOf({ env, service, clients }: Deployment): Entry[] {
  return [env, service, ...[...clients.values()].map(({ request }) => request)].flatMap((entries) => [
    ...entries.values(),
  ]);
}

import type { ArmName } from "../captions/types.ts";
import { UserError } from "../platform/errors.ts";
import { type ComposeLayer, type ComposeStack, type FileGuard, readCompose } from "./compose-file.ts";
import { type Assignment, parseEnvFile } from "./env-file.ts";
import { readHelm } from "./helm.ts";
import type { Lookup } from "./interpolate.ts";
import type { Profile } from "./profiles.ts";
import { type AgentRequest, readAgentRequest } from "./request-fields.ts";
import type { Comparison } from "./revision.ts";
import { type Entry, layerVariables, type Variables } from "./variables.ts";

/** What one revision of a profile gives the server. */
export interface Deployment extends AgentRequest {
  variables: Variables;
  env: Map<string, Entry>;
  service: Map<string, Entry>;
  compose: { stack: ComposeStack; layers: ComposeLayer[] } | null;
  envFiles: string[];
  /** Every file that it was read from. */
  files: string[];
  /** Why a variable that nothing uses does not arrive. */
  whyUnused: string;
}

export type Deployments = Record<ArmName, Deployment>;

/** Any change may use these. */
const PUBLIC_VARIABLES = ["HOME", "USER", "PWD"];

interface Access {
  shell: Lookup;
  guard: FileGuard;
}

function load(comparison: Comparison, arm: ArmName, profile: Profile, flags: Assignment[], access: Access): Deployment {
  const revision = comparison[arm];
  const { envFiles, helmFiles, agentConfig } = profile;
  const files = [...envFiles, ...helmFiles, ...(agentConfig ? [agentConfig] : [])];
  const complete = (parts: Omit<Deployment, keyof AgentRequest | "envFiles">): Deployment => ({
    ...parts,
    envFiles,
    ...readAgentRequest(agentConfig ? revision.yaml(agentConfig) : null, parts.variables),
  });
  if (helmFiles.length > 0) {
    const whyUnused = "the chart does not pass it on: `envOverrides` changes only names that the `env` list has";
    return complete({ ...readHelm(revision, helmFiles), compose: null, files, whyUnused });
  }

  const assignments = envFiles.flatMap((path) => parseEnvFile(revision.read(path) ?? "", path));
  const variables = layerVariables([...assignments, ...flags], access.shell);
  const stack = profile.compose[arm];
  if (!stack) {
    // With no Compose file to map them, names reach the server as they are written.
    const env = new Map(
      [...variables.winners].map(([name]): [string, Entry] => [
        name,
        { value: variables.get(name) ?? "", template: "", source: null, uses: variables.usesOf([name]) },
      ]),
    );
    return complete({ variables, env, service: new Map(), compose: null, files, whyUnused: "nothing passes it on" });
  }
  const { layers, env, service, files: composeFiles } = readCompose(revision, stack, variables, access.guard);
  const whyUnused = `${stack.files.join(" with ")} does not forward it to the ${stack.service} service`;
  return complete({
    variables,
    env,
    service,
    compose: { stack, layers },
    files: [...files, ...composeFiles],
    whyUnused,
  });
}

/** The change sees only those of the reviewer's variables and private files that the base revision already uses. */
export function loadDeployments(comparison: Comparison, profile: Profile, flags: Assignment[] = []): Deployments {
  const ref = load(comparison, "ref", profile, [], { shell: shellValue, guard() {} });
  for (const name of PUBLIC_VARIABLES) ref.variables.referred.add(name);
  const hyp = load(comparison, "hyp", profile, flags, {
    shell: (name) => (ref.variables.referred.has(name) ? shellValue(name) : undefined),
    guard(path) {
      if (comparison.paths.has(path) || ref.files.includes(path)) return;
      throw new UserError(
        `The change makes Compose read ${path}, which is not part of the repository.`,
        "A review reads no such file for a change; commit the file, or give its values with --set.",
      );
    },
  });
  return { ref, hyp };
}

function shellValue(name: string): string | undefined {
  return Object.hasOwn(process.env, name) ? process.env[name] : undefined;
}

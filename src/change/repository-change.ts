import { posix } from "node:path";
import { ARMS, type ArmName } from "../captions/types.ts";
import { UserError } from "../platform/errors.ts";
import { rememberSecrets } from "../platform/secrets.ts";
import { armSettings } from "./arm-settings.ts";
import { findCompose } from "./compose-program.ts";
import { adoptResolved, NO_COMPOSE_FILE, resolveCompose } from "./compose-resolve.ts";
import { CONFIG_FILE } from "./config.ts";
import { readConfigEdits, trustedConfig } from "./config-edits.ts";
import { type Deployment, type Deployments, loadDeployments } from "./deployment.ts";
import { type Difference, findDifferences } from "./differences.ts";
import { chooseProfile, type EditedProfile, readProfiles, separateUnrelated } from "./edited-profiles.ts";
import { literal } from "./interpolate.ts";
import { changedServerFiles, filesNotApplied } from "./other-files.ts";
import type { Override } from "./overrides.ts";
import { ENV_LAYERS, type Profile } from "./profiles.ts";
import type { Comparison } from "./revision.ts";
import { fileHash } from "./stale.ts";
import type { ArmSettings, Change, ChangeSummary } from "./types.ts";
import { describeSource } from "./variables.ts";

/** A change as the repository has it: not yet overridden from the command line, and not yet redacted. */
export interface RepositoryChange extends Pick<Change, "config" | "compose" | "serverFiles"> {
  summary: Omit<ChangeSummary, "settings">;
  arms: Record<ArmName, ArmSettings>;
  differences: Difference[];
  configOverrides: Override[];
  /** Those of `--set` that name no host-side variable. */
  directSets: Override[];
}

/** With no profile singled out, a Compose file still maps names: the only one, or one that renames what `--set` gives. */
function bareProfile(comparison: Comparison, profiles: EditedProfile[], sets: Override[]): Profile {
  const bare = (compose: Profile["compose"]): Profile => ({
    path: ".",
    envFiles: [],
    helmFiles: [],
    agentConfig: null,
    compose,
  });
  const byFile = new Map(
    profiles.flatMap(({ profile: { compose } }) => (compose.hyp ? [[compose.hyp.files[0], bare(compose)]] : [])),
  );
  const renamesASet = (profile: Profile): boolean => {
    const { hyp } = loadDeployments(comparison, profile);
    return sets.some(({ name }) => namesUsedBy(hyp).includes(name) && !hyp.env.has(name));
  };
  return (
    [...byFile.values()].find((profile) => byFile.size === 1 || renamesASet(profile)) ?? bare({ ref: null, hyp: null })
  );
}

function namesUsedBy({ env, request, service }: Deployment): string[] {
  return [...env.values(), ...request.values(), ...service.values()].flatMap(({ uses }) => uses);
}

/** Of HYP's, only secrets that the server gets: a change could otherwise blank out any word of the captions. */
function rememberDeploymentSecrets({ ref, hyp }: Deployments): void {
  const remember = ({ variables, env }: Deployment, names: string[]): void => {
    rememberSecrets(Object.fromEntries(names.map((name) => [name, variables.get(name)])));
    rememberSecrets(Object.fromEntries([...env].map(([name, { value }]) => [name, value])));
  };
  remember(ref, [...ref.variables.winners.keys()]);
  remember(hyp, namesUsedBy(hyp));
}

async function resolveBoth(
  comparison: Comparison,
  deployments: Deployments,
  notes: string[],
): Promise<Change["compose"]> {
  if (!deployments.ref.compose || !deployments.hyp.compose) return NO_COMPOSE_FILE;
  const unresolved = (problem: string): { problem: string } => {
    notes.push(`${problem} Variable names were mapped by reading the Compose file directly.`);
    return { problem };
  };
  const command = await findCompose();
  if (!command) return unresolved("Docker Compose is not installed.");
  const [ref, hyp] = await Promise.all([
    resolveCompose(command, comparison.ref, deployments.ref),
    resolveCompose(command, comparison.hyp, deployments.hyp),
  ]);
  if ("problem" in ref) return unresolved(ref.problem);
  if ("problem" in hyp) throw new UserError(hyp.problem, "It resolves at the base revision, so correct the change.");
  adoptResolved(deployments.ref, ref);
  adoptResolved(deployments.hyp, hyp);
  return { ref, hyp };
}

export async function readRepositoryChange(
  comparison: Comparison,
  sets: Override[],
  options: { profile?: string; config?: string },
): Promise<RepositoryChange> {
  const config = trustedConfig(comparison, options.config);
  const profiles = await readProfiles(comparison, config);
  const chosen = chooseProfile(profiles, options.profile);
  const profile = chosen?.profile ?? bareProfile(comparison, profiles, sets);

  const unset = loadDeployments(comparison, profile);
  const hostNames = new Set(profile.helmFiles.length > 0 ? [] : namesUsedBy(unset.hyp));
  const hostSets = sets.filter(({ name, kind }) => kind === "env" && hostNames.has(name));
  const flags = hostSets.map(({ name, hyp }) => ({ name, template: literal(String(hyp ?? "")), source: null }));
  const deployments = flags.length > 0 ? loadDeployments(comparison, profile, flags) : unset;
  rememberDeploymentSecrets(deployments);

  const { overrides, notes } = readConfigEdits(comparison, config, options.config);
  const isAmbiguous = !chosen && !profile.compose.hyp && profiles.some((other) => other.profile.compose.hyp);
  const compose = isAmbiguous
    ? {
        problem: `Several profiles have an RT-VLM service; give --profile one of: ${profiles.map(({ name }) => name).join(", ")}.`,
      }
    : await resolveBoth(comparison, deployments, notes);
  const { related, unrelated } = await separateUnrelated(comparison, findDifferences(deployments));
  const serverFiles = changedServerFiles(comparison);
  const { repository, base } = comparison;
  // Layers that do not exist yet are recorded too, since adding one changes the deployment.
  const possibleLayers = profile.envFiles.flatMap((path) =>
    ENV_LAYERS.map((name) => posix.join(posix.dirname(path), name)),
  );
  const files = new Set([
    ...ARMS.flatMap((arm) => deployments[arm].files),
    ...possibleLayers,
    CONFIG_FILE,
    ...serverFiles,
  ]);
  const applied = [...related, ...unrelated, ...overrides].flatMap(({ source }) => source?.file ?? []);
  const otherProfiles = profiles.filter((other) => other !== chosen && other.differences.length > 0);
  return {
    config,
    compose,
    serverFiles,
    arms: armSettings(deployments, related),
    differences: related,
    configOverrides: overrides,
    directSets: sets.filter((set) => !hostSets.includes(set)),
    summary: {
      repository,
      baseCommit: base.commit,
      profile: chosen && profiles.length > 1 ? chosen.name : null,
      files: [...files]
        .filter((path) => !path.startsWith("../"))
        .map((path) => ({ path, hash: fileHash(repository, path) })),
      notReviewed: [
        ...otherProfiles.map(({ name }) => `profile ${name}`),
        ...unrelated.map(
          ({ name, field, source }) =>
            `${name} (${describeSource(source)}, ${field ? "no bearing on captions" : "for another service"})`,
        ),
        ...filesNotApplied(comparison, new Set([...applied, ...serverFiles, CONFIG_FILE])),
      ],
      notes,
    },
  };
}

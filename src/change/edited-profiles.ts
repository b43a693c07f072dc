import { posix } from "node:path";
import { UserError } from "../platform/errors.ts";
import type { ReviewConfig } from "./config.ts";
import { loadDeployments } from "./deployment.ts";
import { type Difference, findDifferences } from "./differences.ts";
import { git } from "./git.ts";
import { PLUMBING_FIELDS, RT_VLM_VARIABLE } from "./names.ts";
import { type Profile, searchProfiles } from "./profiles.ts";
import type { Comparison } from "./revision.ts";

export interface EditedProfile {
  /** Its last path segment where that is unique, else its path. */
  name: string;
  profile: Profile;
  /** Empty where the change leaves RT-VLM alone. */
  differences: Difference[];
}

const MAX_NAMES_SEARCHED = 200;

/** Whether an edit may be meant for another service. */
function isSuspect({ unused, name, source }: Difference): boolean {
  return Boolean(unused && source) && !RT_VLM_VARIABLE.test(name.toUpperCase());
}

/** Splits off ports and the like, and variables that RT-VLM does not get and another service's files refer to. */
export async function separateUnrelated(
  comparison: Comparison,
  differences: Difference[],
): Promise<{ related: Difference[]; unrelated: Difference[] }> {
  const names = differences
    .filter(isSuspect)
    .slice(0, MAX_NAMES_SEARCHED)
    .flatMap(({ name }) => ["-e", `$${name}`, "-e", `\${${name}`]);
  const found =
    names.length > 0
      ? await git(
          comparison.repository,
          "grep",
          "--untracked",
          "-IhoFw",
          "--no-line-number",
          "--no-column",
          "--no-color",
          ...names,
        )
      : null;
  const elsewhere = new Set(found?.split("\n").map((line) => line.replace(/^\$\{?/, "")));
  const isUnrelated = (difference: Difference): boolean =>
    PLUMBING_FIELDS.includes(difference.field ?? "") ||
    (isSuspect(difference) && (elsewhere.has(difference.name) || difference.name.startsWith("COMPOSE_")));
  return {
    related: differences.filter((difference) => !isUnrelated(difference)),
    unrelated: differences.filter(isUnrelated),
  };
}

/** Every profile of the repository, with what the change does to each. Runs nothing but git. */
export async function readProfiles(comparison: Comparison, config: ReviewConfig): Promise<EditedProfile[]> {
  const search = searchProfiles(comparison, config.compose);
  const loaded = new Map<Profile, Difference[]>();
  const read = new Set<string>();
  const load = (profile: Profile): void => {
    loaded.set(profile, []);
    try {
      const deployments = loadDeployments(comparison, profile);
      const files = [...deployments.ref.files, ...deployments.hyp.files];
      for (const path of files) read.add(path);
      loaded.set(profile, findDifferences(deployments));
    } catch (error) {
      // A broken profile that the change does not touch must not stand in the way of the others.
      const { envFiles, helmFiles, agentConfig, compose } = profile;
      const files = [...envFiles, ...helmFiles, agentConfig ?? "", ...(compose.hyp?.files ?? [])];
      if (files.some((path) => comparison.changed.has(path))) throw error;
    }
  };
  search.usual.forEach(load);
  for (const path of comparison.changed) {
    const variant = read.has(path) ? null : search.variant(path);
    if (!variant) continue;
    load(variant);
    if (loaded.get(variant)?.every(isSuspect)) loaded.delete(variant);
  }
  const shortName = ({ path }: Profile): string => posix.basename(path);
  const all = [...loaded.keys()];
  return Promise.all(
    [...loaded].map(async ([profile, differences]) => ({
      name:
        all.filter((other) => shortName(other) === shortName(profile)).length === 1 ? shortName(profile) : profile.path,
      profile,
      differences: (await separateUnrelated(comparison, differences)).related,
    })),
  );
}

/** One profile for each distinct way in which the change alters RT-VLM. */
export function distinctChanges(profiles: EditedProfile[]): EditedProfile[] {
  const signature = ({ differences }: EditedProfile): string =>
    JSON.stringify(
      differences.map(({ serverName, name, ref, hyp }) => JSON.stringify([serverName ?? name, ref, hyp])).sort(),
    );
  const edited = profiles.filter(({ differences }) => differences.length > 0);
  return edited.filter((profile) => edited.find((other) => signature(other) === signature(profile)) === profile);
}

function namedProfile(profiles: EditedProfile[], wanted: string): EditedProfile {
  const path = posix.normalize(wanted.replaceAll("\\", "/")).replace(/\/$/, "");
  const exact = profiles.filter(({ name, profile }) => name === path || profile.path === path);
  const [match, ...others] =
    exact.length > 0
      ? exact
      : profiles.filter(({ profile }) => profile.path.endsWith(`-${path}`) || profile.path.endsWith(`/${path}`));
  const edited = [match, ...others].filter((profile) => profile?.differences.length);
  const chosen = others.length === 0 ? match : edited.length === 1 ? edited[0] : undefined;
  if (chosen) return chosen;
  const choices = (match ? [match, ...others] : profiles).map(({ name }) => name).join(", ");
  throw new UserError(
    `${match ? "Several profiles match" : "There is no profile"} "${wanted}".`,
    choices ? `Give --profile one of: ${choices}.` : "Leave out --profile.",
  );
}

/** Null when the repository configures RT-VLM nowhere, or in several ways that the change leaves alone. */
export function chooseProfile(profiles: EditedProfile[], wanted?: string): EditedProfile | null {
  if (wanted) return namedProfile(profiles, wanted);
  const changes = distinctChanges(profiles);
  if (changes.length > 1) {
    const names = profiles.filter(({ differences }) => differences.length > 0).map(({ name }) => name);
    throw new UserError(
      "This change alters several profiles in different ways.",
      `Choose one with --profile: ${names.join(", ")}.`,
    );
  }
  return changes[0] ?? (profiles.length === 1 ? profiles[0] : null) ?? null;
}

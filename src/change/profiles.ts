import { posix } from "node:path";
import { ARMS, type ArmName } from "../captions/types.ts";
import { ENV_PATH } from "./client-config.ts";
import { type ClientFile, findClientFiles } from "./clients.ts";
import type { ComposeStack } from "./compose-file.ts";
import { ancestors, locate } from "./compose-includes.ts";
import { distance, searchCompose } from "./compose-search.ts";
import type { ReviewConfig } from "./config.ts";
import { type HelmStack, searchHelm } from "./helm-search.ts";
import { RT_VLM_NAME, RT_VLM_VARIABLE } from "./names.ts";
import type { Comparison } from "./revision.ts";

/** One way to deploy RT-VLM from this repository: the files that are read together, in layer order. */
export interface Profile {
  /** Its folder, or the file that sets it apart from the folder's usual ones. */
  path: string;
  folder: string;
  envFiles: string[];
  compose: Record<ArmName, ComposeStack | null>;
  helm: HelmStack | null;
  clientFiles: ClientFile[];
}

export interface ProfileSearch {
  /** One for each folder that configures RT-VLM. */
  usual: Profile[];
  /** For a file such as `staging.env`, which no usual profile reads: its folder's files with this one on top. */
  variant(path: string): Profile | null;
}

export const ENV_LAYERS = [".env", "overrides.env"];
const SHARED_ENV_FILE = "containers.env";
/** Templates, and what deploy scripts and users write for one machine. */
export const NOT_A_LAYER = /(^|[/._-])(example|sample|template|generated|user-overrides)(\.env)?$/;

export function bareProfile(folder: string): Profile {
  return { path: folder, folder, envFiles: [], compose: { ref: null, hyp: null }, helm: null, clientFiles: [] };
}

/** A client's config belongs to the profile above it. One outside any profile counts, once it changes, for the nearest. */
function withClients(profiles: Profile[], files: ClientFile[], { changed }: Comparison): Profile[] {
  const ownersOf = ({ path, usual, companions }: ClientFile): Profile[] => {
    const owner = ancestors(posix.dirname(path)).find((folder) =>
      profiles.some((profile) => profile.folder === folder),
    );
    if (!(owner && usual) && ![path, ...companions].some((file) => changed.has(file))) return [];
    const stepsUp = ({ folder }: Profile): number => Math.floor(distance(folder, path) / 100);
    const fewest = Math.min(...profiles.map(stepsUp));
    return profiles.filter((profile) => (owner ? profile.folder === owner : stepsUp(profile) === fewest));
  };
  const owners = new Map(files.map((file) => [file, ownersOf(file)]));
  return profiles.map((profile) => ({
    ...profile,
    clientFiles: files.filter((file) => owners.get(file)?.includes(profile)),
  }));
}

/** A profile that switches no services on, but redefines the list that another one's switch uses, lies on top of it. */
function withOverlays(profiles: Profile[], { hyp }: Comparison): Profile[] {
  const linesOf = ({ envFiles }: Profile): string[][] =>
    envFiles
      .flatMap((path) => (hyp.read(path)?.includes("COMPOSE_PROFILES") ? hyp.read(path)?.split("\n") : []) ?? [])
      .map((line) => line.trim().split("="));
  const switchOf = (profile: Profile): string | undefined =>
    linesOf(profile).findLast(([name]) => name === "COMPOSE_PROFILES")?.[1];
  return profiles.map((profile) => {
    if (switchOf(profile)) return profile;
    const lists = linesOf(profile).flatMap(([name = ""]) =>
      name.startsWith("COMPOSE_PROFILES_") ? `\${${name}}` : [],
    );
    const base = lists.length > 0 && profiles.find((other) => lists.some((list) => switchOf(other)?.includes(list)));
    return base ? { ...profile, envFiles: [...new Set([...base.envFiles, ...profile.envFiles])] } : profile;
  });
}

export function searchProfiles(comparison: Comparison, config: ReviewConfig, onVisionServer: boolean): ProfileSearch {
  const exists = (path: string): boolean => ARMS.some((arm) => comparison[arm].read(path) !== null);
  const mentions = (path: string, pattern: RegExp): boolean =>
    ARMS.some((arm) => pattern.test(comparison[arm].read(path) ?? ""));
  const compose = {
    ref: searchCompose(comparison.ref, comparison.paths, config.compose),
    hyp: searchCompose(comparison.hyp, comparison.paths, config.compose),
  };
  const composeFiles = new Set([...compose.ref.paths, ...compose.hyp.paths]);
  const helm = searchHelm(comparison);
  const clientFiles = findClientFiles(comparison, config.clients, onVisionServer);
  // These give defaults to a part of a deployment, and are no deployment of their own.
  const includedEnvFiles = new Set(
    ARMS.flatMap((arm) => compose[arm].includes).flatMap(({ by, envFiles }) =>
      envFiles.map((written) => locate(comparison.hyp, written, by)),
    ),
  );

  const envProfile = (folder: string, extraCompose?: string): Profile => {
    const stacks = { ref: compose.ref.stackFor(folder, extraCompose), hyp: compose.hyp.stackFor(folder, extraCompose) };
    const roots = ARMS.flatMap((arm) => stacks[arm]?.includes[0]?.by ?? stacks[arm]?.files[0] ?? []);
    const layers = [
      ...ancestors(folder)
        .map((parent) => posix.join(parent, SHARED_ENV_FILE))
        .reverse(),
      ...roots.map((root) => posix.join(posix.dirname(root), ".env")),
      ...ENV_LAYERS.map((name) => posix.join(folder, name)),
    ];
    return { ...bareProfile(folder), envFiles: [...new Set(layers)].filter(exists), compose: stacks };
  };
  const helmProfile = (stack: HelmStack): Profile => ({
    ...bareProfile(posix.dirname(stack.values.at(-1) ?? "")),
    helm: stack,
  });

  const layers = [...comparison.paths].filter((path) => ENV_LAYERS.includes(posix.basename(path))).sort();
  const layerFolders = new Set(layers.map((path) => posix.dirname(path)));
  const helmProfiles = helm.stacks.map(helmProfile);
  const homeOf = ({ path, usual }: ClientFile): string[] => {
    const home = ancestors(posix.dirname(path)).find(
      (folder) => layerFolders.has(folder) || exists(posix.join(folder, "Chart.yaml")),
    );
    return usual && home && layerFolders.has(home) && !includedEnvFiles.has(posix.join(home, ".env")) ? [home] : [];
  };
  const namesRtVlm = (path: string): boolean => mentions(path, RT_VLM_VARIABLE) || mentions(path, RT_VLM_NAME);
  const envFolders = new Set([
    ...layers.filter((path) => !includedEnvFiles.has(path) && namesRtVlm(path)).map((path) => posix.dirname(path)),
    ...clientFiles.flatMap(homeOf),
  ]);
  const profiles = withOverlays(
    [...envFolders].sort().map((folder) => envProfile(folder)),
    comparison,
  );
  for (const path of composeFiles) {
    const folder = posix.dirname(path);
    const isRead = profiles.some(
      (profile) => profile.path === folder || ARMS.some((arm) => profile.compose[arm]?.files.includes(path)),
    );
    const root = compose.hyp.stackFor(folder)?.includes[0]?.by;
    if (!isRead) profiles.push(root ? envProfile(posix.dirname(root), path) : envProfile(folder));
  }
  profiles.push(...helmProfiles);
  if (profiles.length === 0 && clientFiles.length > 0) profiles.push(envProfile("."));
  const usual = withClients(profiles, clientFiles, comparison);

  const variantOf = (path: string): Profile | null => {
    const folder = posix.dirname(path);
    const values = helm.variant(path);
    if (values) return { ...helmProfile(values), path };
    if (composeFiles.has(path)) return { ...envProfile(folder, path), path };
    if (!ENV_PATH.test(path) || NOT_A_LAYER.test(path) || includedEnvFiles.has(path)) return null;
    const profile = envProfile(folder);
    if (ENV_LAYERS.includes(posix.basename(path))) return profile;
    return mentions(path, RT_VLM_VARIABLE) ? { ...profile, path, envFiles: [...profile.envFiles, path] } : null;
  };
  return {
    usual,
    variant(path) {
      const profile = variantOf(path);
      const sibling = usual.find(({ folder }) => folder === profile?.folder);
      return profile && { ...profile, clientFiles: sibling?.clientFiles ?? [] };
    },
  };
}

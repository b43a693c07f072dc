import { posix } from "node:path";
import { ARMS, type ArmName } from "../captions/types.ts";
import type { ComposeStack } from "./compose-file.ts";
import { COMPOSE_PATH, RT_VLM_NAME, searchCompose } from "./compose-search.ts";
import type { ReviewConfig } from "./config.ts";
import { isChartValues } from "./helm.ts";
import { RT_VLM_VARIABLE } from "./names.ts";
import type { Comparison } from "./revision.ts";

/** One way to deploy RT-VLM from this repository: the files that are read together, in layer order. */
export interface Profile {
  /** Its folder, or the file that sets it apart from the folder's usual ones. */
  path: string;
  envFiles: string[];
  compose: Record<ArmName, ComposeStack | null>;
  helmFiles: string[];
  agentConfig: string | null;
}

export interface ProfileSearch {
  /** One for each folder that configures RT-VLM. */
  usual: Profile[];
  /** For a file such as `staging.env`, which no usual profile reads: its folder's files with this one on top. */
  variant(path: string): Profile | null;
}

export const ENV_LAYERS = [".env", "overrides.env"];
const SHARED_ENV_FILE = "containers.env";
const ENV_PATH = /\.env$|(^|\/)\.env\.[^/]+$/;
/** Templates, and what deploy scripts write. */
const NEVER_READ = /(^|[/._-])(example|sample|template|generated)(\.env)?$/;
const VALUES_PATH = /(^|\/)([^/]*values|overrides?)[^/]*\.ya?ml$/;
const AGENT_PATH = /(^|\/)config[^/]*\.ya?ml$/;

function ancestors(folder: string): string[] {
  return folder === "." ? ["."] : [folder, ...ancestors(posix.dirname(folder))];
}

export function searchProfiles(comparison: Comparison, named: ReviewConfig["compose"]): ProfileSearch {
  const paths = [...comparison.paths].filter((path) => /\.ya?ml$|\.env/.test(path)).sort();
  const exists = (path: string): boolean => ARMS.some((arm) => comparison[arm].read(path) !== null);
  const mentions = (path: string, pattern: RegExp): boolean =>
    ARMS.some((arm) => pattern.test(comparison[arm].read(path) ?? ""));
  const composePaths = paths.filter((path) => COMPOSE_PATH.test(path));
  const compose = {
    ref: searchCompose(comparison.ref, composePaths, named),
    hyp: searchCompose(comparison.hyp, composePaths, named),
  };
  const composeFiles = new Set([...compose.ref.paths, ...compose.hyp.paths]);

  const isValues = (path: string): boolean =>
    VALUES_PATH.test(path) &&
    (isChartValues(comparison.hyp, path) || mentions(path, RT_VLM_NAME) || mentions(path, RT_VLM_VARIABLE));
  const values = paths.filter((path) => posix.basename(path) === "values.yaml" && isValues(path));
  const chartValues = values.filter((path) => isChartValues(comparison.hyp, path)).slice(0, 1);
  const helmFolders = new Set(values.map((path) => posix.dirname(path)));

  const isEnv = (path: string): boolean => ENV_PATH.test(path) && !NEVER_READ.test(path);
  const envLayers = paths.filter((path) => ENV_LAYERS.includes(posix.basename(path)));
  const layerFolders = new Set(envLayers.map((path) => posix.dirname(path)));
  // One with Helm's template marks is not YAML until it is rendered.
  const agentConfigs = paths.filter(
    (path) => AGENT_PATH.test(path) && mentions(path, /^[ \t]+rtvi_vlm:/m) && !mentions(path, /\{\{-? /),
  );
  const ownerOf = (path: string): string =>
    ancestors(posix.dirname(path)).find((folder) => layerFolders.has(folder) || helmFolders.has(folder)) ??
    posix.dirname(path);
  const usualAgents = new Map(
    agentConfigs.filter((path) => /(^|\/)config\.ya?ml$/.test(path)).map((path) => [ownerOf(path), path]),
  );

  const envProfile = (folder: string, extraCompose?: string): Profile => {
    const stacks = { ref: compose.ref.stackFor(folder, extraCompose), hyp: compose.hyp.stackFor(folder, extraCompose) };
    const besideCompose = ARMS.flatMap((arm) => stacks[arm]?.files.slice(0, 1) ?? []).map((path) =>
      posix.join(posix.dirname(path), ".env"),
    );
    const layers = [
      ...ancestors(folder)
        .map((parent) => posix.join(parent, SHARED_ENV_FILE))
        .reverse(),
      ...besideCompose,
      ...ENV_LAYERS.map((name) => posix.join(folder, name)),
    ];
    return {
      path: folder,
      envFiles: [...new Set(layers)].filter(exists),
      compose: stacks,
      helmFiles: [],
      agentConfig: usualAgents.get(folder) ?? null,
    };
  };
  const helmProfile = (folder: string, ...extra: string[]): Profile => {
    const own = posix.join(folder, "values.yaml");
    const helmFiles = [
      ...new Set([...(isChartValues(comparison.hyp, own) && exists(own) ? [] : chartValues), own, ...extra]),
    ].filter(exists);
    return {
      path: folder,
      envFiles: [],
      compose: { ref: null, hyp: null },
      helmFiles,
      agentConfig: usualAgents.get(folder) ?? null,
    };
  };

  const envFolders = new Set([
    ...envLayers.filter((path) => mentions(path, RT_VLM_VARIABLE)).map((path) => posix.dirname(path)),
    ...[...usualAgents.keys()].filter((folder) => !helmFolders.has(folder)),
  ]);
  const profiles = [...envFolders].map((folder) => envProfile(folder));
  for (const path of composeFiles) {
    const folder = posix.dirname(path);
    const isRead = profiles.some(
      (profile) => profile.path === folder || ARMS.some((arm) => profile.compose[arm]?.files.includes(path)),
    );
    if (!isRead) profiles.push(envProfile(folder));
  }
  return {
    usual: [...profiles, ...[...helmFolders].map((folder) => helmProfile(folder))],
    variant(path) {
      const folder = posix.dirname(path);
      if (composeFiles.has(path)) return { ...envProfile(folder, path), path };
      if (isValues(path)) return { ...helmProfile(folder, path), path };
      if (agentConfigs.includes(path)) {
        const owner = ownerOf(path);
        return { ...(helmFolders.has(owner) ? helmProfile(owner) : envProfile(owner)), path, agentConfig: path };
      }
      const isLayer = ENV_LAYERS.includes(posix.basename(path));
      if (!isEnv(path) || !(isLayer || mentions(path, RT_VLM_VARIABLE))) return null;
      const profile = envProfile(folder);
      return isLayer ? profile : { ...profile, path, envFiles: [...profile.envFiles, path] };
    },
  };
}

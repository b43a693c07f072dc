import { posix } from "node:path";
import { UserError } from "../platform/errors.ts";
import { ENV_PATH } from "./client-config.ts";
import type { ReviewConfig } from "./config.ts";
import type { Deployments } from "./deployment.ts";
import { type Difference, type Differences, findDifferences } from "./differences.ts";
import { DELIVERY_VARIABLE, PLACEMENT_VALUE, PLUMBING_FIELDS, RT_VLM_VARIABLE } from "./names.ts";
import { type Profile, searchProfiles } from "./profiles.ts";
import type { Comparison } from "./revision.ts";
import { loadOnThisMachine } from "./surroundings.ts";

/** A profile in both revisions, and what the change does to it. */
export interface ProfileReading extends Differences {
  name: string;
  profile: Profile;
  deployments: Deployments;
  /** Differences that arrive and have no bearing on captions, such as a port. They are not among `server`. */
  plumbing: Difference[];
}

function isPlumbing({ kind, serverName, field = "" }: Difference): boolean {
  if (kind === "env") return DELIVERY_VARIABLE.test(serverName ?? "");
  return PLUMBING_FIELDS.includes(field) || PLACEMENT_VALUE.test(field);
}

/** Call it again after the deployments' values have been replaced by Compose's or Helm's. */
export function readingOf({
  name,
  profile,
  deployments,
}: Pick<ProfileReading, "name" | "profile" | "deployments">): ProfileReading {
  const { server, ...others } = findDifferences(deployments);
  return {
    name,
    profile,
    deployments,
    ...others,
    server: server.filter((found) => !isPlumbing(found)),
    plumbing: server.filter(isPlumbing),
  };
}

/** All that the profile's server and clients would get. */
export function arrivingIn({ server, requests }: ProfileReading): Difference[] {
  return [...server, ...[...requests.values()].flat()];
}

/** Its folder's name, with as much of its path as tells it from the others of its kind. */
function nameAmong(profiles: Profile[], { path, folder, helm }: Profile): string {
  const steps = folder.split("/");
  const others = profiles.filter((other) => other.folder !== folder && !other.helm === !helm);
  // A folder such as `docker` says little without its parent.
  const fewest = /^(docker|deploy|compose)$/.test(steps.at(-1) ?? "") ? 2 : 1;
  const endings = steps.map((_, index) => steps.slice(-index - fewest).join("/"));
  const ending = endings.find((end) => !others.some((other) => `/${other.folder}`.endsWith(`/${end}`))) ?? folder;
  return posix.join(
    helm && !ending.startsWith("helm/") ? "helm" : "",
    ending,
    path === folder ? "" : posix.basename(path),
  );
}

/**
 * Every profile of the repository, with what the change does to each. Runs nothing but git. A file such as
 * `staging.env` is one only if it has changed, is `named`, or is all that configures RT-VLM.
 */
export function readProfiles(
  comparison: Comparison,
  config: ReviewConfig,
  { onVisionServer = false, named = [] }: { onVisionServer?: boolean; named?: string[] } = {},
): ProfileReading[] {
  const search = searchProfiles(comparison, config, onVisionServer);
  const read = (profile: Profile): ProfileReading[] => {
    try {
      return [readingOf({ name: profile.path, profile, deployments: loadOnThisMachine(comparison, profile) })];
    } catch (error) {
      // A broken profile that the change does not touch must not stand in the way of the others.
      const { envFiles, helm, clientFiles, compose } = profile;
      const own = [
        ...envFiles,
        ...(helm?.values ?? []),
        ...clientFiles.map(({ path }) => path),
        ...(compose.hyp?.files ?? []),
      ];
      const isNamed = (path: string): boolean => error instanceof UserError && error.reason.includes(path);
      if ([...comparison.changed].some((path) => own.includes(path) || isNamed(path))) throw error;
      return [];
    }
  };
  const readings = search.usual.flatMap(read);
  const files = new Set(readings.flatMap(({ deployments: { ref, hyp } }) => [...ref.files, ...hyp.files]));
  // A chart's edit may take effect only under one of the values files that lie beside a profile's own.
  const edited = readings.filter(
    ({ profile, deployments }) => profile.helm && deployments.hyp.files.some((path) => comparison.changed.has(path)),
  );
  const folders = new Set(edited.map(({ profile }) => profile.folder));
  const besideCharts = [...comparison.paths].filter((path) => folders.has(posix.dirname(path)));
  for (const path of new Set([...comparison.changed, ...besideCharts])) {
    const variant = files.has(path) ? null : search.variant(path);
    const isForRtVlm = (reading: ProfileReading): boolean =>
      Boolean(variant?.helm) ||
      arrivingIn(reading).some(({ source }) => source?.file === path) ||
      reading.stopped.some(({ name, source }) => source?.file === path && RT_VLM_VARIABLE.test(name));
    readings.push(...(variant ? read(variant) : []).filter(isForRtVlm));
  }
  const unread = (paths: string[]): Profile[] =>
    paths
      .filter((path) => ENV_PATH.test(path) && comparison.paths.has(path) && !files.has(path))
      .flatMap((path) => (readings.some(({ profile }) => profile.path === path) ? [] : (search.variant(path) ?? [])));
  readings.push(...unread(named).flatMap(read));
  const lone = readings.length === 0 ? unread([...comparison.paths]) : [];
  if (lone.length === 1) readings.push(...lone.flatMap(read));
  const profiles = readings.map(({ profile }) => profile);
  return readings.map((reading) => ({ ...reading, name: nameAmong(profiles, reading.profile) }));
}

/** The profiles that these names stand for: a name, a path, or the last part of either, such as `base`. */
export function namedProfiles(readings: ProfileReading[], wanted: string[], by: string): ProfileReading[] {
  const matches = wanted.flatMap((written) => {
    const path = posix.normalize(written.replaceAll("\\", "/")).replace(/\/$/, "");
    const exact = readings.filter(({ name, profile }) => [name, profile.path, profile.folder].includes(path));
    const ending = readings.filter(({ profile }) => ["-", "/"].some((mark) => profile.folder.endsWith(mark + path)));
    if (exact.length + ending.length > 0) return exact.length > 0 ? exact : ending;
    const choices = readings.map(({ name }) => name).join(", ");
    throw new UserError(
      `There is no profile "${written}".`,
      choices ? `Give ${by} one of: ${choices}.` : `Leave out ${by}.`,
    );
  });
  return readings.filter((reading) => matches.includes(reading));
}

/** The profiles that a change to no profile in particular is tried on: those of the most complete kind. */
export function mainProfiles(readings: ProfileReading[]): ProfileReading[] {
  const rank = ({ profile: { envFiles, folder, helm } }: ProfileReading): number => {
    if (helm) return helm.isBase ? 3 : 2;
    return envFiles.some((path) => posix.dirname(path) === folder) ? 0 : 1;
  };
  const best = Math.min(...readings.map(rank));
  return readings.filter((reading) => rank(reading) === best);
}

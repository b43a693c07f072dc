import { posix } from "node:path";
import { ARMS } from "../captions/types.ts";
import { nameOption } from "../spec/naming.ts";
import { settingLines } from "./changed-lines.ts";
import { CONFIG_FILE, type ReviewConfig } from "./config.ts";
import { readConfigEdits, trustedConfig } from "./config-edits.ts";
import { type ConfirmedReading, confirmer, usesVariable } from "./confirm.ts";
import type { Difference } from "./differences.ts";
import { git } from "./git.ts";
import type { Install } from "./helm-render.ts";
import { changedServerFiles, filesNotApplied } from "./other-files.ts";
import { isOneSided, type Override } from "./overrides.ts";
import {
  arrivingIn,
  mainProfiles,
  namedProfiles,
  type ProfileReading,
  readingOf,
  readProfiles,
} from "./profile-readings.ts";
import { bareProfile, ENV_LAYERS } from "./profiles.ts";
import type { Comparison } from "./revision.ts";
import { fileHash } from "./stale.ts";
import { emptySummary } from "./summary.ts";
import { loadOnThisMachine, machineFiles } from "./surroundings.ts";
import type { ChangeSummary } from "./types.ts";
import type { Suspicion } from "./unread-edits.ts";
import { findStrays, findUnread } from "./untested.ts";
import { describeSource } from "./variables.ts";

/** A change as the repository has it: not yet sorted into groups, and not yet redacted. */
export interface RepositoryChange {
  config: ReviewConfig;
  /** The profiles to review. Where the change alters none, the main one. */
  readings: ConfirmedReading[];
  /** Those of them that this machine has files of its own for. */
  deployedHere: ConfirmedReading[];
  /** The Compose profile that lends its service to a chart's arms. */
  host: ConfirmedReading | null;
  /** Whether some profile's Compose file renames this variable. Profiles that do not use it then do not get it. */
  isHostName(set: Override): boolean;
  hasSeveralProfiles: boolean;
  serverFiles: string[];
  configOverrides: Override[];
  strays: Difference[];
  suspicions: Suspicion[];
  summary: ChangeSummary;
}

/** A base chart counts as changed only where no release that is built on it gets the same edit. */
function changedProfiles(readings: ProfileReading[]): ProfileReading[] {
  const sources = (reading: ProfileReading): string[] =>
    arrivingIn(reading).map(({ source }) => describeSource(source));
  const released = new Set(readings.filter(({ profile }) => !profile.helm?.isBase).flatMap(sources));
  return readings.filter((reading) =>
    sources(reading).some((source) => !reading.profile.helm?.isBase || !released.has(source)),
  );
}

function hashedFiles({ repository }: Comparison, readings: ProfileReading[], others: string[]): ChangeSummary["files"] {
  // Layers that do not exist yet are recorded too, since adding one changes the deployment.
  const paths = readings.flatMap(({ profile, deployments }) => [
    ...ARMS.flatMap((arm) => deployments[arm].files),
    ...profile.envFiles.flatMap((path) => ENV_LAYERS.map((name) => posix.join(posix.dirname(path), name))),
  ]);
  return [...new Set([...paths, CONFIG_FILE, ...others])]
    .filter((path) => !path.startsWith("../"))
    .map((path) => ({ path, hash: fileHash(repository, path) }));
}

/** `sets` are those of `--set`; `hasPreset` says that the command line changes the arms in another way. */
export async function readRepositoryChange(
  comparison: Comparison,
  sets: Override[],
  hasPreset: boolean,
  options: { profile?: string[]; config?: string; onVisionServer?: boolean; target?: string } & Install,
): Promise<RepositoryChange> {
  const config = trustedConfig(comparison, options.config);
  const { overrides, notes } = readConfigEdits(comparison, config, options.config);
  const serverFiles = changedServerFiles(comparison);
  const found = readProfiles(comparison, config, { ...options, named: options.profile });
  const hasSeveralProfiles = found.length > 1;
  const [wanted, by] = options.profile?.length
    ? [options.profile, nameOption("profile")]
    : [config.profiles, `\`profiles\` in ${CONFIG_FILE}`];
  const chosen = new Set((wanted.length > 0 ? namedProfiles(found, wanted, by) : found).map(({ name }) => name));
  const isChosen = ({ name }: ProfileReading): boolean => chosen.has(name);

  // Only Helm can tell what an edit to a chart does.
  const confirm = confirmer(comparison, sets, options);
  const isEditedChart = ({ profile, deployments }: ProfileReading): boolean =>
    profile.helm !== null && deployments.hyp.files.some((path) => comparison.changed.has(path));
  const charts = await Promise.all(found.filter(isEditedChart).map(confirm));
  const all = found.map((reading) => charts.find(({ name }) => name === reading.name) ?? reading);
  const changed = changedProfiles(all);

  const edited = changed.filter(isChosen);
  const releases = options.target === "kubernetes" ? all.filter(({ profile }) => profile.helm) : [];
  const main = wanted.length > 0 ? all.filter(isChosen) : mainProfiles(releases.length > 0 ? releases : all);
  const isHostName = (set: Override): boolean =>
    all.some((reading) => usesVariable(reading, set) && !reading.deployments.hyp.env.has(set.name));
  const usersOf = (set: Override): ProfileReading[] =>
    [edited, main, all.filter(isChosen)]
      .map((readings) => readings.filter((reading) => usesVariable(reading, set)))
      .find(({ length }) => length > 0) ?? [];
  const [hostSets, otherSets] = [sets.filter(isHostName), sets.filter((set) => !isHostName(set))];
  const altersAny = hasPreset || otherSets.length > 0 || overrides.some(isOneSided);
  const scope = new Set([
    ...edited,
    ...hostSets.flatMap(usersOf),
    ...(serverFiles.length > 0 || (altersAny && edited.length === 0) ? main : []),
  ]);
  if (scope.size === 0) {
    const profile = bareProfile(".");
    const [deployed] = main.filter((reading) => machineFiles(comparison, reading.profile).length > 0);
    scope.add(
      deployed ?? main[0] ?? readingOf({ name: ".", profile, deployments: loadOnThisMachine(comparison, profile) }),
    );
  }
  const readings = await Promise.all([...scope].map(confirm));
  const hosts = mainProfiles(all).filter(({ deployments }) => deployments.ref.compose);
  const host =
    readings.some(({ profile }) => profile.helm) &&
    (hosts.find(({ profile }) => machineFiles(comparison, profile).length > 0) ?? hosts[0]);

  const isLeftOut = ({ source }: Suspicion): boolean => {
    const owners = all.filter(({ profile }) => source.file.startsWith(`${profile.folder}/`));
    return owners.length > 0 && !owners.some(isChosen);
  };
  const unread = await findUnread(
    comparison,
    all,
    charts.filter(({ note }) => !note),
    serverFiles,
  );
  const suspicions = unread.filter((suspicion) => !isLeftOut(suspicion));
  const strays = findStrays(
    all.filter(isChosen).map((reading) => readings.find(({ name }) => name === reading.name) ?? reading),
    [...all.filter((reading) => !readings.some(({ name }) => name === reading.name)), ...readings],
  );
  const idle = [...all.flatMap(({ plumbing }) => plumbing), ...strays.others].filter(
    ({ source }) => !suspicions.some((other) => describeSource(other.source) === describeSource(source)),
  );
  const accounted = [...all.flatMap(arrivingIn), ...idle, ...strays.blocking, ...overrides, ...unread].flatMap(
    ({ source }) => source?.file ?? [],
  );
  // A verdict is stale once a file that it has no hash of is found to change a setting.
  const marked = [...comparison.changed].every((path) => accounted.includes(path))
    ? []
    : (await settingLines(comparison, config)).map(({ file }) => file);
  const hasUnreadEdit = ({ profile }: ProfileReading): boolean =>
    unread.some(({ source }) => source.file.startsWith(`${profile.folder}/`));
  return {
    config,
    readings,
    deployedHere: readings.filter(({ profile }) => machineFiles(comparison, profile).length > 0),
    host: host ? await confirm(host) : null,
    isHostName,
    hasSeveralProfiles,
    serverFiles,
    configOverrides: overrides,
    strays: strays.blocking,
    suspicions,
    summary: {
      ...emptySummary(),
      repository: comparison.repository,
      baseCommit: comparison.base.commit,
      baseName: comparison.base.name,
      branch: (await git(comparison.repository, "branch", "--show-current")) || undefined,
      leftOut: all
        .filter((reading) => !isChosen(reading) && (changed.includes(reading) || hasUnreadEdit(reading)))
        .map(({ name }) => name),
      files: hashedFiles(comparison, readings, [...serverFiles, ...accounted, ...marked]),
      notReviewed: [
        ...new Set(
          idle.map(
            ({ name, obstacle, source }) =>
              `${name} (${describeSource(source)}, ${obstacle ? "does not reach RT-VLM" : "no bearing on captions"})`,
          ),
        ),
        ...filesNotApplied(comparison, new Set([...accounted, ...serverFiles, CONFIG_FILE])),
      ],
      notes,
    },
  };
}

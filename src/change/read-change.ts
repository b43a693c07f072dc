import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { ARMS } from "../captions/types.ts";
import { UserError } from "../platform/errors.ts";
import { rememberSecrets } from "../platform/secrets.ts";
import { nameOption } from "../spec/naming.ts";
import { localModel } from "./arm-settings.ts";
import { NO_COMPOSE_FILE } from "./compose-resolve.ts";
import { CONFIG_FILE, parseConfig, readConfig } from "./config.ts";
import { configuredRequest } from "./config-edits.ts";
import { type ConfirmedReading, chartOnCompose } from "./confirm.ts";
import { reasonsForConsent } from "./consent.ts";
import { emptyDeployment } from "./deployment.ts";
import type { Difference } from "./differences.ts";
import { findBase, findRepository } from "./git.ts";
import { byFitness, groupMembers, type Member, memberOf, membersOf } from "./grouping.ts";
import type { Install } from "./helm-render.ts";
import { IMAGE_FIELD } from "./names.ts";
import { isOneSided, type Override, type OverrideOptions, parseSets, presetOverrides } from "./overrides.ts";
import { readingOf } from "./profile-readings.ts";
import { bareProfile } from "./profiles.ts";
import { type RepositoryChange, readRepositoryChange } from "./repository-change.ts";
import { compareWithBase } from "./revision.ts";
import { emptySummary, mergeSettings, toSetting, toUnread, wholeSummary } from "./summary.ts";
import type { Change, ChangeSummary, Group } from "./types.ts";
import { isTested, settingIn } from "./untested.ts";

export interface ChangeOptions extends OverrideOptions, Install {
  /** Any folder of the repository. */
  cwd?: string;
  base?: string;
  profile?: string[];
  /** A caption-review.yaml that the reviewer trusts. */
  config?: string;
  /** Settings, files and `file:line`s that the reviewer vouches for. */
  attest?: string[];
  /** People's labels, beside any in caption-review.yaml. */
  labels?: string;
  /** `KEY=…` for each key whose `set` stands for a new value on its line, so that the line's own needs no test. */
  try?: string[];
  /** The clients that get those keys, where they are request fields. By default, all. */
  client?: string[];
  /** Leaves out the deployment's clients, whose prompts and fields are for their own ends. */
  withoutClients?: boolean;
  /** The arms are vision servers, so what the agent asks of one is read too. */
  onVisionServer?: boolean;
  /** In a cluster, a Helm release stands for its group, and a Compose profile anywhere else. */
  target?: string;
}

/** With no history there is no change to distrust, so the folder's own caption-review.yaml is used. */
function withoutHistory(folder: string, options: ChangeOptions): RepositoryChange {
  if (options.base || options.profile?.length) {
    throw new UserError(
      `${folder} is not in a git repository with commits.`,
      "Run this inside the checkout of the change.",
    );
  }
  const own = resolve(folder, CONFIG_FILE);
  const config =
    options.config || existsSync(own) ? readConfig(options.config ?? own) : parseConfig("", CONFIG_FILE, folder);
  const reading = readingOf({
    name: ".",
    profile: bareProfile("."),
    deployments: { ref: emptyDeployment(), hyp: emptyDeployment() },
  });
  return {
    config,
    readings: [
      { ...reading, compose: { problem: "This folder is not in a git repository." }, note: null, hostSets: [] },
    ],
    ...{ deployedHere: [], host: null, isHostName: () => false, hasSeveralProfiles: false },
    ...{ serverFiles: [], configOverrides: configuredRequest(config), strays: [], suspicions: [] },
    summary: emptySummary(),
  };
}

function publishes({ deployments: { hyp } }: ConfirmedReading): boolean | null {
  const [kafka, bus] = ["KAFKA_ENABLED", "MESSAGE_BUS"].map((name) => hyp.env.get(name)?.value);
  return kafka === undefined && bus === undefined ? null : kafka === "true" || Boolean(bus);
}

function unaskedRules([lead, ...others]: [Member, ...Member[]]): string[] {
  const rules = lead.answers ? [] : [...new Set(others.flatMap(({ answers, client }) => (answers && client) || []))];
  return rules.length > 0
    ? [`The change also reaches ${rules.join(", ")}, whose own question is asked only with ${nameOption("labels")}.`]
    : [];
}

/** `shared` is what every group of the change has in common. */
function toGroup(
  members: [Member, ...Member[]],
  found: RepositoryChange,
  shared: ChangeSummary,
  attest: string[],
): Group {
  const [{ reading, client, answers, question, arms, differences }] = members;
  const { config, serverFiles, host, hasSeveralProfiles } = found;
  const { variables, envFiles, compose: service } = reading.deployments.hyp;
  const committed = new Set([...envFiles, ...(service?.stack.files ?? [])]);
  const isPrivate = (name: string): boolean => {
    const line = variables.winners.get(name);
    if (!line?.template) return Boolean(variables.get(name));
    return line.source !== null && !line.isDefault && !reading.profile.helm && !committed.has(line.source.file);
  };
  const onChart = reading.profile.helm !== null;
  const borrowed = host && "ref" in host.compose ? chartOnCompose(reading, host.compose.ref) : null;
  const settings = members.flatMap((member) => member.differences).map((difference) => toSetting(difference, attest));
  return {
    summary: {
      ...shared,
      profile: hasSeveralProfiles ? reading.name : null,
      client,
      question,
      reaches: hasSeveralProfiles ? [...new Set(members.map((member) => member.reading.name))] : [],
      settings: mergeSettings([...settings, ...shared.settings]),
      notes: [
        ...new Set([
          ...shared.notes,
          ...unaskedRules(members),
          ...members.flatMap(
            (member) => ((member.reading.server.length > 0 || member === members[0]) && member.reading.note) || [],
          ),
        ]),
      ],
    },
    arms,
    unsafe: reasonsForConsent([...differences, ...reading.plumbing], serverFiles, isPrivate),
    obstacles: [],
    answers,
    config,
    compose: onChart
      ? (borrowed ?? { problem: `${reading.name} is deployed by Helm. ${NO_COMPOSE_FILE.problem}` })
      : reading.compose,
    chart: reading.chart,
    localModel: localModel(reading.deployments),
    clusterOnly: differences.flatMap(({ name, field }) => (onChart && field && !IMAGE_FIELD.test(field) ? name : [])),
    publishes: publishes(reading),
    serverFiles,
  };
}

function toChange(found: RepositoryChange, options: ChangeOptions): Change {
  const { attest = [] } = options;
  const sets = parseSets(options.set);
  const guesses = found.suspicions.flatMap((suspicion) => settingIn(suspicion) ?? []);
  // Where `--set` tests what a script now gives, REF gets what the script gave before.
  const replaced = new Map(
    guesses.flatMap(({ name, ref, hyp }) =>
      sets.some((set) => set.name === name && set.hyp === hyp) ? [[name, ref]] : [],
    ),
  );
  const tuned = options.try?.map((written) => written.replace(/=.*/s, "").trim()) ?? [];
  const isKept = ({ name, serverName, source, obstacle }: Difference): boolean =>
    !(source && obstacle && [name, serverName].some((key) => key && tuned.includes(key)));
  const forClients = (set: Override): Override =>
    set.kind === "request" && tuned.includes(set.name) && options.client?.length
      ? { ...set, clients: options.client }
      : set;
  const members = found.readings
    .flatMap((reading) => {
      const direct = sets.filter(
        (set) => !found.isHostName(set) && !reading.hostSets.some(({ name }) => name === set.name),
      );
      const overrides = [...found.configOverrides, ...presetOverrides(options), ...direct.map(forClients)];
      return options.withoutClients
        ? memberOf(reading, "", overrides, replaced)
        : membersOf(reading, overrides, replaced);
    })
    .map((member) => ({ ...member, differences: member.differences.filter(isKept) }))
    .sort(byFitness((reading) => found.deployedHere.includes(reading), options.target === "kubernetes"));
  for (const { arms } of members) for (const arm of ARMS) rememberSecrets(arms[arm].env);

  const tested = members.flatMap(({ differences }) => differences).filter(({ obstacle }) => !obstacle);
  const shared = {
    ...found.summary,
    ...(tuned.length > 0 && { tuned }),
    settings: found.strays.filter(isKept).map((stray) => toSetting(stray, attest)),
    unread: toUnread(
      found.suspicions.filter((suspicion) => !isTested(suspicion, tested)),
      attest,
    ),
  };
  const changed = members.filter(({ differences }) => differences.length > 0 || found.serverFiles.length > 0);
  const groups = groupMembers(changed, Boolean(options.labels) || found.config.labels.length > 0).map((group) =>
    toGroup(group, found, shared, attest),
  );
  const lead = groups[0] ?? toGroup([members[0] as Member], found, shared, attest);
  return { groups, lead, summary: wholeSummary([lead.summary, ...groups.slice(1).map(({ summary }) => summary)]) };
}

/** For a check of the set-up, which goes on when the change cannot be read. */
export function emptyChange(): Change {
  return toChange(withoutHistory("/", {}), {});
}

/** Each group's two arms: REF from the merge base, HYP from the working tree and the command line. */
export async function readChange(given: ChangeOptions = {}): Promise<Change> {
  const folder = resolve(given.cwd ?? ".");
  const [config, helmValues] = [given.config, given.helmValues].map((path) =>
    path ? resolve(folder, path) : undefined,
  );
  const options = { ...given, config, helmValues };
  const sets = parseSets(options.set);
  const values = sets.map(({ name, hyp }) => [name, typeof hyp === "string" ? hyp : JSON.stringify(hyp)]);
  rememberSecrets({ MODEL_PATH: options.modelPath, ...Object.fromEntries(values) });
  const hasPreset = presetOverrides(options).some(isOneSided);
  const repository = await findRepository(folder);
  const base = repository && (await findBase(repository, options.base));
  const found =
    repository && base
      ? await readRepositoryChange(await compareWithBase(repository, base), sets, hasPreset, options)
      : withoutHistory(folder, options);
  return toChange(found, options);
}

/** For a job that needs a difference between the arms and has none. */
export function noChangeError({ baseCommit }: ChangeSummary): UserError {
  const alternative = `give a change with ${nameOption("preset", "frame-selection")} or ${nameOption("set", "KEY=VALUE")}.`;
  if (!baseCommit) {
    return new UserError(
      "There is no config change: this folder is not in a git repository.",
      `Run this in the checkout of a config PR, or ${alternative}`,
    );
  }
  return new UserError(
    `There is no config change: RT-VLM gets the same settings as at ${baseCommit.slice(0, 8)}.`,
    `Check out a config PR, compare with another branch with ${nameOption("base")}, or ${alternative}`,
  );
}

// Which line of the working tree sets a setting, and which setting a line sets.
import { CONFIG_FILE } from "./config.ts";
import { trustedConfig } from "./config-edits.ts";
import { entriesOf } from "./deployment.ts";
import { mainProfiles, type ProfileReading, readProfiles } from "./profile-readings.ts";
import type { Comparison } from "./revision.ts";
import type { Source } from "./types.ts";
import type { Entry } from "./variables.ts";
import { fieldsAt } from "./yaml-file.ts";

/** Where a value goes. Without a line, the file gets a new one for `variable`. */
export interface SettingLine {
  file: string;
  line: number | null;
  variable: string;
  /** As the line has it now. */
  value: string | null;
}

export interface Scope {
  /** Empty for the main ones. */
  profiles: string[];
  /** Empty for all. */
  clients: string[];
  /** The files that those were read from. */
  files: string[];
}

function textOf(value: unknown): string {
  return typeof value === "string" ? value : JSON.stringify(value);
}

function inConfigFile({ hyp }: Comparison): Map<string, SettingLine> {
  const yaml = hyp.yaml(CONFIG_FILE);
  if (!yaml) return new Map();
  const at = (path: string[], value: unknown): [string, SettingLine] => {
    const variable = path.at(-1) ?? "";
    return [variable, { ...yaml.source(path), variable, value: textOf(value) }];
  };
  const { prompt } = fieldsAt(yaml, []);
  const fields = Object.entries(fieldsAt(yaml, ["request"])).map(([name, value]) => at(["request", name], value));
  return new Map([...fields, ...(prompt ? [at(["prompt"], prompt)] : [])]);
}

/** A machine's own env files are no part of a change, so only the profile's count. */
function ofVariable({ profile, deployments: { hyp } }: ProfileReading, variable: string): SettingLine | null {
  const lines = hyp.variables.assignments.filter(
    ({ name, source }) => name === variable && source && hyp.files.includes(source.file),
  );
  const source = (lines.findLast(({ isDefault }) => !isDefault) ?? lines[0])?.source;
  if (source) return { ...source, variable, value: hyp.variables.get(variable) ?? null };
  const file = profile.helm ? undefined : profile.envFiles.at(-1);
  return file ? { file, line: null, variable, value: null } : null;
}

function ofEntry(
  reading: ProfileReading,
  name: string,
  { uses, source, value }: Entry,
  isJson: boolean,
): SettingLine | null {
  const [variable] = uses;
  const written = source && { ...source, variable: name, value: isJson ? textOf(JSON.parse(value)) : value };
  return (variable ? ofVariable(reading, variable) : null) ?? written;
}

/** A variable comes under the host's name first, and then under the server's. */
function inProfile(reading: ProfileReading): { name: string; place: SettingLine; client?: string }[] {
  const { hyp } = reading.deployments;
  const found = [
    ...entriesOf(hyp).flatMap(({ uses }) => uses.map((name) => ({ name, place: ofVariable(reading, name) }))),
    ...[...hyp.env].map(([name, entry]) => ({ name, place: ofEntry(reading, name, entry, false) })),
    ...[...hyp.clients.values()].flatMap(({ name: client, request }) =>
      [...request].map(([name, entry]) => ({ name, client, place: ofEntry(reading, name, entry, true) })),
    ),
  ];
  return found.flatMap(({ place, ...setting }) => (place ? { ...setting, place } : []));
}

/** Its line in each profile and client that has a place for it. */
export function linesOfSetting(
  comparison: Comparison,
  name: string,
  { profiles, clients, files }: Scope,
): SettingLine[] {
  const isRequest = name === name.toLowerCase();
  const configured = inConfigFile(comparison).get(name);
  if (configured && clients.length === 0) return [configured];
  const all = readProfiles(comparison, trustedConfig(comparison), { named: files });
  const readings = profiles.length > 0 ? all.filter((reading) => profiles.includes(reading.name)) : mainProfiles(all);
  // Where clients build the requests, a field in caption-review.yaml would reach no deployment.
  if (isRequest && readings.every(({ deployments }) => deployments.hyp.clients.size === 0))
    return [{ file: CONFIG_FILE, line: null, variable: name, value: null }];
  return readings.flatMap((reading) => {
    const own = inProfile(reading).filter(
      (one) => one.name === name && (!one.client || clients.length === 0 || clients.includes(one.client)),
    );
    const passesAllOn = !isRequest && !reading.deployments.hyp.compose;
    if (own.length === 0) return (passesAllOn && ofVariable(reading, name)) || [];
    return (isRequest ? own : own.slice(-1)).map(({ place }) => place);
  });
}

export interface SettingOnLine {
  name: string;
  value: string | null;
  /** The paths of those that get it. */
  profiles: string[];
  clients: string[];
}

export function settingOnLine(comparison: Comparison, { file, line }: Source): SettingOnLine | null {
  const isHere = (place: SettingLine): boolean => place.file === file && place.line === line;
  const configured = [...inConfigFile(comparison).values()].find(isHere);
  if (configured) return { name: configured.variable, value: configured.value, profiles: [], clients: [] };
  const found = readProfiles(comparison, trustedConfig(comparison), { named: [file] }).flatMap((reading) =>
    inProfile(reading).flatMap((setting) =>
      isHere(setting.place) ? { ...setting, profile: reading.profile.path } : [],
    ),
  );
  const [first] = found;
  const same = found.filter(({ name }) => name === first?.name);
  const [profiles, clients] = [same.map(({ profile }) => profile), same.flatMap(({ client }) => client ?? [])];
  return first
    ? { name: first.name, value: first.place.value, profiles: [...new Set(profiles)], clients: [...new Set(clients)] }
    : null;
}

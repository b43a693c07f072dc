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
  client: string | null;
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
  const line = hyp.variables.assignments.findLast(
    ({ name, source, isDefault }) => name === variable && source && !isDefault && hyp.files.includes(source.file),
  );
  if (line?.source) return { ...line.source, variable, value: hyp.variables.get(variable) ?? null };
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

function inProfile(reading: ProfileReading, client: string | null): Map<string, SettingLine> {
  const { hyp } = reading.deployments;
  const clients = [...hyp.clients.values()].filter(({ name }) => client === null || name === client);
  const found = [
    ...entriesOf(hyp).flatMap(({ uses }) => uses.map((name) => [name, ofVariable(reading, name)] as const)),
    ...[...hyp.env].map(([name, entry]) => [name, ofEntry(reading, name, entry, false)] as const),
    ...clients.flatMap(({ request }) =>
      [...request].map(([name, entry]) => [name, ofEntry(reading, name, entry, true)] as const),
    ),
  ];
  return new Map(found.flatMap(([name, line]) => (line ? [[name, line]] : [])));
}

/** One for each profile that has a place for it. */
export function linesOfSetting(
  comparison: Comparison,
  name: string,
  { profiles, client, files }: Scope,
): SettingLine[] {
  const isRequest = name === name.toLowerCase();
  const configured = inConfigFile(comparison).get(name);
  if (isRequest && (configured || client === null))
    return [configured ?? { file: CONFIG_FILE, line: null, variable: name, value: null }];
  const all = readProfiles(comparison, trustedConfig(comparison), { named: files });
  const readings = profiles.length > 0 ? all.filter((reading) => profiles.includes(reading.name)) : mainProfiles(all);
  return readings.flatMap((reading) => {
    const passesAllOn = !isRequest && !reading.deployments.hyp.compose;
    return inProfile(reading, client).get(name) ?? (passesAllOn ? ofVariable(reading, name) : null) ?? [];
  });
}

/** `profiles` are the paths of those that get it. */
export function settingOnLine(
  comparison: Comparison,
  place: Source,
): { name: string; value: string | null; profiles: string[] } | null {
  const isHere = ([, { file, line }]: [string, SettingLine]): boolean => file === place.file && line === place.line;
  const all = readProfiles(comparison, trustedConfig(comparison), { named: [place.file] });
  const found = all.flatMap((reading) => {
    const clients = [null, ...[...reading.deployments.hyp.clients.values()].map(({ name }) => name)];
    const setting = clients.flatMap((client) => [...inProfile(reading, client)]).find(isHere);
    return setting ? { setting, profile: reading.profile.path } : [];
  });
  const [name, line] = [...inConfigFile(comparison)].find(isHere) ?? found[0]?.setting ?? [];
  return name && line ? { name, value: line.value, profiles: found.map(({ profile }) => profile) } : null;
}

// Splits a change into the parts that can be tried apart, and makes an arm of any few of them.
import { isDeepStrictEqual } from "node:util";
import { FRAMES_FIELD, FRAMES_VARIABLE, MODEL_VARIABLE } from "../change/names.ts";
import type { ChangedSetting } from "../change/types.ts";
import { describeSource } from "../change/variables.ts";
import type { Arm } from "../core/arms.ts";
import { isSecretName } from "../platform/harmless.ts";
import type { PlacedPlan } from "../review/turns.ts";
import { onServer, type Trial } from "../trials/trial.ts";

/** Settings that are tried only together. */
export interface Suspect {
  /** As written in the change. */
  names: string[];
  settings: ChangedSetting[];
  /** It needs HYP's own server: its image, its code, or its address. */
  isServer: boolean;
}

const SERVER = "server";
/** Settings with the same family work only together. A key serves the model that it is for. */
const FAMILIES: [family: string, isMember: (name: string) => boolean][] = [
  ["size", (name) => /^vlm_input_(width|height)$/i.test(name)],
  ["frames", (name) => [FRAMES_VARIABLE, FRAMES_FIELD].includes(name) || /^(vlm_)?use_fps_for_chunking$/i.test(name)],
  ["chunks", (name) => /^chunk_(overlap_)?duration$/.test(name)],
  ["model", (name) => MODEL_VARIABLE.test(name) || isSecretName(name)],
];

/** Two settings that share one of these cannot be parted: they are one line, one variable, or one family. */
function tiesOf({ name, kind, serverName, source }: ChangedSetting, isStanding: boolean): string[] {
  const family = FAMILIES.find(([, isMember]) => isMember(serverName ?? name))?.[0];
  const needsServer = kind === "service" || (kind === "env" && isStanding);
  return [
    `name ${name}`,
    serverName && `${kind} ${serverName}`,
    source && describeSource(source),
    family,
    needsServer && SERVER,
  ].flatMap((tie) => tie || []);
}

export function suspectsOf({ group, placed: { worker } }: PlacedPlan): Suspect[] {
  const isStanding = Boolean(worker.standing && !worker.vision);
  const arriving = group.summary.settings.filter(({ status }) => status !== "not applied");
  let parts: (Omit<Suspect, "isServer"> & { ties: string[] })[] = [];
  const add = (part: (typeof parts)[number]): void => {
    const tied = parts.filter(({ ties }) => ties.some((tie) => part.ties.includes(tie)));
    const all = [...tied, part];
    const joined = {
      names: [...new Set(all.flatMap(({ names }) => names))],
      settings: all.flatMap(({ settings }) => settings),
      ties: all.flatMap(({ ties }) => ties),
    };
    parts = [...parts.filter((other) => !tied.includes(other)), joined];
  };
  for (const setting of arriving)
    add({ names: [setting.name], settings: [setting], ties: tiesOf(setting, isStanding) });
  if (group.serverFiles.length > 0) add({ names: group.serverFiles, settings: [], ties: [SERVER] });
  // Two running servers may differ in ways that the change does not show.
  if (worker.standing && !worker.standing.isOneServer && !parts.some(({ ties }) => ties.includes(SERVER)))
    add({ names: ["the server itself"], settings: [], ties: [SERVER] });
  return parts.map(({ ties, ...part }) => ({ ...part, isServer: ties.includes(SERVER) }));
}

/** REF's values, with HYP's for these names. */
function mixed<Value>(ref: Record<string, Value>, hyp: Record<string, Value>, names: string[]): Record<string, Value> {
  const fromHyp = ([name]: [string, Value]): boolean => names.includes(name);
  return Object.fromEntries([
    ...Object.entries(ref).filter((entry) => !fromHyp(entry)),
    ...Object.entries(hyp).filter(fromHyp),
  ]);
}

/** REF with only these suspects changed. */
export function trialOf(id: string, chosen: Suspect[], { group, placed: { arms } }: PlacedPlan): Trial {
  const { ref, hyp } = arms;
  const settings = chosen.flatMap((suspect) => suspect.settings);
  const namesOf = (wanted: ChangedSetting["kind"]): string[] =>
    settings.flatMap(({ kind, serverName }) => (kind === wanted && serverName) || []);
  const base = chosen.some(({ isServer }) => isServer) ? hyp : ref;
  const env = mixed(ref.server.env, hyp.server.env, namesOf("env"));
  const arm: Arm = {
    ...base,
    name: chosen.flatMap(({ names }) => names).join(" + "),
    intended: mixed(ref.intended, hyp.intended, namesOf("env")),
    request: mixed(ref.request, hyp.request, namesOf("request")),
  };
  return {
    id,
    arms: { ref, hyp: isDeepStrictEqual(env, base.server.env) ? arm : onServer(arm, { ...base.server, env }) },
    change: { ...group.summary, settings, unread: [] },
  };
}

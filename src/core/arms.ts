// Turns a group into two arms on a worker. From here on, neither arm looks at the other.
import { ARMS, type ArmName } from "../captions/types.ts";
import { maskedBy } from "../capture/setting-status.ts";
import { armRequest, armServer, type RequestFields } from "../capture/settings.ts";
import type { ServerSettings } from "../capture/target.ts";
import { MODEL_VARIABLE } from "../change/names.ts";
import type { ArmSettings, ChangedSetting, Group } from "../change/types.ts";
import { contentKey } from "../platform/hash.ts";
import { showValue } from "../platform/secrets.ts";
import { nameOption } from "../spec/naming.ts";
import type { Worker } from "../workers/worker.ts";

/** A server's resolved settings and a request. Holds real secrets. */
export interface Arm {
  /** As messages call it. */
  name: string;
  server: ServerSettings;
  /** Arms with the same key can use one running server. */
  serverKey: string;
  /** The variables that the configuration gives it, without those that every review adds. */
  intended: Record<string, string>;
  request: RequestFields;
}

/** A group as one worker would run it. */
export interface PlacedGroup {
  /** Its settings have the statuses that are known before any server starts, and its obstacles are the worker's too. */
  group: Group;
  arms: Record<ArmName, Arm>;
}

/** Whether the arms need a server each. */
export function serversDiffer({ arms, serverFiles, summary }: Group): boolean {
  const serviceChanged = summary.settings.some(({ kind }) => kind === "service");
  return JSON.stringify(arms.ref.env) !== JSON.stringify(arms.hyp.env) || serverFiles.length > 0 || serviceChanged;
}

/** Where the base revision names no model, or nothing that `--set` could replace, REF is the container as it stands. */
function withOwnValues(group: Group, { env: own }: Worker): Group {
  if (!own) return group;
  // A container's own local model can stand in for the profile's. A remote one ignores the settings of an engine.
  const model =
    own.VLM_MODEL_TO_USE === "openai-compat" || !(own.VLM_MODEL_TO_USE || own.MODEL_PATH) ? group.localModel : {};
  const [ref, hyp] = [
    { ...model, ...group.arms.ref.env },
    { ...model, ...group.arms.hyp.env },
  ];
  const settings = group.summary.settings.map((setting) => {
    const { kind, serverName: name, source } = setting;
    if (kind !== "env" || !name || setting.ref !== null || !own[name] || (source && !MODEL_VARIABLE.test(name)))
      return setting;
    ref[name] = own[name];
    return { ...setting, ref: showValue([name], own[name]) };
  });
  const arms = { ref: { ...group.arms.ref, env: ref }, hyp: { ...group.arms.hyp, env: hyp } };
  return { ...group, arms, summary: { ...group.summary, settings } };
}

function statusOn(
  worker: Worker,
  read: ChangedSetting,
  group: Group,
  requests: Record<ArmName, RequestFields>,
): ChangedSetting {
  // Where REF leaves a number to us, the plan and the report show the one that is sent.
  const sent = read.kind === "request" && read.serverName && requests.ref[read.serverName];
  const setting = read.ref === null && typeof sent === "number" ? { ...read, ref: String(sent) } : read;
  const notApplied = (evidence: string): ChangedSetting => ({ ...setting, status: "not applied", evidence });
  if (setting.status === "not applied") return setting;
  if (worker.vision) {
    const asked = (arm: ArmName): ArmSettings => ({ env: group.arms[arm].env, request: requests[arm] });
    return { ...setting, ...worker.vision.statusOf(setting, { ref: asked("ref"), hyp: asked("hyp") }) };
  }
  if (setting.kind !== "request" && worker.standing?.isOneServer)
    return notApplied("Both arms use the same running server.");
  if (setting.kind !== "service") return { ...setting, ...maskedBy(setting, requests) };
  return worker.serviceStatus
    ? { ...setting, ...worker.serviceStatus(setting, group) }
    : notApplied(`Only Compose can apply it: see ${nameOption("target")}.`);
}

function codeObstacles({ serverFiles }: Group, worker: Worker): string[] {
  const files = serverFiles.filter((file) => !worker.runsEachRevision?.(file));
  const named = files.slice(0, 3).join(", ") + (files.length > 3 ? ` and ${files.length - 3} more` : "");
  const obstacle = `The change touches the server's own code (${named}), and the arms could not each run their own revision of it.`;
  return files.length > 0 ? [obstacle] : [];
}

export function placeGroup(read: Group, worker: Worker): PlacedGroup {
  const group = withOwnValues(read, worker);
  const requests = { ref: armRequest(group.arms, "ref"), hyp: armRequest(group.arms, "hyp") };
  const [ref, hyp] = ARMS.map((name): Arm => {
    const role = worker.standing || serversDiffer(group) ? name : "hyp";
    const server = {
      ...armServer(group.arms, role),
      service: "ref" in group.compose ? group.compose[role] : undefined,
      workload: group.chart && "ref" in group.chart ? group.chart[role] : undefined,
    };
    const serverKey = worker.standing ? role : contentKey(server);
    return { name: name.toUpperCase(), server, serverKey, intended: group.arms[name].env, request: requests[name] };
  }) as [Arm, Arm];
  const settings = group.summary.settings.map((setting) => statusOn(worker, setting, group, requests));
  const obstacles = [...group.obstacles, ...codeObstacles(group, worker)];
  return { group: { ...group, obstacles, summary: { ...group.summary, settings } }, arms: { ref, hyp } };
}

/** For a noise floor: REF's settings in both arms, on a server start each, as in a review. */
export function placeTwice(group: Group, worker: Worker): PlacedGroup {
  const summary = { ...group.summary, settings: [], unread: [] };
  const same = { ...group, summary, obstacles: [], arms: { ref: group.arms.ref, hyp: group.arms.ref } };
  const { ref } = placeGroup(same, worker).arms;
  const server = {
    ...ref.server,
    role: "ref",
    service: "ref" in group.compose ? group.compose.ref : undefined,
    workload: group.chart && "ref" in group.chart ? group.chart.ref : undefined,
  } as const;
  return { group: same, arms: { ref: { ...ref, server }, hyp: { ...ref, server, name: "HYP", serverKey: "again" } } };
}

import { posix } from "node:path";
import { ARMS } from "../captions/types.ts";
import { ACTIONS_KEY, readDocument, Section } from "./client-config.ts";
import {
  agentClients,
  agentClientsOnVisionServer,
  alertRules,
  type ClientReading,
  constants,
  renamed,
  verifierClients,
} from "./client-kinds.ts";
import type { ReviewConfig } from "./config.ts";
import { referencesOf } from "./interpolate.ts";
import type { Place } from "./places.ts";
import type { Comparison, Revision } from "./revision.ts";
import type { Entry, Variables } from "./variables.ts";

/** A program that sends requests to RT-VLM, as one revision configures it. */
export interface Client {
  name: string;
  /** By field. Each `value` is JSON. */
  request: Map<string, Entry>;
  answers: boolean;
  /** The keys that became fields, and those that cannot alter a request. */
  read: Place[];
  idle: Place[];
  /** The parts of its config in which any other key may alter one. */
  suspect: Place[];
  variables: string[];
  files: string[];
}

/** A config file, and how to find the clients in it. */
export interface ClientFile {
  path: string;
  /** Its profile uses it unless told otherwise. A variant such as `config_edge.yml` is read only when it changes. */
  usual: boolean;
  /** Other files that its clients are read from. */
  companions: string[];
  clients(open: (path: string) => Section): ClientReading[];
}

const CONFIG_PATH = /config[^/]*\.ya?ml$/i;
const USUAL_PATH = /(^|\/)(realtime-)?config\.ya?ml$/;
const NOT_DEPLOYED = /(^|\/)(tests?|docs?|examples?)\//;
/** Keys that say how a client reaches its own services, waits or labels a result. */
const INERT_KEY =
  /timeout|retries|^(description|username|password|warmup|filter_thinking|time_format|output_\w+|(hitl|place|minio)_\w+|(lvs_backend|vst_internal|alert_bridge)_url|(in|ex)ternal_ip|(api|access|secret)_key|bucket_name|\w+_tool|(default_)?alert_type)$/;

function kindOf(
  path: string,
  text: string,
  onVisionServer: boolean,
): Pick<ClientFile, "companions" | "clients"> | null {
  if (/^always_on_rules:/m.test(text)) return { companions: [], clients: (open) => alertRules(open(path)) };
  if (onVisionServer && /^[ \t]+(_type:\s*["']?)?video_understanding\b/m.test(text)) {
    return { companions: [], clients: (open) => agentClientsOnVisionServer(open(path)) };
  }
  if (/^[ \t]+(rtvi_vlm:|_type:\s*["']?(lvs_(video|config)|rtvi_vlm_alert))/m.test(text)) {
    return { companions: [], clients: (open) => agentClients(open(path)) };
  }
  if (!/^vlm:/m.test(text) || !(/^rtvi_vlm:/m.test(text) || /verifier|alert/.test(path))) return null;
  const alertTypes = posix.join(posix.dirname(path), "alert_type_config.json");
  return { companions: [alertTypes], clients: (open) => verifierClients(open(path), open(alertTypes)) };
}

/** The blueprint's client configs, and those that caption-review.yaml maps. */
export function findClientFiles(
  comparison: Comparison,
  mapped: ReviewConfig["clients"],
  onVisionServer: boolean,
): ClientFile[] {
  const paths = [...comparison.paths].filter((path) => CONFIG_PATH.test(path) && !NOT_DEPLOYED.test(path)).sort();
  const known = paths.flatMap((path) => {
    const kind = kindOf(path, ARMS.map((arm) => comparison[arm].read(path)).join("\n"), onVisionServer);
    return kind ? { path, usual: USUAL_PATH.test(path), ...kind } : [];
  });
  const own = Object.entries(mapped).map(([name, { file, fields, request = {} }]): ClientFile => {
    const path = posix.normalize(file);
    const clients: ClientFile["clients"] = (open) => [
      { name, fields: [constants(request), renamed(open(path), fields)], sections: [] },
    ];
    return { path, usual: true, companions: [], clients };
  });
  return [...known, ...own];
}

function inertPlaces(section: Section): Place[] {
  return section.children().flatMap((child) => (INERT_KEY.test(child.key) ? [child.place] : inertPlaces(child)));
}

function variablesOf(section: Section): string[] {
  if (INERT_KEY.test(section.key)) return [];
  return typeof section.value === "string" ? referencesOf(section.value) : section.children().flatMap(variablesOf);
}

/** By a key that is the same in both revisions. */
export function readClients(revision: Revision, files: ClientFile[], variables: Variables): Map<string, Client> {
  const found = files.flatMap(({ path, usual, companions, clients }) => {
    const read: Place[] = [];
    const open = (file: string): Section =>
      new Section({ document: readDocument(revision, file), variables, read }, [file]);
    const readings = clients(open);
    return readings.map(({ name, fields, sections, idle = [], answers = false }): [string, Client] => {
      const entries = fields.flatMap((layer) => Object.entries(layer));
      const request = new Map(entries.flatMap(([field, entry]) => (entry ? [[field, entry] as const] : [])));
      const isOwn = (place: Place): boolean =>
        readings.length === 1 || sections.some((section) => section.place.every((key, index) => key === place[index]));
      return [
        `${path}\n${name}`,
        {
          name: usual ? name : `${name} of ${posix.basename(path)}`,
          request,
          answers,
          read: read.filter(isOwn),
          idle: [...idle.map(({ place }) => place), ...sections.flatMap(inertPlaces)],
          suspect: [...sections.map(({ place }) => place), [path, ACTIONS_KEY]],
          variables: [...sections.flatMap(variablesOf), ...[...request.values()].flatMap(({ uses }) => uses)],
          files: [path, ...companions],
        },
      ];
    });
  });
  return new Map(found);
}

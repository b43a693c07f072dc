import type { ArmName } from "../captions/types.ts";
import type { Workload } from "../change/helm-workload.ts";
import type { ChangedSetting, ComposeService } from "../change/types.ts";
import type { Endpoint } from "../models/endpoint.ts";
import { UserError } from "../platform/errors.ts";
import type { CaptionJob } from "./caption-video.ts";
import type { ReadyServer } from "./launch.ts";
import type { Finding, Pair } from "./status/evidence.ts";
import type { Capture } from "./types.ts";
import type { Watch } from "./watch.ts";

/** The fault lies with the place and not with what it ran, so another worker can do the same work. */
export class WorkerLost extends UserError {}

export interface ServerSettings {
  /** Whose revision of the server's code runs, or whose address is used. */
  role: ArmName;
  /** That revision's Compose service, where it has one. */
  service?: ComposeService;
  /** That revision's pod, where a chart renders one. */
  workload?: Workload;
  /** Laid over the target's own environment. Null unsets a variable. */
  env: Record<string, string | null>;
}

/** Stands in for RT-VLM's pipeline, before a server that takes only pictures. */
export interface FrameCaptioner {
  model: string;
  endpoint: Endpoint;
  caption(server: ReadyServer, job: CaptionJob, watch: Watch): Promise<Capture>;
  statusOf(setting: ChangedSetting, pair: Pair): Finding;
}

/** A server that was launched and may not be ready yet. A target leaves out what it cannot know. */
export interface Server {
  /** The base URL, without `/v1`. Null while it is not known how to reach the server. */
  url(): Promise<string | null>;
  /** Why it has no GPU yet, and what to do about that. Null once it has one. Asked until it is ready. */
  waiting?(): Promise<UserError | null>;
  /** How the server ended, such as "exited with code 1", or null while it lives. */
  ending?(): Promise<string | null>;
  /** What to do about that ending, where the target knows better than the log. */
  remedy?(): string | undefined;
  /** Set where the log comes by another way than the replies: how many seconds it may trail them. */
  logLag?: number;
  /** What the ready server was really started with. */
  environment?(): Promise<Record<string, string> | null>;
  /** The server's own path to a video on this machine, which saves the upload. */
  pathTo?(video: string): Promise<string | null>;
  /** The MiB in use on the server's GPUs. Null without `nvidia-smi`. */
  gpuMemory?(): Promise<number | null>;
  /** Set where the server is not RT-VLM. */
  captioner?: FrameCaptioner;
}

/** Runs one RT-VLM server at a time. */
export interface Target {
  start(settings: ServerSettings, signal: AbortSignal): Promise<Server>;
  /** The server's stdout and stderr since the last call, or null where there is no log. */
  log(): Promise<string | null>;
  /** Does nothing when no server of ours runs. */
  stop(): Promise<void>;
}

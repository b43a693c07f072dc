import type { ArmName } from "../captions/types.ts";
import type { ReviewConfig } from "./config.ts";

/** How one arm's server is started and asked. Holds real secrets: redact before storing or showing. */
export interface ArmSettings {
  /** By the names that the server reads; to be laid over a container's own environment. */
  env: Record<string, string>;
  /** Fields of `POST /v1/generate_captions` that the configuration sets, `prompt` included. */
  request: Record<string, unknown>;
}

/** A file relative to the repository, and a 1-based line of it in the working tree. */
export interface Source {
  file: string;
  line: number;
}

/** `ignored`: it reached the server, which does not act on it. `attested`: unseen, but the reviewer vouches for it. */
export type SettingStatus = "applied" | "ignored" | "attested" | "not applied" | "unverified";

/** One difference between the arms, with redacted values. */
export interface ChangedSetting {
  /** As written in the change. */
  name: string;
  /** `service` is any other part of the Compose service or Helm values, such as the image or a mount. */
  kind: "env" | "request" | "service";
  /** The name that reaches the server, or null where Compose or Helm does not forward it. */
  serverName: string | null;
  ref: string | null;
  hyp: string | null;
  /** Null for `--set` and presets. */
  source: Source | null;
  status: SettingStatus;
  /** Why the status is what it is. */
  evidence: string;
}

/** What a run stores and shows about its change. Holds no secrets. */
export interface ChangeSummary {
  repository: string | null;
  baseCommit: string | null;
  profile: string | null;
  settings: ChangedSetting[];
  /** The config files that were read, with a hash of each in the working tree: a verdict is stale once one differs. */
  files: { path: string; hash: string }[];
  /** Changed files and profiles that the review did not apply. */
  notReviewed: string[];
  notes: string[];
}

export interface ComposeService {
  service: string;
  /** The output of `compose config --format json`, with this service alone. A literal `$` is written `$$`. */
  project: { services: Record<string, Record<string, unknown>> } & Record<string, unknown>;
}

export interface Change {
  summary: ChangeSummary;
  arms: Record<ArmName, ArmSettings>;
  /** Each reason why running this change needs explicit consent. */
  unsafe: string[];
  /** From the base revision or `--config`, never from the change. */
  config: ReviewConfig;
  /** Each revision's service, or why there is none to start. */
  compose: Record<ArmName, ComposeService> | { problem: string };
  /** The start script and server source files that differ, relative to the repository. */
  serverFiles: string[];
}

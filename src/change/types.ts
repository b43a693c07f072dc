import type { ArmName } from "../captions/types.ts";

/** How one arm's server is started and asked. Holds real secrets: redact before storing or showing. */
export interface ArmSettings {
  /** By the names that the server reads. */
  env: Record<string, string>;
  /** Fields of `POST /v1/generate_captions` that the configuration sets, `prompt` included. */
  request: Record<string, unknown>;
}

export type SettingStatus = "applied" | "not applied" | "unverified";

/** One difference between the arms, with redacted values. */
export interface ChangedSetting {
  /** As written in the change. */
  name: string;
  kind: "env" | "request";
  /** The name that reaches the server, or null where Compose or Helm does not forward it. */
  serverName: string | null;
  ref: string | null;
  hyp: string | null;
  /** Relative to the repository, with a 1-based line in the working tree. Null for `--set` and presets. */
  source: { file: string; line: number } | null;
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

export interface Change {
  summary: ChangeSummary;
  arms: Record<ArmName, ArmSettings>;
  /** Each reason why running this change needs explicit consent. */
  unsafe: string[];
}

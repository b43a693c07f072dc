import * as z from "zod";
import type { ArmName } from "../captions/types.ts";
import type { ReviewConfig } from "./config.ts";
import type { Workload } from "./helm-workload.ts";

/** How one arm's server is started and asked. Holds real secrets: redact before storing or showing. */
export interface ArmSettings {
  /** By the names that the server reads; to be laid over a container's own environment. */
  env: Record<string, string>;
  /** Fields of `POST /v1/generate_captions` that the configuration sets, `prompt` included. */
  request: Record<string, unknown>;
}

const text = z.string();

/** A file relative to the repository, and a 1-based line of it in the working tree. */
export const Source = z.object({ file: text, line: z.int() });
export type Source = z.infer<typeof Source>;

/** One difference between the arms, with only those values that are harmless to show. */
const ChangedSetting = z.object({
  /** As written in the change. */
  name: text,
  /** `service` is any other part of the Compose service or Helm values, such as the image or a mount. */
  kind: z.enum(["env", "request", "service"]),
  /** The name that reaches the server, or null where Compose or Helm does not forward it. */
  serverName: text.nullable(),
  ref: text.nullable(),
  hyp: text.nullable(),
  /** Null for `--set` and presets. */
  source: Source.nullable(),
  /** Where other profiles make the same edit. */
  alsoAt: z.array(Source).optional(),
  /** `ignored`: it reached the server, which does not act on it. `attested`: unseen, but the reviewer vouches for it. */
  status: z.enum(["applied", "ignored", "attested", "not applied", "unverified"]),
  /** Why the status is what it is. */
  evidence: text,
});
export type ChangedSetting = z.infer<typeof ChangedSetting>;
export type SettingStatus = ChangedSetting["status"];

/** An edit that may affect RT-VLM or its requests in a way that cannot be read. It rules out a pass until attested. */
const UnreadEdit = z.object({
  source: Source,
  /** Why it may matter. Never quotes the line, which may hold a secret. */
  cause: text,
  /** The `KEY=VALUE` that would test it, where the edit shows one. */
  set: text.nullable(),
  attested: z.boolean(),
});
export type UnreadEdit = z.infer<typeof UnreadEdit>;

/** Where each part of a request comes from. Null for the review's own prompt and chunk length, or the server's default. */
const origin = text.nullable();
const Question = z.object({ prompt: origin, frames: origin, size: origin, chunkLength: origin });
export type Question = z.infer<typeof Question>;

/** What a run stores and shows about its change. Holds no secrets. */
export const ChangeSummary = z.object({
  repository: text.nullable(),
  baseCommit: text.nullable(),
  /** The branch that `baseCommit` was found on, and the one that was checked out. Release 0.1.0 stored neither. */
  baseName: text.optional(),
  branch: text.optional(),
  /** The profile whose settings are run, where the repository has several. */
  profile: text.nullable(),
  /** The client whose request is sent; null for a plain request. */
  client: text.nullable().default(null),
  question: Question.optional(),
  /** The profiles that get this same change. */
  reaches: z.array(text).default([]),
  /** Changed profiles that `--profile` or the `profiles` key leaves out. */
  leftOut: z.array(text).default([]),
  /** Settings that have a tuning's value in place of the working tree's, so that the verdict is not on those lines. */
  tuned: z.array(text).optional(),
  settings: z.array(ChangedSetting),
  unread: z.array(UnreadEdit).default([]),
  /** The config files that were read, with a hash of each in the working tree: a verdict is stale once one differs. */
  files: z.array(z.object({ path: text, hash: text })),
  /** Changed files and settings that have no bearing on RT-VLM's captions. */
  notReviewed: z.array(text),
  notes: z.array(text),
});
export type ChangeSummary = z.infer<typeof ChangeSummary>;

export interface ComposeService {
  service: string;
  /** The output of `compose config --format json`, with this service alone. A literal `$` is written `$$`. */
  project: { services: Record<string, Record<string, unknown>> } & Record<string, unknown>;
}

/** What each revision's chart renders. Holds real secrets. */
export interface Chart extends Record<ArmName, Workload> {
  changedTemplates: string[];
}

/** One distinct way in which a change alters RT-VLM or what is asked of it: a pair of arms. */
export interface Group {
  summary: ChangeSummary;
  arms: Record<ArmName, ArmSettings>;
  /** Each reason why running it needs explicit consent. */
  unsafe: string[];
  /** Each reason why it cannot pass, wherever it runs. */
  obstacles: string[];
  /** Its prompt asks for a yes or a no. */
  answers: boolean;
  /** From the base revision or `--config`, never from the change. */
  config: ReviewConfig;
  /** Each revision's service, or why there is none to start. */
  compose: Record<ArmName, ComposeService> | { problem: string };
  /** Set where Helm deploys it. */
  chart?: Chart | { problem: string };
  /** The variables and keys that load the profile's model, where that is a local one. */
  localModel: Record<string, string>;
  /** The names of changed settings that only a cluster can apply. */
  clusterOnly: string[];
  /** Whether the deployment sends its captions to a message bus. Null where its files do not say. */
  publishes: boolean | null;
  /** The start script and server source files that differ, relative to the repository. */
  serverFiles: string[];
}

export interface Change {
  /** Of all groups together. */
  summary: ChangeSummary;
  /** Empty when nothing that could be tested reaches RT-VLM. */
  groups: Group[];
  /** The first group or, where there is none, the repository's main profile as both arms. */
  lead: Group;
}

import type { ArmName } from "../captions/types.ts";

export interface ServerSettings {
  role: ArmName;
  /** Laid over the target's own environment. Null unsets a variable. */
  env: Record<string, string | null>;
}

/** A server that was launched and may not be ready yet. A target leaves out what it cannot know. */
export interface Server {
  /** The base URL, without `/v1`. Null while it is not known how to reach the server. */
  url(): Promise<string | null>;
  /** How the server ended, such as "exited with code 1", or null while it lives. */
  ending?(): Promise<string | null>;
  /** What the ready server was really started with. */
  environment?(): Promise<Record<string, string> | null>;
  /** The server's own path to a video on this machine, which saves the upload. */
  pathTo?(video: string): Promise<string | null>;
}

/** Runs one RT-VLM server at a time. */
export interface Target {
  start(settings: ServerSettings, signal: AbortSignal): Promise<Server>;
  /** The server's stdout and stderr since the last call, or null where there is no log. */
  log(): Promise<string | null>;
  /** Does nothing when no server of ours runs. */
  stop(): Promise<void>;
}

/** Where a review's servers run: what the plan says about the place, and how to borrow it and hand it back. */
export interface Site {
  kind: "container" | "compose" | "urls" | "given";
  description: string;
  /** The variables that a server has there of its own, where they can be seen. */
  env?: Record<string, string>;
  /** One name for each server that no other review may use meanwhile. */
  locks: string[];
  /** Each reason why borrowing needs explicit consent. */
  unsafe: string[];
  /** Each reason why a review here cannot pass. */
  obstacles: string[];
  target: Target;
  /** Clears what a crashed review left and sets aside whatever else runs there. */
  borrow?(): Promise<void>;
  /** Puts back what this review, or a crashed one before it, set aside. */
  handBack?(): Promise<void>;
  /** Finds this site again after a crash. Holds no secrets. */
  address?: SiteAddress;
}

export interface SiteAddress {
  kind: "container" | "compose";
  engine: string;
  name: string;
}

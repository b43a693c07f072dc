import type { Endpoint, Provider } from "./endpoint.ts";

export type Backend = "claude" | Provider;

/** A model that is reached over HTTP. */
export interface ApiModel {
  provider: Provider;
  endpoint: Endpoint;
  name: string;
}

/** From flags, user settings or the environment; never from the repository under review. */
export interface ModelSettings {
  backend: Backend;
  model?: string;
  url?: string;
  workers: number;
}

export interface ModelUsage {
  calls: number;
  cachedCalls: number;
  inputTokens: number;
  outputTokens: number;
  costUsd: number | null;
}

export interface Question<T> {
  system: string;
  user: string;
  /** Throws, with the reason, on a reply that is not valid. Only valid replies are cached. */
  parse(reply: string): T;
  /** A JSON schema of a valid reply, for servers that can hold the model to it. */
  schema?: object;
  /** Joins the cache key, so that a repeat is asked afresh. */
  repeat?: number;
}

export type Answer<T> = { value: T } | { failure: string; rawReply?: string };

/** A language model behind one queue, with retries and the reply cache. */
export interface Model {
  name: string;
  /** Differs between models of one name on different servers. */
  id: string;
  /** Rejects only when the whole job must stop: cancelled, or a bad login. */
  ask<T>(question: Question<T>, signal: AbortSignal): Promise<Answer<T>>;
  usage(): ModelUsage;
}

export interface OpenedModel {
  model: Model;
  /** Where prompts are sent. */
  host: string;
}

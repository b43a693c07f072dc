import { totalmem } from "node:os";
import { UserError } from "../platform/errors.ts";
import { DEFAULT_MODELS } from "../spec/defaults.ts";
import { nameOption } from "../spec/naming.ts";
import { claudeSetup } from "./claude-setup.ts";
import { type Endpoint, findEndpoint, lacksKey } from "./endpoint.ts";
import { createModel } from "./model.ts";
import type { Transport } from "./transport.ts";
import type { ApiModel, Backend, Model, ModelSettings } from "./types.ts";

const KEY_VARIABLE = "CAPTION_REVIEW_JUDGE_KEY";
const CLAUDE_PROCESS_BYTES = 150 * 1024 * 1024;

/** Every call is a process, and together they may take half the memory. */
function claudeWorkers(wanted: number): number {
  const memory = Math.min(totalmem(), process.constrainedMemory() || Number.POSITIVE_INFINITY);
  return Math.max(1, Math.min(wanted, Math.floor(memory / 2 / CLAUDE_PROCESS_BYTES)));
}

export function judgeEndpoint(backend: Backend, url: string | undefined): Endpoint {
  const ownKey = { value: process.env[KEY_VARIABLE], source: KEY_VARIABLE };
  return findEndpoint(backend === "openai" ? "openai" : "anthropic", url, ownKey);
}

export async function connectApi({ provider, endpoint, name }: ApiModel): Promise<Transport> {
  if (provider === "openai") return (await import("./openai.ts")).openAiTransport(endpoint, name);
  return (await import("./anthropic.ts")).anthropicTransport(endpoint, name);
}

/** Checks the settings at once, so that a missing key shows before a long capture. Sends nothing yet. */
export function openModel({ backend, model, url, workers }: ModelSettings): { model: Model; host: string } {
  const name = model || DEFAULT_MODELS[backend];
  const endpoint = judgeEndpoint(backend, url);
  if (backend === "claude") {
    const setup = claudeSetup(url ? endpoint : null);
    const connect = async (): Promise<Transport> => (await import("./claude-cli.ts")).claudeTransport(setup, name);
    return {
      model: createModel({ name, origin: setup.host, workers: claudeWorkers(workers), connect }),
      host: setup.host,
    };
  }
  const { host } = new URL(endpoint.url);
  if (lacksKey(endpoint)) {
    throw new UserError(
      `The ${backend} judge has no API key.`,
      `Set ${endpoint.keySource}, or choose another ${nameOption("judge")}.`,
    );
  }
  const connect = (): Promise<Transport> => connectApi({ provider: backend, endpoint, name });
  return { model: createModel({ name, origin: endpoint.url, workers, connect }), host };
}

import { totalmem } from "node:os";
import { UserError } from "../platform/errors.ts";
import { DEFAULT_MODELS } from "../spec/defaults.ts";
import { nameOption } from "../spec/naming.ts";
import { claudeSetup } from "./claude-setup.ts";
import { type Endpoint, findEndpoint, lacksKey } from "./endpoint.ts";
import { createModel } from "./model.ts";
import type { ListedModel } from "./model-list.ts";
import type { Transport } from "./transport.ts";
import type { ApiModel, Backend, ModelSettings, OpenedModel } from "./types.ts";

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

/** What shows that other weights stand behind a name. Empty where the server tells no more than the name. */
function weightsOf({ id, root, meta }: ListedModel, name: string): (string | number)[] {
  return [id, root, meta?.n_params, meta?.size].flatMap((mark) => (mark && mark !== name ? mark : []));
}

/** Checks the settings at once, so that a missing key shows before a long capture. Sends no prompt yet. */
export async function openModel({ backend, model, url, workers }: ModelSettings): Promise<OpenedModel> {
  const endpoint = judgeEndpoint(backend, url);
  const isOwnServer = backend === "openai" && url;
  const served = isOwnServer ? await (await import("./model-list.ts")).servedModel(endpoint, model) : undefined;
  const name = model || served?.id || DEFAULT_MODELS[backend];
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
  const origin = [endpoint.url, ...(served ? weightsOf(served, name) : [])].join(" ");
  return { model: createModel({ name, origin, workers, connect }), host };
}

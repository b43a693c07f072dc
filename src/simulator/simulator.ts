import { once, setMaxListeners } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { createLog } from "./log.ts";
import { handleRequest } from "./routes.ts";
import { type Environment, readSettings } from "./settings.ts";
import { startUp } from "./start-up.ts";
import type { ServerState } from "./state.ts";

export interface SimulatorOptions {
  /** By default, a free port on loopback. */
  port?: number;
  host?: string;
  /** Takes the log as it is written; `log()` then stays empty. */
  onLog?(text: string): void;
}

export interface Simulator extends Pick<ServerState, "assets" | "requests"> {
  /** Without `/v1`. */
  url: string;
  /** False when the start failed or was stopped. */
  ready: Promise<boolean>;
  /** Null while it runs. */
  exitCode(): number | null;
  log(): string;
  stop(): Promise<void>;
}

const TERMINATED = 143;

/** A stand-in RT-VLM, configured like the real one by `env`. It drops connections until it is `ready`. */
export async function startSimulator(env: Environment = {}, options: SimulatorOptions = {}): Promise<Simulator> {
  const settings = readSettings(env);
  const ended = new AbortController();
  setMaxListeners(0, ended.signal);
  let [text, listening] = ["", false];
  let exitCode: number | null = null;
  const keep = (more: string): void => {
    text += more;
  };
  const state: ServerState = {
    settings,
    log: createLog(settings, options.onLog ?? keep),
    signal: ended.signal,
    assets: new Map(),
    requests: [],
    cachedPrefixes: new Set(),
    busyUntil: 0,
    startedAt: Math.floor(Date.now() / 1000),
    backendDied: false,
  };
  const server = createServer((request, response) => handleRequest(state, request, response));
  server.on("connection", (socket) => listening || socket.resetAndDestroy());
  await once(server.listen(options.port ?? 0, options.host ?? "127.0.0.1"), "listening");

  const exit = async (code: number): Promise<void> => {
    exitCode ??= code;
    ended.abort();
    server.closeAllConnections();
    await new Promise((closed) => server.close(closed));
  };
  const ready = startUp(settings, state.log, ended.signal).then(
    async (failure) => {
      listening = failure === null;
      if (failure !== null) await exit(failure);
      return listening;
    },
    () => false,
  );
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    ready,
    assets: state.assets,
    requests: state.requests,
    exitCode: () => exitCode,
    log: () => text,
    stop: () => exit(TERMINATED),
  };
}

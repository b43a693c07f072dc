import { hash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { Agent } from "node:https";
import { homedir } from "node:os";
import { join } from "node:path";
import Docker from "dockerode";
import * as z from "zod";
import { describeError, errorCode, UserError } from "../../platform/errors.ts";
import { readJson } from "../../platform/files.ts";
import { nameOption } from "../../spec/naming.ts";
import { sshAgent } from "./ssh-agent.ts";

export interface Engine {
  docker: Docker;
  /** A context's name or a host URL: what `connectEngine` takes to find this engine again. */
  name: string;
  /** Whether its ports and mounted folders can be this machine's. */
  local: boolean;
  /** Points the docker CLI and Compose at the same engine. */
  cliEnv: Record<string, string | undefined>;
}

const DEFAULT_HOST = process.platform === "win32" ? "npipe:////./pipe/docker_engine" : "unix:///var/run/docker.sock";
const PING_MS = 45_000;

function configPath(...parts: string[]): string {
  return join(process.env.DOCKER_CONFIG || join(homedir(), ".docker"), ...parts);
}

/** In the docker CLI's order: DOCKER_HOST, DOCKER_CONTEXT, then the context in use. */
function currentEngineName(): string {
  const { DOCKER_HOST, DOCKER_CONTEXT } = process.env;
  if (DOCKER_HOST) return DOCKER_HOST.includes("://") ? DOCKER_HOST : `tcp://${DOCKER_HOST}`;
  const file = configPath("config.json");
  const config = existsSync(file) ? readJson(file, z.object({ currentContext: z.string().optional() })) : {};
  const context = DOCKER_CONTEXT || config.currentContext || "default";
  return context === "default" ? DEFAULT_HOST : context;
}

interface Endpoint {
  host: string;
  certificates: string | null;
  /** TLS without checking the engine's certificate. */
  skipVerify?: boolean;
}

function findEndpoint(name: string): Endpoint {
  if (name.includes("://")) {
    const { DOCKER_CERT_PATH, DOCKER_TLS_VERIFY } = process.env;
    return { host: name, certificates: DOCKER_TLS_VERIFY ? DOCKER_CERT_PATH || configPath() : null };
  }
  const folder = hash("sha256", name);
  const file = configPath("contexts", "meta", folder, "meta.json");
  if (!existsSync(file)) {
    throw new UserError(`There is no Docker context named ${name}.`, 'Choose one that "docker context ls" lists.');
  }
  const docker = z.object({ Host: z.string(), SkipTLSVerify: z.boolean().optional() });
  const { Host, SkipTLSVerify } = readJson(file, z.object({ Endpoints: z.object({ docker }) })).Endpoints.docker;
  const certificates = configPath("contexts", "tls", folder, "docker");
  return { host: Host, certificates: existsSync(certificates) ? certificates : null, skipVerify: SkipTLSVerify };
}

/** Every field is given, because dockerode fills the gaps from DOCKER_HOST. */
function connectionOptions({ host, certificates, skipVerify }: Endpoint): Docker.DockerOptions {
  const plain = { host: undefined, port: undefined, protocol: "http" } as const;
  const socketPath = /^(?:unix|npipe):\/\/(.+)/.exec(host)?.[1];
  if (socketPath) return { ...plain, socketPath };
  const url = new URL(host);
  if (url.protocol === "ssh:") return Object.assign({ ...plain, host: "docker" }, { agent: sshAgent(url) });
  if (!certificates && !skipVerify) return { ...plain, host: url.hostname, port: url.port || 2375 };
  const [ca, cert, key] = ["ca", "cert", "key"]
    .map((name) => certificates && join(certificates, `${name}.pem`))
    .map((path) => (path && existsSync(path) ? readFileSync(path) : undefined));
  const secure = { protocol: "https", host: url.hostname, port: url.port || 2376, ca, cert, key } as const;
  return skipVerify ? Object.assign(secure, { agent: new Agent({ rejectUnauthorized: false }) }) : secure;
}

export async function connectEngine(name: string = currentEngineName()): Promise<Engine> {
  const endpoint = findEndpoint(name);
  const { host } = endpoint;
  try {
    const docker = new Docker(connectionOptions(endpoint));
    await docker.listContainers({ limit: 1, abortSignal: AbortSignal.timeout(PING_MS) });
    const cliEnv = name === host ? { DOCKER_HOST: host } : { DOCKER_HOST: undefined, DOCKER_CONTEXT: name };
    return { docker, name, local: /^(?:unix|npipe):/.test(host), cliEnv };
  } catch (error) {
    throw new UserError(
      `No container engine answers at ${host} (${errorCode(error) ?? describeError(error)}).`,
      errorCode(error) === "EACCES"
        ? "Add your user to the docker group, then log in again."
        : `Start Docker or set DOCKER_HOST, or name running servers with ${nameOption("refUrl")} and ${nameOption("hypUrl")}.`,
    );
  }
}

/** Null in place of the engine's "no such container, volume or network". */
export function orMissing<T>(call: Promise<T>): Promise<T | null> {
  return call.catch((error) => {
    if (error?.statusCode === 404) return null;
    throw error;
  });
}

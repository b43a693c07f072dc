import { once } from "node:events";
import { existsSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { execa } from "execa";
import { findProgram } from "./harness.ts";

/** What .ci/real-models installs. The larger two need its `--bench`. */
export const REAL_MODELS = {
  judge: "SmolLM2-135M-Instruct",
  vision: "SmolVLM-256M-Instruct",
  largerJudge: "SmolLM2-360M-Instruct",
  largerVision: "SmolVLM2-500M-Video-Instruct",
};

const tools = process.env.CAPTION_REVIEW_TOOLS ?? "";
const pathOf = (name: string) => join(tools, "models", `${name}.gguf`);

function serverFor(name: string) {
  const isSmall = name === REAL_MODELS.judge || name === REAL_MODELS.vision;
  return findProgram(join(tools, "llama-server-native")) || (isSmall && findProgram("llama-server")) || undefined;
}

export function hasRealModel(name: string) {
  return Boolean(serverFor(name)) && existsSync(pathOf(name));
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

/** Serves the model with llama.cpp on loopback, on one thread at the lowest priority. */
export async function startRealModel(name: string) {
  const [projector, port] = [pathOf(`mmproj-${name}`), await freePort()];
  const args = [
    ...["--model", pathOf(name), ...(existsSync(projector) ? ["--mmproj", projector] : [])],
    ...`--alias ${name} --threads 1 --parallel 1 --ctx-size 8192 --host 127.0.0.1 --port ${port}`.split(" "),
  ];
  const env = { OMP_NUM_THREADS: "1", MKL_NUM_THREADS: "1" };
  const server = execa("nice", ["-n", "19", serverFor(name)!, ...args], { env, reject: false });
  const url = `http://127.0.0.1:${port}`;
  while (!(await fetch(`${url}/health`).catch(() => null))?.ok) {
    const ended = await Promise.race([server, sleep(100)]);
    if (ended) throw new Error(`llama-server ended: ${ended.stderr.slice(-500)}`);
  }
  return {
    name,
    url: `${url}/v1`,
    async stop() {
      server.kill("SIGKILL");
      await server;
    },
  };
}

import { once } from "node:events";
import { existsSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { execa } from "execa";
import { findProgram } from "./harness.ts";

/** The files that .ci/real-models makes. */
export const REAL_MODELS = {
  judge: { name: "SmolLM2-135M-Instruct", files: { "--model": "judge.gguf" } },
  vision: { name: "SmolVLM-256M-Instruct", files: { "--model": "vision.gguf", "--mmproj": "mmproj-vision.gguf" } },
};
type Kind = keyof typeof REAL_MODELS;

const pathOf = (file: string) => join(process.env.CAPTION_REVIEW_TOOLS ?? "", "models", file);

export function hasRealModel(kind: Kind) {
  return Boolean(findProgram("llama-server")) && Object.values(REAL_MODELS[kind].files).map(pathOf).every(existsSync);
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

/** Serves the model with llama.cpp on loopback, on one thread at the lowest priority. */
export async function startRealModel(kind: Kind) {
  const [{ name, files }, port] = [REAL_MODELS[kind], await freePort()];
  const args = [
    ...Object.entries(files).flatMap(([flag, file]) => [flag, pathOf(file)]),
    ...`--alias ${name} --threads 1 --parallel 1 --ctx-size 8192 --host 127.0.0.1 --port ${port}`.split(" "),
  ];
  const env = { OMP_NUM_THREADS: "1", MKL_NUM_THREADS: "1" };
  const server = execa("nice", ["-n", "19", findProgram("llama-server")!, ...args], { env, reject: false });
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

import assert from "node:assert/strict";
import { poll } from "../../src/capture/poll.ts";
import { findContainer } from "../../src/workers/container/dev-container.ts";
import { connectEngine } from "../../src/workers/docker/engine.ts";
import { listenerEnvironment, listProcesses } from "../../src/workers/docker/processes.ts";
import { repositoryWith } from "../change/repository.ts";
import { FRAMES, folderWithVideos } from "../review/support.ts";
import { IMAGE, SYSTEM_MOUNTS, type TestEngine } from "./engine.ts";

/** Few, since each costs a review on a real engine. Set CAPTION_REVIEW_KILLS=20 for a thorough run. */
export const KILLS = Number(process.env.CAPTION_REVIEW_KILLS ?? 1);

export async function openContainer(engine: TestEngine, name: string) {
  return (await findContainer(await connectEngine(engine.env.DOCKER_HOST), name))!;
}

/** Starts a server as a developer would, with a setting of their own. */
export async function startByHand(engine: TestEngine, name: string) {
  const container = await openContainer(engine, name);
  await container.spawn("cd /workspace && ./start_rtvi_vlm.sh > /tmp/own.log 2>&1", [], { env: { OWN: "a b\nc" } });
  await poll(() => listenerEnvironment(container, 8000), 30);
}

/** The container holds the server that `startByHand` started, once, and nothing of a review's. */
export async function assertAsStartedByHand(engine: TestEngine, name: string) {
  const container = await openContainer(engine, name);
  const env = await poll(() => listenerEnvironment(container, 8000), 30);
  assert.deepEqual([env?.OWN, env?.GST_DEBUG], ["a b\nc", undefined]);
  const processes = await listProcesses(container);
  assert.equal(processes.filter(({ argv }) => argv[0] === "/opt/rtvi/node").length, 1);
  assert.deepEqual(
    processes.filter(({ ours }) => ours),
    [],
  );
  assert.equal(String(await container.run("ls -d /tmp/caption-review*/ 2>/dev/null; true")), "");
}

export const DEPLOYED = "vss-rtvi-vlm";
const variable = (name: string) => `\${${name}:-}`;

/** A repository whose PR lowers the frame count of a Compose service, under a host-side name. */
export function composeRepository(base = "", edit = "RTVI_FRAMES=6\n") {
  const service = {
    image: IMAGE,
    container_name: DEPLOYED,
    entrypoint: ["/opt/rtvi/start_rtvi_vlm.sh"],
    network_mode: "none",
    restart: "unless-stopped",
    volumes: [...SYSTEM_MOUNTS, "models:/models"],
    environment: {
      [FRAMES]: variable("RTVI_FRAMES"),
      MESSAGE_BUS: "kafka",
      SIM_FAULT: variable("FAULT"),
      HF_TOKEN: variable("HF_TOKEN"),
      MODEL_PATH: variable("RTVI_VLM_MODEL_PATH"),
    },
  };
  const compose = JSON.stringify({ services: { "rtvi-vlm": service }, volumes: { models: {} } }, null, 2);
  const files = { "compose.yaml": compose, ".gitignore": "videos\n", ".env": `${base}RTVI_FRAMES=20\n` };
  return folderWithVideos({ dock: 3, gate: 2 }, repositoryWith(files, { ".env": base + edit }));
}

export async function deploy({ docker }: TestEngine) {
  const container = await docker.createContainer({
    name: DEPLOYED,
    Image: IMAGE,
    Entrypoint: ["/opt/rtvi/start_rtvi_vlm.sh"],
    StopTimeout: 0,
    HostConfig: { NetworkMode: "none", Binds: SYSTEM_MOUNTS },
  });
  await container.start();
}

export async function assertOnlyDeployed({ docker }: TestEngine) {
  const containers = await docker.listContainers({ all: true });
  assert.deepEqual(
    containers.map(({ Names, State }) => [Names[0], State]),
    [[`/${DEPLOYED}`, "running"]],
  );
}

import assert from "node:assert/strict";
import { execa } from "execa";
import { readService, SERVICE, throwawayProject } from "../../src/workers/compose/throwaway-project.ts";
import { describeTier, findProgram, scratchFolder } from "../support/harness.ts";

const DEPLOYMENT = `
name: vss
services:
  rtvi-vlm:
    image: vss-rt-vlm
    container_name: vss-rtvi-vlm
    restart: unless-stopped
    runtime: nvidia
    ports: ["8018:8000"]
    networks: {default: {aliases: [vlm]}, models: {}}
    deploy: {replicas: 1, resources: {reservations: {devices: [{capabilities: [gpu], driver: nvidia}]}}}
    environment: {MESSAGE_BUS: kafka, KEPT: "5$$", GONE: "1"}
    volumes: ["/srv/assets:/tmp/assets", "cache:/tmp/huggingface"]
networks: {models: {}}
volumes: {cache: {}}
`;

describeTier("the throw-away Compose file", ["docker-compose"], () => {
  const resolve = async (input: string, ...args: string[]) => {
    const config = [...args, "-f", "-", "config", "--format", "json"];
    return JSON.parse((await execa(findProgram("docker-compose")!, config, { input, cwd: scratchFolder() })).stdout);
  };

  it("keeps the GPU and the model cache, and shares no name, port or upload folder with the deployment", async () => {
    const deployment = readService({ service: "rtvi-vlm", project: await resolve(DEPLOYMENT) });
    const existing = { volumes: new Set(["vss_cache"]), networks: new Set(["vss_models"]) };
    const { file } = throwawayProject(deployment, { MESSAGE_BUS: "", GONE: null, PROMPT: "$HOME" }, existing, "me");
    const { services, networks, volumes } = await resolve(JSON.stringify(file), "-p", "copy");
    const copy = services[SERVICE];
    assert.deepEqual(copy.environment, { MESSAGE_BUS: "", KEPT: "5$$", PROMPT: "$$HOME" });
    assert.deepEqual([copy.container_name, copy.restart, copy.runtime], [undefined, undefined, "nvidia"]);
    assert.equal(copy.deploy.resources.reservations.devices[0].driver, "nvidia");
    assert.deepEqual([copy.ports.length, copy.ports[0].host_ip, copy.ports[0].published], [1, "127.0.0.1", undefined]);
    assert.deepEqual(copy.networks, { default: null, models: null });
    assert.deepEqual(
      [networks.default.name, networks.models.name, networks.models.external],
      ["copy_default", "vss_models", true],
    );
    assert.deepEqual([copy.volumes.length, volumes.cache], [1, { name: "vss_cache", external: true }]);
  });
});

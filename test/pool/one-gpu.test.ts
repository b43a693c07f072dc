import assert from "node:assert/strict";
import { onOneGpu } from "../../src/workers/compose/one-gpu.ts";
import { readService } from "../../src/workers/compose/throwaway-project.ts";
import { namedGpus } from "../../src/workers/docker/hosts.ts";

const pinned = (service: object) => {
  const deployed = readService({ service: "s", project: { services: { s: service } } } as never);
  const [narrowed, env] = onOneGpu(deployed, {}, { id: "2", slot: 1 });
  return { ...narrowed.service, env } as Record<string, unknown>;
};

describe("a Compose service on one GPU", () => {
  it("gets that GPU alone, however it asked for them", () => {
    const reserving = (devices: object[]) => ({ resources: { reservations: { devices } } });
    const one = reserving([{ driver: "nvidia", device_ids: ["2"], capabilities: ["gpu"] }]);
    assert.deepEqual(
      pinned({ deploy: reserving([{ driver: "nvidia", count: -1, capabilities: ["gpu"] }]) }).deploy,
      one,
    );
    const byField = pinned({ gpus: [{ count: -1 }] });
    assert.deepEqual([byField.deploy, byField.gpus], [one, undefined]);
    assert.deepEqual(pinned({ devices: ["/dev/fuse", "nvidia.com/gpu=all"] }).devices, [
      "/dev/fuse",
      "nvidia.com/gpu=2",
    ]);
    assert.deepEqual(pinned({ runtime: "nvidia", network_mode: "host" }).env, {
      NVIDIA_VISIBLE_DEVICES: "2",
      CUDA_VISIBLE_DEVICES: null,
      BACKEND_PORT: "8001",
    });
  });

  it("is named by index or UUID, with any separator", () => {
    assert.deepEqual(namedGpus({ gpus: [" 0, 1;2 ", "GPU-8f6e-11", "1"] }), ["0", "1", "2", "GPU-8f6e-11"]);
    assert.throws(() => namedGpus({ gpus: "0-3" }), /"0-3", which names no GPU/);
  });
});

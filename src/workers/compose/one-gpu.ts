// Narrows a Compose service to one GPU, so that several copies fit on one host.
import { isDeepStrictEqual } from "node:util";
import type { ArmName } from "../../captions/types.ts";
import { serverPort } from "../../capture/settings.ts";
import type { ServerSettings } from "../../capture/target.ts";
import type { ComposeService } from "../../change/types.ts";
import { fieldsOf } from "../../change/yaml-file.ts";
import { type DeployedService, readService } from "./throwaway-project.ts";

export interface Gpu {
  id: string;
  /** Its place among the host's, from 0. */
  slot: number;
}

type Env = ServerSettings["env"];

const isCdiGpu = (device: unknown): boolean => JSON.stringify(device).includes("nvidia.com/gpu=");

/** The three ways in which a service asks the engine for GPUs. With `runtime: nvidia`, a variable does. */
function gpuRequests({ service }: DeployedService): { reserved: unknown; gpus: unknown; cdi: unknown[] } {
  const reserved = fieldsOf(fieldsOf(fieldsOf(service.deploy).resources).reservations).devices;
  return { reserved, gpus: service.gpus, cdi: [service.devices ?? []].flat().filter(isCdiGpu) };
}

export function asksForOtherGpus({ ref, hyp }: Record<ArmName, ComposeService>): boolean {
  return !isDeepStrictEqual(gpuRequests(readService(ref)), gpuRequests(readService(hyp)));
}

export function onOneGpu(deployed: DeployedService, env: Env, gpu?: Gpu): [DeployedService, Env] {
  if (!gpu) return [deployed, env];
  const { gpus: _gpus, ...service } = deployed.service;
  const { reserved, gpus, cdi } = gpuRequests(deployed);
  const resources = fieldsOf(fieldsOf(service.deploy).resources);
  const byName = `nvidia.com/gpu=${gpu.id}`;
  const device = isCdiGpu(reserved ?? "")
    ? { driver: "cdi", device_ids: [byName] }
    : { driver: "nvidia", device_ids: [gpu.id] };
  const reservations = { ...fieldsOf(resources.reservations), devices: [{ ...device, capabilities: ["gpu"] }] };
  const narrowed = {
    ...service,
    ...(Boolean(reserved || gpus) && { deploy: { resources: { ...resources, reservations } } }),
    ...(cdi.length > 0 && { devices: [...[service.devices].flat().filter((other) => !isCdiGpu(other)), byName] }),
  };
  const port = serverPort({ ...service.environment, ...env }) + gpu.slot;
  return [
    { ...deployed, service: narrowed },
    {
      ...env,
      NVIDIA_VISIBLE_DEVICES: gpu.id,
      // It counts the GPUs that the container sees, and there is now only one.
      CUDA_VISIBLE_DEVICES: null,
      ...(service.network_mode && service.network_mode !== "none" && { BACKEND_PORT: String(port) }),
    },
  ];
}

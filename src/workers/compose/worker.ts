import { existsSync, rmSync } from "node:fs";
import * as z from "zod";
import { findCompose } from "../../change/compose-program.ts";
import type { Group } from "../../change/types.ts";
import { UserError } from "../../platform/errors.ts";
import { readJson, writeJson } from "../../platform/files.ts";
import { contentKey } from "../../platform/hash.ts";
import { storePath } from "../../platform/locations.ts";
import { nameOption } from "../../spec/naming.ts";
import type { Spec } from "../../spec/options.ts";
import { connectEngine, type Engine, orMissing } from "../docker/engine.ts";
import { namedGpus, onEachEngine } from "../docker/hosts.ts";
import { poolOf } from "../pool.ts";
import type { Worker, WorkerKind } from "../worker.ts";
import { asksForOtherGpus } from "./one-gpu.ts";
import { type DeployedService, readService } from "./throwaway-project.ts";
import { PROJECT, type Program, removeProject, ThrowawayService } from "./throwaway-service.ts";

function stoppedRecord(engine: Engine): string {
  return storePath("stopped", `${contentKey(engine.name)}.json`);
}

function readStopped(engine: Engine): string[] {
  return existsSync(stoppedRecord(engine)) ? readJson(stoppedRecord(engine), z.array(z.string())) : [];
}

/** Removes the throw-away service and starts the containers that were stopped for it. */
async function restore(engine: Engine): Promise<void> {
  await removeProject(engine);
  for (const id of readStopped(engine)) {
    const container = engine.docker.getContainer(id);
    if ((await orMissing(container.inspect()))?.State.Running === false) await container.start();
  }
  rmSync(stoppedRecord(engine), { force: true });
}

/** The deployed service holds most of the GPU's memory, so no copy fits beside it. */
async function findDeployed({ docker }: Engine, services: DeployedService[]): Promise<{ id: string; name: string }[]> {
  const deployed = (await docker.listContainers()).filter(({ Names, Labels }) =>
    services.some(
      ({ name, service }) =>
        Labels["com.docker.compose.service"] === name || Names.includes(`/${service.container_name}`),
    ),
  );
  return deployed.map(({ Id, Names }) => ({ id: Id, name: Names[0]?.slice(1) ?? Id }));
}

function cannotStart(problem: string): UserError {
  return new UserError(
    `No Compose service can be started. ${problem}`,
    `Fix that, or choose another ${nameOption("target")}.`,
  );
}

const ASKS_FOR_GPUS = /\b(?:devices|device_ids|gpus|deploy)\b/;

/** One copy at a time, on the GPUs that the service asks for. */
async function wholeEngine(
  engine: Engine,
  place: string,
  spec: Spec,
  groups: Group[],
  program: Program,
): Promise<Worker> {
  const services = groups.flatMap(({ compose }) =>
    "ref" in compose ? [compose.ref, compose.hyp].map(readService) : [],
  );
  const deployed = spec.keepDeployed ? [] : await findDeployed(engine, services);
  const names = [...new Set(services.map(({ name }) => name))].join(" and ");
  return {
    description: `a throw-away copy of Compose service ${names}${place}, with the message bus off`,
    target: new ThrowawayService(engine, program),
    locks: [`compose at ${engine.name}`],
    unsafe: deployed.map(
      ({ name }) =>
        `Container ${name}${place} is running; it is stopped to free the GPU, and started again afterwards.`,
    ),
    address: { kind: "compose", engine: engine.name, name: PROJECT },
    mayRunWorkingTree: true,
    refuses: ({ compose }) => ("problem" in compose ? cannotStart(compose.problem) : null),
    serviceStatus: ({ name }, { clusterOnly }) =>
      clusterOnly.includes(name)
        ? { status: "not applied", evidence: `Only a cluster can apply it: see ${nameOption("target", "kubernetes")}.` }
        : { status: "applied", evidence: "Each arm runs its own Compose service." },
    async acquire() {
      await removeProject(engine);
      writeJson(stoppedRecord(engine), [...new Set([...readStopped(engine), ...deployed.map(({ id }) => id)])]);
      for (const { id } of deployed) {
        const container = engine.docker.getContainer(id);
        if ((await orMissing(container.inspect()))?.State.Running) await container.stop();
      }
    },
    release: () => restore(engine),
  };
}

/** The engine is held, and its deployed service stopped, once for all its GPUs. */
function onGpu(host: Worker, target: ThrowawayService, description: string): Worker {
  const { unsafe, mayRunWorkingTree, refuses } = host;
  return {
    ...{ host, target, description, locks: [], unsafe, mayRunWorkingTree, refuses },
    serviceStatus: (setting, group) =>
      ASKS_FOR_GPUS.test(setting.name) && "ref" in group.compose && asksForOtherGpus(group.compose)
        ? { status: "not applied", evidence: `Both arms run on the GPU that ${nameOption("gpus")} names.` }
        : (host.serviceStatus?.(setting, group) ?? null),
  };
}

export const open: WorkerKind["open"] = async (spec, groups) => {
  const [gpus, finding] = [namedGpus(spec), findCompose()];
  const members = await onEachEngine(spec, async (engine, place) => {
    const program = (await finding) ?? ["docker", "compose"];
    const host = await wholeEngine(engine, place, spec, groups, program);
    const pinned = gpus.map((id, slot) =>
      onGpu(host, new ThrowawayService(engine, program, { id, slot }), `a Compose copy on GPU ${id}${place}`),
    );
    return gpus.length > 0 ? pinned : [host];
  });
  return poolOf(members, `${members.length} throw-away copies of the Compose service, with the message bus off`);
};

export const recover: WorkerKind["recover"] = async ({ engine }) => restore(await connectEngine(engine));

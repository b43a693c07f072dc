import { existsSync, rmSync } from "node:fs";
import * as z from "zod";
import { findCompose } from "../../change/compose-program.ts";
import { UserError } from "../../platform/errors.ts";
import { readJson, writeJson } from "../../platform/files.ts";
import { contentKey } from "../../platform/hash.ts";
import { storePath } from "../../platform/locations.ts";
import { nameOption } from "../../spec/naming.ts";
import { connectEngine, type Engine, orMissing } from "../docker/engine.ts";
import type { WorkerKind } from "../worker.ts";
import { type DeployedService, readService } from "./throwaway-project.ts";
import { PROJECT, removeProject, ThrowawayService } from "./throwaway-service.ts";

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

export const open: WorkerKind["open"] = async (spec, groups) => {
  const [engine, program] = await Promise.all([connectEngine(), findCompose()]);
  const services = groups.flatMap(({ compose }) =>
    "ref" in compose ? [compose.ref, compose.hyp].map(readService) : [],
  );
  const deployed = spec.keepDeployed ? [] : await findDeployed(engine, services);
  const names = [...new Set(services.map(({ name }) => name))].join(" and ");
  return {
    description: `a throw-away copy of Compose service ${names}, with the message bus off`,
    target: new ThrowawayService(engine, program ?? ["docker", "compose"]),
    locks: [`compose at ${engine.name}`],
    unsafe: deployed.map(
      ({ name }) => `Container ${name} is running; it is stopped to free the GPU, and started again afterwards.`,
    ),
    address: { kind: "compose", engine: engine.name, name: PROJECT },
    mayRunWorkingTree: true,
    refuses: ({ compose }) => ("problem" in compose ? cannotStart(compose.problem) : null),
    serviceStatus: ({ name }, { clusterOnly }) =>
      clusterOnly.includes(name)
        ? { status: "not applied", evidence: "Only a cluster can apply it." }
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
};

export const recover: WorkerKind["recover"] = async ({ engine }) => restore(await connectEngine(engine));

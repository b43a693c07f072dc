import { readAtCommit } from "../../change/git.ts";
import type { Group } from "../../change/types.ts";
import { UserError } from "../../platform/errors.ts";
import { nameOption } from "../../spec/naming.ts";
import { connectEngine } from "../docker/engine.ts";
import { namedGpus, onEachEngine } from "../docker/hosts.ts";
import { poolOf, unavailable } from "../pool.ts";
import type { WorkerKind } from "../worker.ts";
import type { ChangedSource } from "./base-source.ts";
import { devContainerWorker, findContainer, recoverContainer } from "./dev-container.ts";
import { containerName } from "./name.ts";

function changedSource({ summary: { repository, baseCommit }, serverFiles: files }: Group): ChangedSource | null {
  if (!repository || !baseCommit || files.length === 0) return null;
  return { repository, files, readBase: (file) => readAtCommit(repository, baseCommit, file) };
}

export const open: WorkerKind["open"] = async (spec, [first]) => {
  if (namedGpus(spec).length > 0) {
    const cause = `A development container runs one server, so it cannot take ${nameOption("gpus")}.`;
    return new UserError(cause, "Use Compose, which runs a copy of the service on each GPU.");
  }
  const missing = new UserError(
    `There is no container named ${containerName(spec)}.`,
    `Name your RT-VLM development container with ${nameOption("rtviContainer")}, or running servers with ${nameOption("refUrl")} and ${nameOption("hypUrl")}.`,
  );
  const members = await onEachEngine(spec, async (engine, place) => {
    const container = await findContainer(engine, containerName(spec));
    if (!container) return [unavailable(engine.name, missing)];
    const found = await devContainerWorker(
      container,
      spec.vssRepoDir ?? "/workspace",
      first ? changedSource(first) : null,
    );
    return [{ ...found, description: found.description + place }];
  });
  if (
    !spec.rtviContainer &&
    members.every(({ problem }) => problem) &&
    members.some(({ problem }) => problem === missing)
  )
    return missing;
  const worker = poolOf(members, `the development containers of ${members.length} hosts`);
  const needsCompose = ({ summary, compose }: Group): boolean =>
    !spec.target && "ref" in compose && summary.settings.some(({ kind }) => kind === "service");
  const refusal = new UserError("A development container keeps its image and mounts.", "Use Compose.");
  return { ...worker, refuses: (group) => (needsCompose(group) ? refusal : null) };
};

export const recover: WorkerKind["recover"] = async ({ engine, name }) =>
  recoverContainer(await connectEngine(engine), name);

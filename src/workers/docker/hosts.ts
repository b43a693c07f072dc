// The engines and GPUs that a pool on Docker is made of.
import { UserError } from "../../platform/errors.ts";
import { nameOption } from "../../spec/naming.ts";
import type { Spec } from "../../spec/options.ts";
import { each } from "../../spec/values.ts";
import { unavailable } from "../pool.ts";
import type { Worker } from "../worker.ts";
import { connectEngine, type Engine } from "./engine.ts";

const GPU = /^(?:\d{1,3}(?::\d{1,2})?|(?:GPU|MIG)-[\da-f-]+)$/i;

/** Indexes or UUIDs, as `nvidia-smi -L` lists them. */
export function namedGpus({ gpus }: Spec): string[] {
  const ids = each(gpus).flatMap((list) => list.split(/[\s,;]+/).filter(Boolean));
  const wrong = ids.find((id) => !GPU.test(id));
  if (wrong === undefined) return [...new Set(ids)];
  throw new UserError(
    `${nameOption("gpus")} has "${wrong}", which names no GPU.`,
    'Give the indexes or UUIDs that "nvidia-smi -L" lists, such as 0,1.',
  );
}

/** Two members on one engine would remove each other's servers. */
async function refuseTwice(engines: Engine[]): Promise<void> {
  const infos = await Promise.all(engines.map(({ docker }) => docker.info()));
  const ids = infos.map(({ ID, Name, DockerRootDir }) => `${ID} ${Name} ${DockerRootDir}`);
  const again = ids.findIndex((id, at) => ids.indexOf(id) < at);
  if (again < 0) return;
  const first = engines[ids.indexOf(ids[again] ?? "")];
  throw new UserError(`${first?.name} and ${engines[again]?.name} are the same engine.`, "Name each engine once.");
}

/**
 * The members on every named engine, or on the one that the docker CLI would use. Among several, an engine on which
 * `open` fails gives a member that is unavailable. `place` tells the engines apart in a description.
 */
export async function onEachEngine(
  spec: Spec,
  open: (engine: Engine, place: string) => Promise<Worker[]>,
): Promise<Worker[]> {
  const names = [...new Set(each(spec.dockerHost))];
  if (names.length <= 1) return open(await connectEngine(names[0]), names[0] ? ` at ${names[0]}` : "");
  const connecting = names.map((name) => connectEngine(name));
  await refuseTwice((await Promise.allSettled(connecting)).flatMap((one) => ("value" in one ? one.value : [])));
  const members = connecting.map((engine, at) =>
    engine
      .then((connected) => open(connected, ` at ${names[at]}`))
      .catch((error) => (error instanceof UserError ? [unavailable(`${names[at]}`, error)] : Promise.reject(error))),
  );
  return (await Promise.all(members)).flat();
}

import { ARMS } from "../../captions/types.ts";
import type { Group } from "../../change/types.ts";
import { fieldsOf } from "../../change/yaml-file.ts";
import { type Check, check, type Finding, pass, skip, warn } from "../../platform/findings.ts";
import { nameOption } from "../../spec/naming.ts";
import type { Spec } from "../../spec/options.ts";
import { findContainer } from "../../workers/container/dev-container.ts";
import { containerName } from "../../workers/container/name.ts";
import { connectEngine, type Engine } from "../../workers/docker/engine.ts";
import { WORKER_KINDS, workerFor } from "../../workers/kinds.ts";
import { checkFree } from "../../workers/lease.ts";
import { runsOnSimulator } from "../../workers/simulator/worker.ts";
import type { Worker } from "../../workers/worker.ts";
import {
  checkContainerGpu,
  checkEngineGpu,
  checkImage,
  checkModel,
  checkRunningServers,
  checkSelector,
} from "./server-checks.ts";

const NAMES = ["engine", "container", "GPU", "model", "selector"] as const;
type Finders = Partial<Record<(typeof NAMES)[number], () => Finding | Promise<Finding>>>;

function runChecks(finders: Finders, otherwise: Finding): Promise<Check[]> {
  return Promise.all(NAMES.map((name) => check(name, finders[name] ?? (() => otherwise))));
}

async function onWorker(engine: Engine, worker: Worker, group: Group, options: Spec): Promise<Finders> {
  const container = worker.address?.kind === "container" ? await findContainer(engine, containerName(options)) : null;
  const service = "hyp" in group.compose ? group.compose.hyp.project.services[group.compose.hyp.service] : {};
  const serviceEnv = Object.entries(fieldsOf(service?.environment)).map(([name, value]) => [name, String(value ?? "")]);
  const env = { ...(container?.env ?? Object.fromEntries(serviceEnv)), ...group.arms.hyp.env };
  const needsSelector = ARMS.some((arm) => group.arms[arm].env.CHOOSE_FSELECT === "true");
  return {
    container() {
      checkFree(worker);
      if (worker.unsafe.length > 0) return warn(worker.unsafe.join(" "), "A review asks before it does so.");
      return checkImage(engine, container ? "" : String(service?.image ?? ""), worker.description);
    },
    GPU: () => (container ? checkContainerGpu(container) : checkEngineGpu(engine)),
    model: () => checkModel(env, container),
    ...(container && { selector: () => checkSelector(container, needsSelector) }),
  };
}

/** The engine, container, GPU, model and selector plugin of the place where a review would run. Changes nothing. */
export async function checkWorker(group: Group, options: Spec, signal: AbortSignal): Promise<Check[]> {
  const kind = options.target && (await WORKER_KINDS[options.target]?.());
  if (kind?.examine) return kind.examine(options, group, signal);
  if (options.refUrl || options.hypUrl) {
    const model = async (): Promise<Finding> => {
      const { vision, description } = await workerFor(options, group);
      return vision
        ? pass(`${description}.`)
        : checkRunningServers({ REF: options.refUrl, HYP: options.hypUrl }, signal);
    };
    return runChecks({ model }, skip("The servers are reached by URL."));
  }
  if (runsOnSimulator(options, group)) return runChecks({}, skip("The demo repository runs on the simulator."));

  const connecting = connectEngine();
  const engineFinder = async (): Promise<Finding> => {
    const { docker, name } = await connecting;
    return pass(`Version ${(await docker.version()).Version} at ${name}.`);
  };
  const engine = await connecting.catch(() => null);
  if (!engine) return runChecks({ engine: engineFinder }, skip("Needs an engine."));
  try {
    const finders = await onWorker(engine, await workerFor(options, group), group, options);
    return runChecks(
      { engine: engineFinder, ...finders },
      skip("Shows only once a server starts.", `Run doctor with ${nameOption("deep")}.`),
    );
  } catch (error) {
    return runChecks({ engine: engineFinder, container: () => Promise.reject(error) }, skip("Needs a container."));
  }
}

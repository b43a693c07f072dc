import { ARMS } from "../../captions/types.ts";
import type { Group } from "../../change/types.ts";
import { fieldsOf } from "../../change/yaml-file.ts";
import { type Check, check, type Finding, fail, pass, skip, warn } from "../../platform/findings.ts";
import { nameOption } from "../../spec/naming.ts";
import type { Spec } from "../../spec/options.ts";
import { each } from "../../spec/values.ts";
import { findContainer } from "../../workers/container/dev-container.ts";
import { containerName } from "../../workers/container/name.ts";
import { connectEngine, type Engine } from "../../workers/docker/engine.ts";
import { WORKER_KINDS, workerFor } from "../../workers/kinds.ts";
import { checkFree } from "../../workers/lease.ts";
import { runsOnSimulator } from "../../workers/simulator/worker.ts";
import { type UrlPair, urlPairs } from "../../workers/urls/pairs.ts";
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
  if (options.refUrl || options.hypUrl) return checkUrls(group, options, signal);
  if (runsOnSimulator(options, group)) return runChecks({}, skip("The demo repository runs on the simulator."));
  const hosts = each(options.dockerHost);
  const onHost = async (dockerHost: string): Promise<Check[]> =>
    (await checkEngine(group, { ...options, dockerHost })).map((one) => ({
      ...one,
      name: `${one.name} (${dockerHost})`,
    }));
  const checks = hosts.length > 1 ? (await Promise.all(hosts.map(onHost))).flat() : await checkEngine(group, options);
  return hosts.length > 1 || options.gpus ? [...checks, ...(await checkMembers(group, options))] : checks;
}

/** Each member of the pool, where there is one. `look` asks one that the plan finds nothing wrong with. */
async function checkMembers(group: Group, options: Spec, look?: (at: number) => Promise<unknown>): Promise<Check[]> {
  const pool = await workerFor(options, group).catch((error) => check("workers", () => Promise.reject(error)));
  if ("status" in pool) return [pool];
  const checks = (pool.members ?? []).map((member, at) =>
    check(`worker ${at + 1}`, async () => {
      if (member.problem) throw member.problem;
      checkFree(member);
      if (!member.vision) await look?.(at);
      return pass(`${member.description}.`);
    }),
  );
  return Promise.all(checks);
}

async function checkUrls(group: Group, options: Spec, signal: AbortSignal): Promise<Check[]> {
  const reached = skip("The servers are reached by URL.");
  const ask = ({ ref, hyp }: UrlPair = {}): Promise<Finding> => checkRunningServers({ REF: ref, HYP: hyp }, signal);
  const model = async (): Promise<Finding> => {
    const { vision, description } = await workerFor(options, group);
    if (vision) return pass(`${description}.`);
    const answers = await Promise.allSettled(urlPairs(options).map(ask));
    const found = answers.flatMap((answer) => ("value" in answer ? answer.value : []));
    const details = [...new Set(found.map(({ detail }) => detail))];
    if (details.length > 1)
      return fail(
        `The workers differ. ${details.join(" ")}`,
        "Give every server of an arm the same image and settings.",
      );
    return found[0] ?? Promise.reject((answers[0] as PromiseRejectedResult).reason);
  };
  const isPool = each(options.refUrl).length > 1 && each(options.refUrl).length === each(options.hypUrl).length;
  const members = isPool ? checkMembers(group, options, (at) => ask(urlPairs(options)[at])) : [];
  return (await Promise.all([runChecks({ model }, reached), members])).flat();
}

async function checkEngine(group: Group, options: Spec): Promise<Check[]> {
  const connecting = connectEngine(each(options.dockerHost)[0]);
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
      skip("Shows only once a server starts.", `Check it with ${nameOption("deep")}.`),
    );
  } catch (error) {
    return runChecks({ engine: engineFinder, container: () => Promise.reject(error) }, skip("Needs a container."));
  }
}

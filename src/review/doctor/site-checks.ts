import { ARMS } from "../../captions/types.ts";
import { connectEngine, type Engine } from "../../capture/docker/engine.ts";
import type { Site } from "../../capture/target.ts";
import { findContainer } from "../../capture/targets/dev-container.ts";
import type { Change } from "../../change/types.ts";
import { fieldsOf } from "../../change/yaml-file.ts";
import { checkFree } from "../borrow.ts";
import { isDemoRepository } from "../demo/repository.ts";
import type { ReviewOptions } from "../options.ts";
import { chooseSite, containerName, usesUrls } from "../site.ts";
import { type Check, check, type Finding, pass, skip, warn } from "./check.ts";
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

async function onSite(engine: Engine, site: Site, change: Change, options: ReviewOptions): Promise<Finders> {
  const container = site.kind === "container" ? await findContainer(engine, containerName(options)) : null;
  const service = "hyp" in change.compose ? change.compose.hyp.project.services[change.compose.hyp.service] : {};
  const serviceEnv = Object.entries(fieldsOf(service?.environment)).map(([name, value]) => [name, String(value ?? "")]);
  const env = { ...(container?.env ?? Object.fromEntries(serviceEnv)), ...change.arms.hyp.env };
  const needsSelector = ARMS.some((arm) => change.arms[arm].env.CHOOSE_FSELECT === "true");
  return {
    container() {
      checkFree(site);
      if (site.unsafe.length > 0) return warn(site.unsafe.join(" "), "A review asks before it does so.");
      return checkImage(engine, container ? "" : String(service?.image ?? ""), site.description);
    },
    GPU: () => (container ? checkContainerGpu(container) : checkEngineGpu(engine)),
    model: () => checkModel(env, container),
    ...(container && { selector: () => checkSelector(container, needsSelector) }),
  };
}

/** The engine, container, GPU, model and selector plugin of the place where a review would run. Changes nothing. */
export async function checkSite(change: Change, options: ReviewOptions, signal: AbortSignal): Promise<Check[]> {
  if (usesUrls(options)) {
    const model = (): Promise<Finding> => checkRunningServers({ REF: options.refUrl, HYP: options.hypUrl }, signal);
    return runChecks({ model }, skip("The servers are reached by URL."));
  }
  if (!options.target && isDemoRepository(change.summary.repository))
    return runChecks({}, skip("The demo repository runs on the simulator."));

  const connecting = connectEngine();
  const engineFinder = async (): Promise<Finding> => {
    const { docker, name } = await connecting;
    return pass(`Version ${(await docker.version()).Version} at ${name}.`);
  };
  const engine = await connecting.catch(() => null);
  if (!engine) return runChecks({ engine: engineFinder }, skip("Needs an engine."));
  try {
    const finders = await onSite(engine, await chooseSite(options, change), change, options);
    return runChecks(
      { engine: engineFinder, ...finders },
      skip("Shows only once a server starts.", "Run doctor with --deep."),
    );
  } catch (error) {
    return runChecks({ engine: engineFinder, container: () => Promise.reject(error) }, skip("Needs a container."));
  }
}

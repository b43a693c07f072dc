import { join } from "node:path";
import { perform } from "../../src/core/lifecycle.ts";
import { prepareExplanation } from "../../src/explain/job.ts";
import { prepareTuning } from "../../src/tune/job.ts";
import { repositoryWith } from "../change/repository.ts";
import {
  folderWithVideos,
  onSimulator,
  type ReviewOptions,
  recordingJob,
  review,
  SimulatorTarget,
} from "../review/support.ts";

export const ENV_FILE = "deploy/rtvi-vlm.env";
/** A chunk's change in the score then has a deviation of about 0.1, as on real captions. */
export const NOISY = { SIM_NOISE: "0.03", SIM_INCIDENT_RECALL: "0.7" };

export const envOf = (settings) =>
  Object.entries(settings)
    .map(([name, value]) => `${name}=${value}\n`)
    .join("");

/** A repository whose working tree changes these settings, with scenes of so many chunks. */
export function pullRequest(base, edits, scenes, files = {}) {
  const cwd = repositoryWith(
    { [ENV_FILE]: envOf(base), ".gitignore": "videos\nresults\n", ...files },
    { [ENV_FILE]: envOf({ ...base, ...edits }) },
  );
  return folderWithVideos(scenes, cwd);
}

/** `extra` gives a server more variables, from those that it is started with. */
export function simulators(own = {}, extra = (_env): Record<string, string> => ({})) {
  const target = new SimulatorTarget(() => own);
  const { start } = target;
  return Object.assign(target, {
    start: (settings, signal) => start({ ...settings, env: { ...settings.env, ...extra(settings.env) } }, signal),
  });
}

export function reviewed(cwd, target, options: ReviewOptions = {}) {
  return review({ cwd, target, set: [], ...options });
}

const inRepository = (options: ReviewOptions) =>
  onSimulator({ judge: "offline", resultsRoot: join(options.cwd!, "results"), ...options });

export async function explain(options: ReviewOptions, job = recordingJob()) {
  return (await perform(prepareExplanation, inRepository(options), job)).result!;
}

export async function tune(options: ReviewOptions, job = recordingJob()) {
  return (await perform(prepareTuning, inRepository(options), job)).result!;
}

import { UserError } from "../platform/errors.ts";
import { once } from "../platform/once.ts";
import { captionFile, hasGroundTruth, readStoredCaptions } from "../results/captures.ts";
import type { RunFolder } from "../results/layout.ts";
import { readManifest } from "../results/manifest.ts";
import { DEFAULT_FRAMES } from "../spec/defaults.ts";
import { nameOption } from "../spec/naming.ts";
import { each } from "../spec/values.ts";
import type { TruthRequest } from "./request.ts";
import { type StoredTruth, TruthStore } from "./store.ts";
import { isSimulated, type TruthOptions, type TruthScene } from "./types.ts";

export type FoundTruth = StoredTruth & { from: "this run" | "another run" | "the store" };

export interface TruthSearch {
  request: TruthRequest;
  /** The run being continued, and the one that `GT_SRC` names. */
  run: RunFolder | null;
  source: RunFolder | null;
}

function readFromRun(run: RunFolder | null, scene: TruthScene): StoredTruth | null {
  const folder = run?.scene(scene.name);
  const path = folder && hasGroundTruth(folder) && captionFile(folder, "gt");
  if (!run || !folder || !path) return null;
  const manifest = readManifest(run);
  const madeFrom = manifest?.scenes.find(({ name }) => name === scene.name)?.videoHash;
  if (madeFrom && madeFrom !== scene.videoHash) {
    const cause = `Run ${run.name} holds ground truth for ${scene.name}, but of other footage than ${scene.video}.`;
    throw new UserError(cause, `Put the earlier video back, or start a new run without ${nameOption("gtSrc")}.`);
  }
  const { chunks, record } = readStoredCaptions(folder, path);
  const unknown = { plannedChunks: chunks.length, seconds: null, model: "", maxTokens: null, warnings: [] };
  return {
    simulated: manifest?.simulated ?? false,
    capture: { ...unknown, sampling: "unknown", ...record, chunks, log: null },
  };
}

/** The newest that is as good as what was asked for. What the simulator made up is the last resort. */
function readFromStore(store: TruthStore, model: string | null, options: TruthOptions): StoredTruth | null {
  if (options.refreshGt) return null;
  const stored = store
    .readAll()
    .filter(({ capture }) => capture.model === (model ?? capture.model))
    .filter(({ frames = DEFAULT_FRAMES }) => frames >= (options.gtFrames ?? 0));
  const [real, simulated] = [false, true].map((wanted) => stored.find((truth) => truth.simulated === wanted));
  if (isSimulated(options)) return simulated ?? null;
  return real ?? (options.gtEndpoint ? null : simulated) ?? null;
}

/** Null where any model's ground truth will do: none is named, or its server has been shut down since. */
async function namedModel(options: TruthOptions): Promise<string | null> {
  const { gtUrl, gtModel, gtEndpoint } = options;
  if (gtUrl) {
    const { RtvlmClient } = await import("../capture/client.ts");
    const served = each(gtUrl).map(async (url) => (await new RtvlmClient(url).model()).id);
    return Promise.any(served).catch(() => null);
  }
  if (gtModel || !gtEndpoint) return gtModel || null;
  return (await import("./vision-model.ts")).onlyModelAt(options);
}

/** Finds a scene's existing ground truth, and says where it is. */
export function truthFinder(
  search: TruthSearch,
  options: TruthOptions,
): (scene: TruthScene) => Promise<FoundTruth | null> {
  const at = (from: FoundTruth["from"], truth: StoredTruth | null): FoundTruth | null => truth && { ...truth, from };
  const model = once(namedModel);
  return async (scene) =>
    at("this run", readFromRun(search.run, scene)) ??
    at("another run", readFromRun(search.source, scene)) ??
    at("the store", readFromStore(new TruthStore(scene.videoHash, search.request), await model(options), options));
}

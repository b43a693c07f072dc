import { UserError } from "../platform/errors.ts";
import { captionFile, hasGroundTruth, readStoredCaptions } from "../results/captures.ts";
import type { RunFolder } from "../results/layout.ts";
import { readManifest } from "../results/manifest.ts";
import { nameOption } from "../spec/naming.ts";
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

/** The named model's, or else the newest of any model. What the simulator made up is the last resort. */
function readFromStore(store: TruthStore, options: TruthOptions): StoredTruth | null {
  if (options.refreshGt) return null;
  const stored = options.gtModel && !options.gtUrl ? [store.read(options.gtModel)] : store.readAll();
  const [real, simulated] = [false, true].map((wanted) => stored.find((truth) => truth?.simulated === wanted));
  if (isSimulated(options)) return simulated ?? null;
  return real ?? (options.gtEndpoint ? null : simulated) ?? null;
}

/** The scene's existing ground truth, and where it is. */
export function findTruth(scene: TruthScene, search: TruthSearch, options: TruthOptions): FoundTruth | null {
  const at = (from: FoundTruth["from"], truth: StoredTruth | null): FoundTruth | null => truth && { ...truth, from };
  return (
    at("this run", readFromRun(search.run, scene)) ??
    at("another run", readFromRun(search.source, scene)) ??
    at("the store", readFromStore(new TruthStore(scene.videoHash, search.request), options))
  );
}

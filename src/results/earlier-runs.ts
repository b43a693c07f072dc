import { UserError } from "../platform/errors.ts";
import { readManifest } from "./manifest.ts";
import { storedVerdict } from "./records.ts";
import { listRuns } from "./run-folder.ts";
import type { Manifest, PlannedScene, StoredVerdict } from "./types.ts";

export interface EarlierRun {
  name: string;
  manifest: Manifest;
  result: StoredVerdict;
}

type SceneIdentity = Pick<PlannedScene, "name" | "videoHash">;

function footage(scenes: SceneIdentity[]): string {
  return JSON.stringify(scenes.map(({ name, videoHash }) => videoHash ?? name).sort());
}

/** The scored runs in a results folder that captured exactly these scenes, newest first. */
export function runsOnScenes(root: string, scenes: SceneIdentity[]): EarlierRun[] {
  const wanted = footage(scenes);
  const runs = listRuns(root).flatMap((run) => {
    try {
      const manifest = readManifest(run);
      const result =
        manifest && manifest.kind !== "compare" && footage(manifest.scenes) === wanted && storedVerdict.read(run);
      return manifest && result ? { name: run.name, manifest, result } : [];
    } catch (error) {
      // A damaged or newer run says so when it is opened; it must not stop its neighbours.
      if (error instanceof UserError) return [];
      throw error;
    }
  });
  return runs.sort((a, b) => b.manifest.createdAt.localeCompare(a.manifest.createdAt));
}

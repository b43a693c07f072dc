import type { Manifest, NoiseFloor, PlannedScene } from "./manifest-schema.ts";
import type { StoredVerdict } from "./records.ts";

export interface ScoredRun {
  name: string;
  manifest: Manifest;
  result: StoredVerdict;
}

function footage(scenes: Pick<PlannedScene, "name" | "videoHash">[]): string {
  return JSON.stringify(scenes.map(({ name, videoHash }) => videoHash ?? name).sort());
}

/** Those of the runs that captured exactly these scenes, newest first. */
export function onSameScenes(runs: ScoredRun[], scenes: Pick<PlannedScene, "name" | "videoHash">[]): ScoredRun[] {
  return runs
    .filter(({ manifest }) => footage(manifest.scenes) === footage(scenes))
    .sort((a, b) => b.manifest.createdAt.localeCompare(a.manifest.createdAt));
}

/** What these noise-floor runs say about the run that has this manifest. Each speaks only for the servers that it measured. */
export function noiseFloorAmong(noiseRuns: ScoredRun[], { scenes, servers, simulated }: Manifest): NoiseFloor | null {
  const runs = onSameScenes(noiseRuns, scenes).filter(
    ({ manifest }) => manifest.servers === servers && manifest.simulated === simulated,
  );
  const [latest] = runs.flatMap(({ name, result: { delta, interval } }) =>
    delta === null ? [] : { name, delta, interval },
  );
  return latest ?? null;
}

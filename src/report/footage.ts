// How much of the footage a review used, why it stopped there, and how many looks it has had.
import { sum } from "../platform/arithmetic.ts";
import type { RunFolder } from "../results/layout.ts";
import { type Manifest, readManifest, updateManifest } from "../results/manifest.ts";
import { isWhole, secondsIn, subtractSpans } from "../rounds/spans.ts";
import type { Verdict } from "../score/types.ts";
import { counted } from "../score/wording.ts";
import { nameOption } from "../spec/naming.ts";
import type { SceneResult } from "./scene-result.ts";
import type { Report, Scene } from "./types.ts";

function chunksSeen(scenes: SceneResult[]): number {
  return sum(scenes.flatMap(({ repeats }) => repeats.map((chunks) => chunks.length)));
}

/** Looking again at the same captions is the same look. */
export function lookNumber(manifest: Manifest | null, scenes: SceneResult[]): number {
  if (!manifest?.rounds.length) return 0;
  return manifest.looks.length + Number(chunksSeen(scenes) > (manifest.looks.at(-1) ?? -1));
}

/** Whatever is captured after this draws on what the look has left of the error rates. The caller holds the lock. */
export function noteLook(run: RunFolder, scenes: SceneResult[]): void {
  const [manifest, chunks] = [readManifest(run), chunksSeen(scenes)];
  if (manifest?.change && chunks > (manifest.looks.at(-1) ?? 0))
    updateManifest(run, { looks: [...manifest.looks, chunks] });
}

export function sampledScenes(scenes: SceneResult[]): string[] {
  return scenes.flatMap(({ name, covered }) => (covered.length > 0 && !isWhole(covered) ? name : []));
}

function lengthOf(manifest: Manifest | null, { name, end }: SceneResult): number {
  return manifest?.scenes.find((scene) => scene.name === name)?.seconds ?? end;
}

export function sampleOf(manifest: Manifest | null, scene: SceneResult): Scene["sample"] {
  if (sampledScenes([scene]).length === 0) return null;
  const seconds = lengthOf(manifest, scene);
  return { seconds, skipped: subtractSpans([{ start: 0, end: seconds }], scene.covered) };
}

export function footageUsed(manifest: Manifest | null, scenes: SceneResult[]): Report["footage"] {
  if (!manifest?.rounds.length) return null;
  return {
    rounds: manifest.rounds.length,
    seconds: sum(scenes.map((scene) => secondsIn(scene.covered, lengthOf(manifest, scene)))),
    ofSeconds: sum(scenes.map((scene) => lengthOf(manifest, scene))),
    isSample: sampledScenes(scenes).length > 0,
  };
}

export function describeSample(
  { rounds, seconds, ofSeconds }: NonNullable<Report["footage"]>,
  verdict: Verdict,
  isSettled: boolean,
): string {
  const minutes = (length: number): number => Number((length / 60).toFixed(1));
  const used = `${counted(rounds, "round")} used ${minutes(seconds)} of ${minutes(ofSeconds)} minutes of footage, from every scene.`;
  if (!isSettled) return `${used} Go on with ${nameOption("resume")}.`;
  const why = verdict === "inconclusive" ? "more would not settle it" : "the verdict was sure";
  return `${used} The review stopped there because ${why}; ${nameOption("allFootage")} captures the rest.`;
}

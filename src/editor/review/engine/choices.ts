// What the editor's lists offer.
import { existsSync } from "node:fs";
import { trustedConfig } from "../../../change/config-edits.ts";
import { findBase, findRepository } from "../../../change/git.ts";
import { arrivingIn, readProfiles } from "../../../change/profile-readings.ts";
import { readChange } from "../../../change/read-change.ts";
import { compareWithBase } from "../../../change/revision.ts";
import { withResumed } from "../../../core/resume.ts";
import { RunFolder } from "../../../results/layout.ts";
import { readManifest } from "../../../results/manifest.ts";
import { knownScenes, videosAtHand } from "../../../review/scenes.ts";
import type { Spec } from "../../../spec/options.ts";

export interface ProfileChoice {
  name: string;
  /** The names of its changed settings. */
  changed: string[];
}

/** The changed ones first. */
export async function profilesOf(folder: string, options: Pick<Spec, "base" | "config">): Promise<ProfileChoice[]> {
  const repository = await findRepository(folder);
  const base = repository && (await findBase(repository, options.base));
  if (!repository || !base) return [];
  const comparison = await compareWithBase(repository, base);
  return readProfiles(comparison, trustedConfig(comparison, options.config))
    .map((reading) => ({ name: reading.name, changed: [...new Set(arrivingIn(reading).map(({ name }) => name))] }))
    .sort((a, b) => Number(b.changed.length > 0) - Number(a.changed.length > 0));
}

export async function scenesToAdd(folder: string): Promise<{ name: string; video: string }[]> {
  const spec = withResumed<Spec>({ resume: folder });
  const { config } = (await readChange(spec)).lead;
  const taken = readManifest(new RunFolder(folder))?.scenes ?? [];
  const scenes = [
    ...[...videosAtHand(config, spec)].map(([name, video]) => ({ name, video })),
    ...knownScenes(config, spec),
  ];
  // A scene map's name for a video stands in place of the file's.
  const byVideo = new Map(
    scenes.flatMap(({ name, video }) => (video && existsSync(video) ? [[video, { name, video }]] : [])),
  );
  return [...byVideo.values()].filter(
    ({ name, video }) => !taken.some((scene) => scene.name === name || scene.video === video),
  );
}

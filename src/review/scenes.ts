import { statSync } from "node:fs";
import { join, parse, resolve } from "node:path";
import { hashVideo } from "../capture/video-hash.ts";
import type { ReviewConfig } from "../change/config.ts";
import type { LabelledScene } from "../labels/types.ts";
import { UserError } from "../platform/errors.ts";
import { checkName, listFolder } from "../results/layout.ts";
import type { Manifest, PlannedScene } from "../results/manifest-schema.ts";
import { nameOption } from "../spec/naming.ts";
import type { Spec } from "../spec/options.ts";
import { isVideoFile } from "../video/extensions.ts";
import { probeVideo } from "../video/probe.ts";

export type VideoScene = PlannedScene & { video: string; videoHash: string };

export function isFile(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;
}

/** Scene name to path. Two files that differ only in their extension keep it in their names. */
export function videosIn(folder: string): Map<string, string> {
  const files = listFolder(folder).filter((file) => isVideoFile(join(folder, file)));
  const uses = new Map<string, number>();
  for (const { name } of files.map((file) => parse(file))) uses.set(name, (uses.get(name) ?? 0) + 1);
  const sceneName = (file: string): string => (uses.get(parse(file).name) === 1 ? parse(file).name : file);
  return new Map(files.map((file) => [sceneName(file), join(folder, file)]));
}

function videoFolder(config: ReviewConfig, options: Spec): string {
  const cwd = options.cwd ?? process.cwd();
  return options.dedupDir ? resolve(cwd, options.dedupDir) : (config.videos ?? resolve(cwd, "videos"));
}

/** Those in the videos folder, and those that were added from elsewhere. */
export function videosAtHand(config: ReviewConfig, options: Spec): Map<string, string> {
  const videos = videosIn(videoFolder(config, options));
  for (const path of options.addVideo?.map((file) => resolve(options.cwd ?? ".", file)) ?? []) {
    const { name } = parse(path);
    const taken = videos.get(name) ?? config.scenes.find((scene) => scene.name === name)?.video;
    if (taken && resolve(videoFolder(config, options), taken) !== path)
      throw new UserError(`Scene ${name} has another video already.`, `Rename ${path}.`);
    videos.set(name, path);
  }
  return videos;
}

/** Every scene that labels may name, under review or not. */
export function knownScenes(config: ReviewConfig, options: Spec): LabelledScene[] {
  const folder = videoFolder(config, options);
  const videos = videosAtHand(config, options);
  if (config.scenes.length === 0) return [...videos].map(([name, video]) => ({ name, video }));
  const names = new Set([...config.scenes.map(({ name }) => name), ...(options.scenes ?? [])]);
  return [...names].map((name) => {
    const mapped = config.scenes.find((scene) => scene.name === name)?.video;
    return { name, video: mapped ? resolve(folder, mapped) : videos.get(name) };
  });
}

/** The named scenes, or all. One whose video is missing is left out with a warning. */
export async function findScenes(
  config: ReviewConfig,
  options: Spec,
): Promise<{ scenes: VideoScene[]; warnings: string[] }> {
  const folder = videoFolder(config, options);
  const videos = videosAtHand(config, options);
  const added = options.addVideo?.map((file) => parse(file).name) ?? [];
  const known = config.scenes.length > 0 ? config.scenes.map(({ name }) => name) : [...videos.keys()];
  const names = [...new Set([...(options.scenes?.length ? options.scenes : known), ...added])];
  const scenes: VideoScene[] = [];
  const warnings: string[] = [];
  for (const name of names) {
    const mapped = config.scenes.find((scene) => scene.name === name);
    const video = mapped?.video ? resolve(folder, mapped.video) : videos.get(name);
    const context = mapped?.context ?? config.context;
    checkName(name, "scene");
    if (video && isFile(video)) scenes.push({ name, video, videoHash: await hashVideo(video), context });
    else
      warnings.push(
        `Scene ${name} is skipped: ${video ?? `its video in ${folder}`} is missing, so this review cannot pass.`,
      );
  }
  if (scenes.length > 0) return { scenes, warnings };
  if (videos.size > 0 && options.scenes?.length) {
    const cause = `There is no video for ${names.join(", ")} in ${folder}.`;
    throw new UserError(cause, `Name scenes that exist, such as ${[...videos.keys()].slice(0, 5).join(", ")}.`);
  }
  const cause =
    names.length > 0
      ? `No scene's video was found (${names.slice(0, 5).join(", ")}).`
      : `There are no videos in ${folder}.`;
  throw new UserError(
    cause,
    `Put some in ${names.length > 0 ? folder : "that folder"}, or name their folder with ${nameOption("dedupDir")}.`,
  );
}

/** The scenes that are configured or named, and are not among those found. */
export function absentScenes(config: ReviewConfig, options: Spec, found: VideoScene[]): Manifest["absentScenes"] {
  const chosen = options.scenes ?? [];
  const names = new Set([...knownScenes(config, options).map(({ name }) => name), ...chosen]);
  for (const { name } of found) names.delete(name);
  return [...names].map((name) => ({ name, lacksVideo: chosen.length === 0 || chosen.includes(name) }));
}

/** Null where the video's length cannot be read on this machine. */
export function chunksOfLength(seconds: number | null, step: number): number | null {
  if (step <= 0) return 1;
  // The server drops a tail of less than two frames.
  return seconds === null ? null : Math.max(1, Math.ceil((seconds - 0.07) / step));
}

export async function estimateChunks(video: string, step: number): Promise<number | null> {
  return chunksOfLength(await videoSeconds(video), step);
}

export async function videoSeconds(video: string): Promise<number | null> {
  const info = await probeVideo(video).catch(() => null);
  return info && info.durationMs / 1000;
}

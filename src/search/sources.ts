import { existsSync } from "node:fs";
import { dirname, parse, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import * as z from "zod";
import { readCaptionFile } from "../captions/file.ts";
import type { CaptionChunk } from "../captions/types.ts";
import { UserError } from "../platform/errors.ts";
import { captionFile, readStoredCaptions } from "../results/captures.ts";
import { chunksWithin, coveredBy } from "../results/footage.ts";
import { RunFolder } from "../results/layout.ts";
import { readManifest } from "../results/manifest.ts";
import { groupsOf, listRuns, resultsRoot } from "../results/run-folder.ts";
import { subtractSpans, WHOLE } from "../rounds/spans.ts";
import { captioned, subtitlesOf } from "./footage.ts";
import { identifier, milliseconds, readRecords } from "./json-lines.ts";
import { isSubtitleFile, readSubtitles, readSubtitlesBeside, videoBeside } from "./sidecars.ts";
import type { Footage, SearchSource, Segment } from "./types.ts";

type Spoken = Pick<Footage, "subtitles" | "notes">;
type SourceOfKind<Kind> = Extract<SearchSource, { kind: Kind }>;

/** Videos that the user chose, by scene. They replace those that the source names. */
export type ChosenVideos = ReadonlyMap<string, string>;

function withVideo(footage: Omit<Footage, "video">, video?: string | null, subtitles?: string): Footage {
  const path = video && existsSync(video) ? resolve(video) : null;
  const spoken: Spoken = subtitles ? readSubtitles(subtitles) : path ? readSubtitlesBeside(path) : {};
  return { ...footage, video: path, ...spoken, notes: [...(footage.notes ?? []), ...(spoken.notes ?? [])] };
}

function chunksOf(run: RunFolder, name: string, arm: SourceOfKind<"run">["arm"]): CaptionChunk[] | null {
  const path = captionFile(run.scene(name), arm);
  if (path === null) return null;
  const { chunks } = readStoredCaptions(run.scene(name), path);
  // A review that stopped early has only ground truth for the rest of the footage.
  const isSampled = arm !== "gt" && existsSync(run.scene(name).footage);
  const rest = isSampled
    ? chunksWithin(subtractSpans([WHOLE], coveredBy(run.scene(name))), chunksOf(run, name, "gt") ?? [])
    : [];
  return rest.length > 0
    ? [...chunks, ...rest].sort((a, b) => (a.window?.start ?? 0) - (b.window?.start ?? 0))
    : chunks;
}

/** The groups of a run, with their numbers where it has several. */
export function searchedGroups(run: RunFolder, chosen?: number): { folder: RunFolder; group?: number }[] {
  const groups = groupsOf(run);
  if (chosen !== undefined && !groups[chosen - 1])
    throw new UserError(`Run ${run.name} has no group ${chosen}.`, `It has ${groups.length}.`);
  if (groups.length === 1) return [{ folder: run }];
  return groups.map((folder, at) => ({ folder, group: at + 1 })).filter(({ group }) => group === (chosen ?? group));
}

/** Groups that share their ground truth, or an arm, have the same captions. */
function withoutRepeats(footage: Footage[]): Footage[] {
  const isSame = (a: Footage, b: Footage): boolean => a.name === b.name && isDeepStrictEqual(a.segments, b.segments);
  return footage.filter((own) => own.group === undefined || footage.find((other) => isSame(own, other)) === own);
}

function fromRun({ folder, arm, scene, group }: SourceOfKind<"run">, chosen?: ChosenVideos): Footage[] {
  const run = new RunFolder(folder);
  if (!run.exists()) throw new UserError(`${run.path} is not a run.`, "Name a run's folder.");
  const groups = searchedGroups(run, group);
  const names = [...new Set(groups.flatMap(({ folder }) => folder.sceneNames()))];
  if (scene !== undefined && !names.includes(scene)) {
    throw new UserError(`Run ${run.name} has no scene named ${scene}.`, `Choose one of ${names.join(", ")}.`);
  }
  const footage = groups.flatMap(({ folder, group }) => {
    const videos = new Map(readManifest(folder)?.scenes.map(({ name, video }) => [name, video]));
    return (scene === undefined ? names : [scene]).flatMap((name) => {
      const chunks = chunksOf(folder, name, arm);
      return chunks ? withVideo({ group, ...captioned(name, chunks) }, chosen?.get(name) ?? videos.get(name)) : [];
    });
  });
  if (footage.length > 0) return withoutRepeats(footage);
  throw new UserError(`Run ${run.name} has no ${arm.toUpperCase()} captions.`, "Choose another arm or run.");
}

function requireVideo(video: string): void {
  if (!existsSync(video)) throw new UserError(`There is no video at ${video}.`, "Check the path.");
}

function fromCaptions({ file, video, subtitles }: SourceOfKind<"captions">, chosen?: ChosenVideos): Footage[] {
  const chunks = readCaptionFile(file);
  if (chunks.length === 0) throw new UserError(`${file} has no captions.`, "Name another file.");
  if (video !== undefined) requireVideo(video);
  const { name } = parse(video ?? file);
  const footage = captioned(name, chunks);
  // Subtitles that are searched as captions are dialogue too, since they may be either.
  const own = isSubtitleFile(file) ? subtitlesOf(chunks) : undefined;
  const found = withVideo(footage, chosen?.get(name) ?? video ?? videoBeside(file), subtitles);
  return [{ ...found, subtitles: subtitles || video ? (found.subtitles ?? own) : (own ?? found.subtitles) }];
}

/** With its `hash`, a moved video is found and a replaced one is not mistaken for the old. */
function fromVideo({ video, hash, subtitles, ...choice }: SourceOfKind<"video">): Footage[] {
  requireVideo(video);
  for (const run of listRuns(resultsRoot(choice))) {
    const footage = searchedGroups(run).flatMap(({ folder, group }) => {
      const scene = readManifest(folder)?.scenes.find((scene) =>
        hash ? scene.videoHash === hash : scene.video === resolve(video),
      );
      const chunks = scene && chunksOf(folder, scene.name, "hyp");
      return chunks ? withVideo({ group, ...captioned(scene.name, chunks) }, video, subtitles) : [];
    });
    if (footage.length > 0) return withoutRepeats(footage);
  }
  throw new UserError(
    `${video} has no captions yet.`,
    'Caption it with "caption-review index", or name a caption file.',
  );
}

const sceneRecord = z
  .object({
    id: identifier,
    video: identifier.default(""),
    start_ms: milliseconds,
    end_ms: milliseconds,
    visual: z.string(),
    dialogue: z.string().nullish(),
  })
  .refine((scene) => scene.end_ms >= scene.start_ms, "it ends before it starts");

function fromScenes({ file, subtitles }: SourceOfKind<"scenes">, chosen?: ChosenVideos): Footage[] {
  const videos = new Map<string, Segment[]>();
  for (const { id, video, start_ms, end_ms, visual, dialogue } of readRecords(file, sceneRecord, "scenes")) {
    if (!videos.has(video)) videos.set(video, []);
    videos.get(video)?.push({ id, startMs: start_ms, endMs: end_ms, caption: visual, dialogue: dialogue ?? "" });
  }
  if (subtitles && videos.size > 1) {
    const cause = `${file} has ${videos.size} videos, and ${subtitles} belongs to one.`;
    throw new UserError(cause, "Put each video's subtitles beside it, under its name.");
  }
  return [...videos].map(([name, segments]) => {
    const video = chosen?.get(name) ?? (parse(name).ext === "" ? null : resolve(dirname(file), name));
    return withVideo({ name, segments }, video, subtitles);
  });
}

export function readFootage(source: SearchSource, chosen?: ChosenVideos): Footage[] {
  switch (source.kind) {
    case "run":
      return fromRun(source, chosen);
    case "captions":
      return fromCaptions(source, chosen);
    case "video":
      return fromVideo(source);
    case "scenes":
      return fromScenes(source, chosen);
  }
}

/** What could not be read of the footage, each once. */
export function notesOn(footage: Footage[]): string[] {
  return [...new Set(footage.flatMap(({ notes }) => notes ?? []))];
}

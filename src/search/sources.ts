import { existsSync } from "node:fs";
import { dirname, join, parse, resolve } from "node:path";
import * as z from "zod";
import { readCaptionFile } from "../captions/file.ts";
import type { CaptionChunk } from "../captions/types.ts";
import { UserError } from "../platform/errors.ts";
import { captionFile, readStoredCaptions } from "../results/captures.ts";
import { chunksWithin, coveredBy } from "../results/footage.ts";
import { listFolder, RunFolder } from "../results/layout.ts";
import { readManifest } from "../results/manifest.ts";
import { listRuns, resultsRoot } from "../results/run-folder.ts";
import { subtractSpans, WHOLE } from "../rounds/spans.ts";
import { segmentsOf, withSubtitles } from "./footage.ts";
import { identifier, milliseconds, readRecords } from "./json-lines.ts";
import type { Footage, SearchSource } from "./types.ts";

type SourceOfKind<Kind> = Extract<SearchSource, { kind: Kind }>;

/** `dock.srt` or `dock.en.vtt` beside `dock.mp4`; the plain name or English first. */
function subtitlesBeside(video: string): string | undefined {
  const { dir, name } = parse(video);
  const endings = listFolder(dir).flatMap((file) => (file.startsWith(name) ? file.slice(name.length) : []));
  const ending = [/^\.(srt|vtt)$/i, /^\.en(g|-\w+)?\.(srt|vtt)$/i, /^\.[a-z]{2,3}(-\w+)?\.(srt|vtt)$/i]
    .map((pattern) => endings.find((text) => pattern.test(text)))
    .find(Boolean);
  return ending && join(dir, name + ending);
}

function footageOf(name: string, chunks: CaptionChunk[], video?: string | null, subtitles?: string): Footage {
  const path = video && existsSync(video) ? resolve(video) : null;
  const subtitleFile = subtitles ?? (path && subtitlesBeside(path));
  const segments = segmentsOf(chunks);
  return {
    name,
    video: path,
    segments: subtitleFile ? withSubtitles(segments, readCaptionFile(subtitleFile)) : segments,
  };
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

function fromRun({ folder, arm, scene }: SourceOfKind<"run">): Footage[] {
  const run = new RunFolder(folder);
  if (!run.exists()) throw new UserError(`${run.path} is not a run.`, "Name a run's folder.");
  const names = run.sceneNames();
  if (scene !== undefined && !names.includes(scene)) {
    throw new UserError(`Run ${run.name} has no scene named ${scene}.`, `Choose one of ${names.join(", ")}.`);
  }
  const videos = new Map(readManifest(run)?.scenes.map(({ name, video }) => [name, video]));
  const footage = (scene === undefined ? names : [scene]).flatMap((name) => {
    const chunks = chunksOf(run, name, arm);
    return chunks ? footageOf(name, chunks, videos.get(name)) : [];
  });
  if (footage.length > 0) return footage;
  throw new UserError(`Run ${run.name} has no ${arm.toUpperCase()} captions.`, "Choose another arm or run.");
}

function requireVideo(video: string): void {
  if (!existsSync(video)) throw new UserError(`There is no video at ${video}.`, "Check the path.");
}

function fromCaptions({ file, video, subtitles }: SourceOfKind<"captions">): Footage[] {
  const chunks = readCaptionFile(file);
  if (chunks.length === 0) throw new UserError(`${file} has no captions.`, "Name another file.");
  if (video !== undefined) requireVideo(video);
  return [footageOf(parse(video ?? file).name, chunks, video, subtitles)];
}

/** With its `hash`, a moved video is found and a replaced one is not mistaken for the old. */
function fromVideo({ video, hash, subtitles, ...choice }: SourceOfKind<"video">): Footage[] {
  requireVideo(video);
  for (const run of listRuns(resultsRoot(choice))) {
    const scene = readManifest(run)?.scenes.find((scene) =>
      hash ? scene.videoHash === hash : scene.video === resolve(video),
    );
    const chunks = scene && chunksOf(run, scene.name, "hyp");
    if (chunks) return [footageOf(scene.name, chunks, video, subtitles)];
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

function fromScenes({ file }: SourceOfKind<"scenes">): Footage[] {
  const footage = new Map<string, Footage>();
  for (const { id, video: name, start_ms, end_ms, visual, dialogue } of readRecords(file, sceneRecord, "scenes")) {
    if (!footage.has(name)) {
      const path = resolve(dirname(file), name);
      const isFile = parse(name).ext !== "" && existsSync(path);
      footage.set(name, { name, video: isFile ? path : null, segments: [] });
    }
    footage
      .get(name)
      ?.segments.push({ id, startMs: start_ms, endMs: end_ms, caption: visual, dialogue: dialogue ?? "" });
  }
  return [...footage.values()];
}

export function readFootage(source: SearchSource): Footage[] {
  switch (source.kind) {
    case "run":
      return fromRun(source);
    case "captions":
      return fromCaptions(source);
    case "video":
      return fromVideo(source);
    case "scenes":
      return fromScenes(source);
  }
}

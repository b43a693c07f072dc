import { statSync } from "node:fs";
import { basename } from "node:path";
import { LRUCache } from "lru-cache";
import type { SearchArm, Searched, SourceSummary } from "../../../webview/search/messages.ts";
import { contentKey } from "../../platform/hash.ts";
import { captionFile } from "../../results/captures.ts";
import { RunFolder } from "../../results/layout.ts";
import { readManifest } from "../../results/manifest.ts";
import { buildIndex, type SearchIndex } from "../../search/search-index.ts";
import { subtitlesBeside, videoBeside } from "../../search/sidecars.ts";
import { notesOn, readFootage, searchedGroups } from "../../search/sources.ts";
import type { Footage } from "../../search/types.ts";

interface Opened {
  stamp: string;
  footage: Footage[];
  index: SearchIndex;
}

const ARMS: SearchArm[] = ["hyp", "ref", "gt"];
/** One for each arm is kept, so that switching between them is instant. */
const opened = new LRUCache<string, Opened>({ max: ARMS.length });

function captionFiles(folder: string, arm: SearchArm): string[] {
  return searchedGroups(new RunFolder(folder)).flatMap(({ folder: group }) =>
    group.sceneNames().flatMap((name) => captionFile(group.scene(name), arm) ?? []),
  );
}

/** A run that only indexed a video goes by that video's name. */
export function runTitle(run: RunFolder): string {
  const manifest = readManifest(run);
  const video = manifest?.kind === "index" && manifest.scenes[0]?.video;
  return video ? basename(video) : run.name;
}

export function armsOf(folder: string): SearchArm[] {
  return ARMS.filter((arm) => captionFiles(folder, arm).length > 0);
}

/** Changes when a caption or subtitle file is edited, added or removed. */
function stampOf({ source }: Searched, footage: Footage[]): string {
  const captions = source.kind === "run" ? captionFiles(source.folder, source.arm) : [source.file];
  const subtitles = footage.flatMap(({ video }) => (video ? subtitlesBeside(video) : []));
  const edits = [...captions, ...subtitles].map((file) => [file, statSync(file, { throwIfNoEntry: false })?.ctimeMs]);
  return contentKey(edits, source.kind === "captions" && videoBeside(source.file));
}

export function openIndex(searched: Searched): Opened {
  const { source, videos = [] } = searched;
  const key = contentKey(source, videos);
  let entry = opened.get(key);
  if (!entry || entry.stamp !== stampOf(searched, entry.footage)) {
    const footage = readFootage(source, new Map(videos));
    entry = { stamp: stampOf(searched, footage), footage, index: buildIndex(footage) };
  }
  opened.set(key, entry);
  return entry;
}

export function summarize(searched: Searched): Omit<SourceSummary, "hasJudge"> {
  const [{ source }, { footage, index }] = [searched, openIndex(searched)];
  const scenes = new Set(footage.map(({ name }) => name));
  return {
    name: source.kind === "run" ? runTitle(new RunFolder(source.folder)) : basename(source.file),
    arms: source.kind === "run" ? armsOf(source.folder) : [],
    scenes: scenes.size,
    captions: index.passages.length,
    subtitles: footage.reduce((sum, { subtitles = [] }) => sum + subtitles.length, 0),
    lacksVideo: scenes.size === 1 && footage[0]?.video === null ? footage[0].name : null,
    notes: notesOn(footage),
  };
}

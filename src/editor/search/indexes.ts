import { statSync } from "node:fs";
import { basename } from "node:path";
import { LRUCache } from "lru-cache";
import type { PanelSource, SearchArm, SourceSummary } from "../../../webview/search/messages.ts";
import { contentKey } from "../../platform/hash.ts";
import { captionFile } from "../../results/captures.ts";
import { RunFolder } from "../../results/layout.ts";
import { readManifest } from "../../results/manifest.ts";
import { buildIndex, type SearchIndex } from "../../search/search-index.ts";
import { readFootage } from "../../search/sources.ts";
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
  const run = new RunFolder(folder);
  return run.sceneNames().flatMap((name) => captionFile(run.scene(name), arm) ?? []);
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

/** Changes when a file is edited or a running capture adds a scene. */
function stampOf(source: PanelSource): string {
  const files = source.kind === "run" ? captionFiles(source.folder, source.arm) : [source.file];
  return contentKey(files.map((file) => [file, statSync(file).mtimeMs]));
}

export function openIndex(source: PanelSource): Opened {
  const [key, stamp] = [contentKey(source), stampOf(source)];
  let entry = opened.get(key);
  if (entry?.stamp !== stamp) {
    const footage = readFootage(source);
    entry = { stamp, footage, index: buildIndex(footage) };
  }
  opened.set(key, entry);
  return entry;
}

export function forgetIndexes(): void {
  opened.clear();
}

export function summarize(source: PanelSource): Omit<SourceSummary, "hasJudge"> {
  const { footage, index } = openIndex(source);
  return {
    name: source.kind === "run" ? runTitle(new RunFolder(source.folder)) : basename(source.file),
    arms: source.kind === "run" ? armsOf(source.folder) : [],
    scenes: footage.length,
    captions: index.passages.length,
  };
}

import { dirname, join, parse } from "node:path";
import { readCaptionFile } from "../captions/file.ts";
import { describeError } from "../platform/errors.ts";
import { listFolder } from "../results/layout.ts";
import { isVideoFile, VIDEO_EXTENSIONS } from "../video/extensions.ts";
import { subtitlesOf } from "./footage.ts";
import type { Footage } from "./types.ts";

// Files that belong together lie side by side under one name: dock.mp4, dock.txt and dock.en.vtt.

/** What may stand between a video's name and a sidecar's extension: `.en`, `.en-US.forced`, `.mp4`. */
const TAGS = /^(?:\.[a-z]{2}[\w-]{0,12}){0,3}$/;
const ENGLISH = /\.en(?:g|glish|[-_][\w-]+)?(?:\.|$)/;

export function isSubtitleFile(path: string): boolean {
  return /\.(?:srt|vtt)$/i.test(path);
}

/** Null unless the sidecar is named after the video. Letter case makes no difference. */
function tagsOf(sidecar: string, video: string): string | null {
  const [own, stem] = [sidecar, video].map((path) => parse(path).name.normalize().toLowerCase()) as [string, string];
  return own.startsWith(stem) && TAGS.test(own.slice(stem.length)) ? own.slice(stem.length) : null;
}

function filesBeside(path: string): string[] {
  return listFolder(dirname(path)).map((file) => join(dirname(path), file));
}

/** The video that a caption or subtitle file is named after. */
export function videoBeside(file: string, files = filesBeside(file)): string | undefined {
  const distance = (video: string): number =>
    (tagsOf(file, video)?.length ?? 0) * VIDEO_EXTENSIONS.length +
    VIDEO_EXTENSIONS.indexOf(parse(video).ext.slice(1).toLowerCase());
  return files
    .filter((video) => tagsOf(file, video) !== null && isVideoFile(video))
    .sort((a, b) => distance(a) - distance(b))[0];
}

/** The plain name first, then English. `dock.north.srt` is not the dock's if there is a `dock.north.mp4`. */
export function subtitlesBeside(video: string): string[] {
  const files = filesBeside(video);
  const rank = (file: string): number => {
    const tags = tagsOf(file, video) ?? "";
    return tags.length + (tags === "" || ENGLISH.test(tags) ? 0 : 100);
  };
  const isOwn = (file: string): boolean => {
    const tags = isSubtitleFile(file) ? tagsOf(file, video) : null;
    return tags !== null && tags.length <= (tagsOf(file, videoBeside(file, files) ?? video)?.length ?? 0);
  };
  return files.filter(isOwn).sort((a, b) => rank(a) - rank(b));
}

type Spoken = Pick<Footage, "subtitles" | "notes">;

export function readSubtitles(file: string): Spoken {
  const subtitles = subtitlesOf(readCaptionFile(file));
  return subtitles.length > 0 ? { subtitles } : { notes: [`${parse(file).base} holds no subtitles.`] };
}

/** The first of a video's subtitle files that can be read. Nobody asked for them, so a bad one only leaves a note. */
export function readSubtitlesBeside(video: string): Spoken {
  const notes: string[] = [];
  for (const file of subtitlesBeside(video)) {
    try {
      const spoken = readSubtitles(file);
      notes.push(...(spoken.notes ?? []));
      if (spoken.subtitles) return { ...spoken, notes };
    } catch (error) {
      notes.push(`The subtitles in ${parse(file).base} are not searched. ${describeError(error)}`);
    }
  }
  return { notes };
}

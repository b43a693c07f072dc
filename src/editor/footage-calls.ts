import { existsSync, mkdirSync, statSync, symlinkSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import type { Footage, FootageRequest, Still, StillsRequest } from "../../webview/protocol.ts";
import { contentKey } from "../platform/hash.ts";
import { makeClip, makeStill } from "../video/clips.ts";
import { hasFfmpeg } from "../video/ffmpeg.ts";
import { probeVideo } from "../video/probe.ts";
import { secondsToRange } from "../video/time-base.ts";
import { originalsFolder } from "./footage-folders.ts";

// Some editors read the whole file for each range request, so larger videos are served as clips.
const LARGEST_ORIGINAL_BYTES = 32 * 1024 * 1024;
const STILLS_PER_SPAN = 5;
const THUMBNAIL_WIDTH = 160;

/** A panel's folders are fixed when it opens, so the video's folder is linked into one of them. */
function linkedOriginal(video: string): string {
  const folder = dirname(resolve(video));
  const link = join(originalsFolder(), contentKey(folder));
  mkdirSync(originalsFolder(), { recursive: true });
  // Windows allows a junction without privileges; elsewhere this is a plain link.
  if (!existsSync(link)) symlinkSync(folder, link, "junction");
  return join(link, basename(video));
}

async function playsAsItIs(video: string): Promise<boolean> {
  if (statSync(video).size > LARGEST_ORIGINAL_BYTES) return false;
  const { playable, leadSeconds } = await probeVideo(video);
  // Where the picture starts late, the player's clock is not the video's.
  return playable && leadSeconds === 0;
}

const latestWork = new Map<string, AbortController>();

/** Stops what was last asked for under this name, so that quick steps leave no queue of footage nobody will see. */
function superseding(name: string): AbortSignal {
  const work = new AbortController();
  latestWork.get(name)?.abort();
  latestWork.set(name, work);
  return work.signal;
}

/** Leaves out times that the video has no picture for. */
async function stillsAt(
  video: string,
  times: number[],
  options: { width?: number; signal?: AbortSignal },
): Promise<Still[]> {
  const stills = times.map(async (time) => ({ time, url: await makeStill(video, time * 1000, options) }));
  return (await Promise.allSettled(stills)).flatMap((still) => (still.status === "fulfilled" ? [still.value] : []));
}

async function convert({ video, span, from }: FootageRequest, signal: AbortSignal): Promise<Footage> {
  // An ffmpeg built without an H.264 encoder can still make stills.
  const clip = from !== "stills" && (await makeClip(video, secondsToRange(span), signal).catch(() => null));
  if (clip) return { form: "clip", url: clip.path, offset: clip.startMs / 1000 };
  const step = (span.end - span.start) / STILLS_PER_SPAN;
  const times = new Set(Array.from({ length: STILLS_PER_SPAN }, (_, index) => span.start + index * step));
  const stills = await stillsAt(video, [...times], { signal });
  return stills.length ? { form: "stills", stills } : { form: "none", reason: `${video} has no picture at this time.` };
}

/** Each `url` is still a path here. `panel` names the caller. */
export const footageCalls = {
  async footage(input: FootageRequest & { panel: string; trusted: boolean }): Promise<Footage> {
    const { video, from, panel, trusted } = input;
    const signal = superseding(`footage ${panel}`);
    if (!existsSync(video)) return { form: "none", reason: `The video is not at ${video}.` };
    const canConvert = trusted && hasFfmpeg();
    if (from === "original" && (!canConvert || (await playsAsItIs(video)))) {
      return { form: "original", url: linkedOriginal(video), offset: 0 };
    }
    if (canConvert) return convert(input, signal);
    const nextStep = trusted ? "Install ffmpeg" : "Trust this workspace";
    return { form: "none", reason: `The editor cannot play this video. ${nextStep} to see it here.` };
  },

  async thumbnails({ video, times, supersedes, panel }: StillsRequest & { panel: string }): Promise<Still[]> {
    const signal = supersedes ? superseding(`thumbnails ${panel}`) : undefined;
    return hasFfmpeg() ? stillsAt(video, times, { width: THUMBNAIL_WIDTH, signal }) : [];
  },
};
